#include "crashreel/jobs/sweeps/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/jobs/frame_names.hpp"

namespace crashreel {
namespace {

std::size_t index_of_place(const std::string& place, const std::vector<std::string>& names) {
  auto match = std::ranges::find(names, place);
  if (match == names.end()) match = std::ranges::find(names, folded(place), folded);
  const auto ends_in_place = [&](const std::string& name) { return name.ends_with("." + place); };
  if (match == names.end() && std::ranges::count_if(names, ends_in_place) == 1) {
    match = std::ranges::find_if(names, ends_in_place);
  }
  if (match == names.end()) {
    throw Error({"-o"}, fmt::format("{{{}}} is neither varied nor a column of the runs", place),
                spelling_cure(place, names));
  }
  return static_cast<std::size_t>(match - names.begin());
}

std::string fit_for_a_name(std::string value) {
  const bool would_number = is_numbered(value);
  const auto unfit = [&](unsigned char byte) {
    return byte == '/' || byte < ' ' || (byte == '%' && would_number);
  };
  std::ranges::replace_if(value, unfit, '_');
  return value.empty() || value == "." || value == ".." ? "_" : value;
}

void check_extension(const std::filesystem::path& name, std::optional<FigureKind> figure) {
  const std::string extension = extension_of(name);
  if (extension == ".png" || extension == ".svg" || extension == ".pdf" ||
      ((extension == ".mp4" || extension == ".glb") && !figure) ||
      (extension == ".dxf" && figure == FigureKind::plan)) {
    return;
  }
  throw Error({"-o"}, fmt::format("cannot tell what to write from the name {}", name.string()),
              figure ? "End a figure's in .pdf, .svg or .png, or a plan's in .dxf."
                     : "End it in .mp4, .png, .svg, .pdf or .glb, as in 'out/{tape}.mp4'.");
}

}  // namespace

Pattern::Pattern(const std::string& text, const std::vector<std::string>& names) {
  std::string rest = text;
  for (std::size_t kind = 0; kind < figure_kind_names.size(); ++kind) {
    const std::string prefix = std::string(figure_kind_names[kind]) + ":";
    if (!text.starts_with(prefix)) continue;
    figure_ = static_cast<FigureKind>(kind);
    rest.erase(0, prefix.size());
  }
  written_ = rest;
  check_extension(written_, figure_);
  for (auto open = rest.find('{'); open != std::string::npos; open = rest.find('{')) {
    const auto close = rest.find('}', open);
    if (close == std::string::npos) {
      throw Error({"-o"}, fmt::format("a brace is left open in {}", text), "Close it with }.");
    }
    literals_.push_back(rest.substr(0, open));
    places_.push_back(index_of_place(rest.substr(open + 1, close - open - 1), names));
    rest.erase(0, close + 1);
  }
  literals_.push_back(rest);
}

std::filesystem::path Pattern::filled(const std::vector<std::string>& values) const {
  std::string name = literals_.front();
  for (std::size_t i = 0; i < places_.size(); ++i) {
    name += fit_for_a_name(values[places_[i]]) + literals_[i + 1];
  }
  return name;
}

std::filesystem::path Pattern::folder() const {
  return std::filesystem::path(literals_.front()).parent_path();
}

bool Pattern::moves() const {
  const std::string extension = extension_of(written_);
  return !figure_ && (extension == ".mp4" || extension == ".glb" || is_numbered(written_));
}

}  // namespace crashreel
