#include "crashreel/formats/decks/memory_inputs.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>

#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/files/sha256.hpp"
#include "crashreel/formats/networks/network_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/motion/dimension_fields.hpp"

namespace crashreel {
namespace {

using TablePtr = std::shared_ptr<const TapeTable>;

std::string inline_toml(const DeckValue& given) {
  std::vector<std::string> parts;
  if (const auto* table = std::get_if<DeckValue::Table>(&given.value)) {
    for (const auto& [key, entry] : *table) {
      parts.push_back(toml_string(key) + " = " + inline_toml(entry));
    }
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
  if (const auto* list = std::get_if<DeckValue::List>(&given.value)) {
    std::ranges::transform(*list, std::back_inserter(parts), inline_toml);
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (const auto* number = std::get_if<double>(&given.value)) return fmt::format("{}", *number);
  const auto* tape = std::get_if<TablePtr>(&given.value);
  return toml_string(tape != nullptr ? (*tape)->name + " " + digest_of(*tape)
                                     : std::get<std::string>(given.value));
}

std::string digest_of_numbers(std::span<const double> numbers) {
  return sha256_of({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
}

/// Each column is hashed alone, so that all cores can work.
std::string digest_of_table(const TapeTable& table) {
  std::vector<std::string> lines(table.columns.size());
  tbb::parallel_for(std::size_t{0}, lines.size(), [&](std::size_t i) {
    const auto& [heading, numbers, texts] = table.columns[i];
    lines[i] = fmt::format("{} {}\n",
                           texts.empty() ? digest_of_numbers(numbers)
                                         : sha256_of(fmt::format("{}", fmt::join(texts, "\n"))),
                           heading);
  });
  if (!table.keys.empty()) lines.push_back(inline_toml({table.keys}));
  return sha256_of(fmt::format("{}", fmt::join(lines, "")));
}

std::string digest_of_tape(const Tape& tape) {
  std::string parts = digest_of_numbers(tape.time);
  for_each_series(tape, [&](const Series& series) { parts += digest_of_numbers(series); });
  for (const NamedSeries& other : tape.others) {
    parts += other.name + other.unit;
    if (other.time) parts += digest_of_numbers(*other.time) + digest_of_numbers(other.values);
  }
  parts += name_of(tape.dimensions.type);
  for (const auto& field : dimension_fields)
    parts += fmt::format(" {}", tape.dimensions.*field.member);
  return sha256_of(parts + digest_of_numbers(tape.dimensions.axles) +
                   digest_of_numbers({tape.reference.data(), 3}));
}

}  // namespace

bool is_site_input(const Input& input) {
  if (const auto* path = std::get_if<std::filesystem::path>(&input)) {
    return is_deck(*path) || network_format(*path) || is_cloud_input(*path);
  }
  return std::holds_alternative<DeckText>(input) || std::holds_alternative<DeckValue::Table>(input);
}

std::vector<std::filesystem::path> files_among(const std::vector<Input>& inputs) {
  std::vector<std::filesystem::path> files;
  for (const Input& input : inputs) {
    if (const auto* file = std::get_if<std::filesystem::path>(&input)) files.push_back(*file);
  }
  return files;
}

Value value_from(const DeckValue& given, const std::string& key,
                 const std::shared_ptr<const Origin>& origin) {
  Value value{.key = key, .origin = origin};
  if (const auto* table = std::get_if<DeckValue::Table>(&given.value)) {
    for (const auto& [name, entry] : *table) {
      const std::string entry_key = normal_key(name, key);
      if (value.find(entry_key) != nullptr) throw given_twice(entry_key, value.source());
      value.items.push_back(value_from(entry, entry_key, origin));
    }
  } else if (const auto* list = std::get_if<DeckValue::List>(&given.value)) {
    value.kind = Value::Kind::list;
    for (const DeckValue& item : *list) value.items.push_back(value_from(item, key, origin));
  } else if (const auto* number = std::get_if<double>(&given.value)) {
    value.kind = Value::Kind::number;
    value.amount = *number;
  } else if (const auto* text = std::get_if<std::string>(&given.value)) {
    value.kind = Value::Kind::text;
    value.written = *text;
  } else if (key == "tape") {
    return tape_value(std::get<TablePtr>(given.value));
  } else {
    throw Error(value.source(), fmt::format("{} cannot be a tape in memory", excerpt(key)),
                "Give it as a vehicle's `tape`, or as an input of its own.");
  }
  return value;
}

Value tape_value(const Input& tape) {
  Origin origin{.is_flag = true};
  std::string name;
  if (const auto* path = std::get_if<std::filesystem::path>(&tape)) {
    name = path->string();
  } else {
    origin.tape = std::make_shared<Input>(tape);
    const auto* table = std::get_if<TablePtr>(&tape);
    name = table != nullptr ? (*table)->name : std::get<std::shared_ptr<const Tape>>(tape)->name;
    if (name.empty()) name = "vehicle";
  }
  return {.kind = Value::Kind::text,
          .key = "tape",
          .written = name,
          .origin = std::make_shared<Origin>(std::move(origin))};
}

void add_keys_of_tapes(Value& vehicles) {
  for (Value& vehicle : vehicles.items) {
    const Value* tape = vehicle.find("tape");
    const auto* table = tape != nullptr ? std::get_if<TablePtr>(tape->origin->tape.get()) : nullptr;
    if (table == nullptr) continue;
    const auto origin = std::make_shared<Origin>(
        Origin{.name = tape->written, .conventions = vehicle.origin->conventions, .is_flag = true});
    for (Value& entry : value_from({(*table)->keys}, "vehicle", origin).items) {
      if (vehicle.find(entry.key) == nullptr) vehicle.items.push_back(std::move(entry));
    }
  }
}

std::string flag_text(const DeckValue& given) {
  if (const auto* text = std::get_if<std::string>(&given.value)) return *text;
  const auto* list = std::get_if<DeckValue::List>(&given.value);
  const auto is_plain = [](const DeckValue& item) {
    const auto* text = std::get_if<std::string>(&item.value);
    return text != nullptr ? text->find(',') == std::string::npos
                           : std::holds_alternative<double>(item.value);
  };
  if (list == nullptr || list->empty() || !std::ranges::all_of(*list, is_plain)) {
    return inline_toml(given);
  }
  std::vector<std::string> items;
  std::ranges::transform(*list, std::back_inserter(items), flag_text);
  return fmt::format("{}", fmt::join(items, ","));
}

std::string digest_of(const Input& input) {
  if (const auto* text = std::get_if<DeckText>(&input)) return sha256_of(text->toml);
  if (const auto* deck = std::get_if<DeckValue::Table>(&input))
    return sha256_of(inline_toml({*deck}));
  if (const auto* table = std::get_if<TablePtr>(&input)) return digest_of_table(**table);
  return digest_of_tape(*std::get<std::shared_ptr<const Tape>>(input));
}

}  // namespace crashreel
