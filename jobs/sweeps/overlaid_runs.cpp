// All the runs of a study in one scene, coloured by a parameter.

#include <fmt/format.h>

#include <algorithm>

#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/tables/csv_line.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/jobs/sweeps/parameter_values.hpp"
#include "crashreel/jobs/sweeps/runs.hpp"
#include "crashreel/jobs/sweeps/sweep.hpp"
#include "crashreel/renderer/drawing/colors.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_color_key_entries = 12;
constexpr Color unknown_run_color = rgb(0x9a9ea3);

std::size_t parameter_named(const RunList& study, const std::string& name) {
  std::vector<std::string> names;
  for (const ResultColumn& column : study.parameters) names.push_back(column.name);
  const auto found = std::ranges::find(names, folded(name), folded);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw Error({"--color-by"}, fmt::format("the runs have no parameter {}", excerpt(name)),
              names.empty() ? "Name a table of runs, or a folder that holds one, among the inputs."
                            : spelling_cure(name, names));
}

/// From blue through green to red. Each is dark enough for a line on white paper.
Color run_color(double fraction) {
  constexpr std::array stops{rgb(0x27409b), rgb(0x1795a8), rgb(0x5aa02c), rgb(0xd97a00),
                             rgb(0xb3182b)};
  return color_along(stops, fraction);
}

ColorKey color_key_of(const ResultColumn& parameter, const ParameterValues& values) {
  ColorKey key{heading_text(parameter.name, parameter.unit)};
  const std::size_t count = values.labels().size();
  const std::size_t shown = std::min(count, most_color_key_entries);
  for (std::size_t entry = 0; entry < shown; ++entry) {
    const std::size_t index = shown == 1 ? 0 : entry * (count - 1) / (shown - 1);
    key.entries.emplace_back(values.labels()[index], run_color(values.fraction(index)));
  }
  return key;
}

}  // namespace

Deck load_overlaid_runs(const std::vector<std::filesystem::path>& inputs,
                        const std::vector<Setting>& settings, const std::string& color_by) {
  const RunList study = read_study(inputs);
  const std::size_t parameter = parameter_named(study, color_by);
  std::vector<std::filesystem::path> files = files_among(study.decks);
  std::vector<std::string_view> cells;
  for (const Run& run : study.runs) {
    files.push_back(*run.tape);
    cells.emplace_back(run.parameters[parameter]);
  }
  std::vector<Setting> as_runs{{"compare", "true"}, {"vehicle.ghost", "false"}};
  as_runs.insert(as_runs.end(), settings.begin(), settings.end());
  Deck deck = DeckLoader({files.begin(), files.end()}, as_runs, {}, DeckLoader::TapeRole::runs)
                  .load(as_runs);
  std::vector<Vehicle>& vehicles = deck.scene.vehicles;
  if (vehicles.size() != study.runs.size()) {
    throw Error(
        {"--color-by"},
        fmt::format("the scene has {} vehicles for {} runs", vehicles.size(), study.runs.size()),
        "Give one vehicle in each tape, and a deck with no more than one [[vehicle]].");
  }

  const ParameterValues values(cells);
  deck.figure.color_key = color_key_of(study.parameters[parameter], values);
  for (std::size_t run = 0; run < vehicles.size(); ++run) {
    const std::optional<std::size_t> index = values.index_of(cells[run]);
    vehicles[run].color = index ? run_color(values.fraction(*index)) : unknown_run_color;
    vehicles[run].color_given = true;
  }
  if (std::ranges::count(cells, "") > 0) {
    deck.figure.color_key->entries.emplace_back("none", unknown_run_color);
  }
  prepare_scene(deck.scene);  // Bodies and trails take their colours as they are built.
  deck.settings.push_back({"figure.color_by", color_by, "--color-by"});
  for (const std::filesystem::path& file : study.files) {
    if (std::ranges::count(deck.files, file) == 0) deck.files.push_back(file);
  }
  return deck;
}

}  // namespace crashreel
