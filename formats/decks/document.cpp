#include "crashreel/formats/decks/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/networks/network_file.hpp"

namespace crashreel {
namespace {

constexpr std::size_t deepest_include = 32;
constexpr std::size_t largest_deck_bytes = 32'000'000;

void check_top_keys(const Value& root) {
  std::vector<std::string> keys;
  for (const DeckTable& table : deck_tables()) keys.emplace_back(table.key);
  const Fields checked(root, "the deck", keys);
}

/// Adds to `table` what `under` has and it lacks. Its own cameras and vehicles stay first, and its
/// own paint stays on top.
void underlay(Value& table, Value under, bool top = true) {
  for (Value& entry : under.items) {
    Value* own = table.find(entry.key);
    if (own == nullptr) {
      table.items.push_back(std::move(entry));
    } else if (own->kind == Value::Kind::table && entry.kind == Value::Kind::table) {
      underlay(*own, std::move(entry), false);
    } else if (top && is_repeated_table(entry.key)) {
      own->items.insert(entry.key == "vehicle" ? own->items.end() : own->items.begin(),
                        std::make_move_iterator(entry.items.begin()),
                        std::make_move_iterator(entry.items.end()));
    }
  }
}

void take_conventions(const Value& root, Conventions& conventions) {
  if (const Value* units = root.find("units")) conventions.unit = units->unit();
  if (const Value* axes = root.find("axes")) conventions.sae = axes->place_in({"iso", "sae"}) == 1;
}

/// Does for a file that is named as an input what `[[network]] file` or `[[cloud]] file` does.
void add_table_for_input(Document& document, const std::filesystem::path& path) {
  const std::string key = network_format(path) ? "network" : "cloud";
  const auto origin = std::make_shared<Origin>(Origin{.is_flag = true});
  if (key == "cloud") origin->conventions = document.conventions;
  Value& root = document.root;
  if (root.find(key) == nullptr) {
    root.items.push_back({.kind = Value::Kind::list, .key = key, .origin = origin});
  }
  const Value file{
      .kind = Value::Kind::text, .key = "file", .written = path.string(), .origin = origin};
  root.find(key)->items.push_back({.key = key, .items = {file}, .origin = origin});
}

class IncludeWalk {
 public:
  explicit IncludeWalk(Document& document) : document_(&document) {}

  /// A deck that the user named: `flags` may replace its units and axes.
  Value read_named(const std::filesystem::path& path, const Value& flags) {
    Value root = read(path, {}, {}, flags);
    take_conventions(root, document_->conventions);
    return root;
  }

  /// The same for a deck in memory.
  Value read_from_memory(const Input& deck, const Value& flags) {
    std::vector<MemoryDigest>& digests = document_->memory_inputs;
    digests.push_back({fmt::format("deck {} in memory", digests.size() + 1), digest_of(deck)});
    const auto origin = std::make_shared<Origin>(Origin{.name = digests.back().name});
    const auto* text = std::get_if<DeckText>(&deck);
    Value tree = text != nullptr ? parse_toml(text->toml, origin)
                                 : value_from({std::get<DeckValue::Table>(deck)}, "", origin);
    // Keys that add to another deck are in its units, unless they say otherwise.
    const bool follows = digests.size() > 1 || !document_->files.empty();
    Value root =
        join_includes(std::move(tree), origin,
                      follows ? std::optional(document_->conventions) : std::nullopt, flags);
    take_conventions(root, document_->conventions);
    return root;
  }

 private:
  Value read(const std::filesystem::path& path, const Source& named_at,
             const std::optional<Conventions>& inherited, const Value& flags) {
    const InputFile file(path, named_at);
    const std::filesystem::path identity = std::filesystem::canonical(path);
    refuse_endless(path, identity, named_at);
    const auto origin =
        std::make_shared<Origin>(Origin{.name = path.string(), .folder = path.parent_path()});
    if (!seen_.insert(identity).second) return {.origin = origin};
    if (file.bytes().size() > largest_deck_bytes) {
      throw Error({path.string()}, "the deck is larger than the limit of 32 MB",
                  "Put a survey's points in a file of their own, named by [terrain] file.");
    }
    document_->files.push_back(path);

    open_.push_back(identity);
    Value root = join_includes(parse_toml(file.bytes(), origin), origin, inherited, flags);
    open_.pop_back();
    return root;
  }

  Value join_includes(Value root, const std::shared_ptr<Origin>& origin,
                      const std::optional<Conventions>& inherited, const Value& flags) {
    check_top_keys(root);
    const std::size_t root_line = open_.empty() ? 0 : 1;
    for (Value& entry : root.items) {
      if (is_repeated_table(entry.key)) entry = as_list(std::move(entry));
    }
    Value own = flags;
    own.origin = origin;
    underlay(own, std::move(root));
    if (!inherited && own.find("units") == nullptr) {
      throw Error({origin->name, root_line}, "the deck does not state its units",
                  R"(Add units = "m" at its top (or "ft", "us-ft" or "in").)");
    }
    origin->conventions = inherited.value_or(Conventions{});
    take_conventions(own, origin->conventions);
    if (own.find("axes") == nullptr) own.items.push_back(axes_of(origin));
    add_includes(own);
    return own;
  }

  /// So that an included deck's axes do not become those of the deck above it.
  static Value axes_of(const std::shared_ptr<const Origin>& origin) {
    return {.kind = Value::Kind::text,
            .key = "axes",
            .written = origin->conventions.sae ? "sae" : "iso",
            .origin = origin};
  }

  void add_includes(Value& root) {
    const Value* include = root.find("include");
    if (include == nullptr) return;
    const Value names = as_list(*include);
    std::vector<Value> included;
    for (const Value& name : names.items) {
      included.push_back(read(name.path(), name.source(), root.origin->conventions, {}));
    }
    for (auto last = included.rbegin(); last != included.rend(); ++last) {
      underlay(root, std::move(*last));
    }
  }

  void refuse_endless(const std::filesystem::path& path, const std::filesystem::path& identity,
                      const Source& named_at) const {
    if (std::ranges::find(open_, identity) != open_.end()) {
      throw Error(named_at, fmt::format("{} includes itself", path.string()),
                  "Remove this include, which closes the cycle.");
    }
    if (open_.size() > deepest_include) {
      throw Error(named_at, fmt::format("includes are nested more than {} deep", deepest_include),
                  "List the decks in one include instead.");
    }
  }

  Document* document_;
  std::vector<std::filesystem::path> open_;
  std::set<std::filesystem::path> seen_;
};

}  // namespace

Document read_document(const std::vector<Input>& inputs, const std::vector<Setting>& settings) {
  Document document;
  Value flags = document.root;
  for (const Setting& setting : settings) {
    const std::string table = table_of(setting);
    if (table == "units" || table == "axes") apply_setting(flags, setting, {});
    Value alone = document.root;
    alone.items.push_back({.key = table, .origin = origin_of(setting, {})});
    check_top_keys(alone);
    if (table == "include") {
      throw Error(alone.items[0].source(), "a flag cannot include a deck", "Name it as an input.");
    }
  }
  take_conventions(flags, document.conventions);
  document.root = flags;

  IncludeWalk walk(document);
  const auto overlay = [&](Value later) {
    underlay(later, std::move(document.root));
    document.root = std::move(later);
  };
  const std::vector<std::filesystem::path> files = files_among(inputs);
  for (const std::filesystem::path& file : files) {
    if (is_deck(file)) overlay(walk.read_named(file, flags));
  }
  for (const Input& input : inputs) {
    if (!std::holds_alternative<std::filesystem::path>(input))
      overlay(walk.read_from_memory(input, flags));
  }
  for (const std::filesystem::path& file : files) {
    if (!is_deck(file)) add_table_for_input(document, file);
  }
  return document;
}

}  // namespace crashreel
