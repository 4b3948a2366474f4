#include <fmt/core.h>

#include "crashreel/cli/command.hpp"
#include "crashreel/cli/progress_bar.hpp"
#include "crashreel/jobs/loaded_scene.hpp"
#include "crashreel/jobs/render.hpp"
#include "crashreel/jobs/sweeps/sweep.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"

namespace crashreel {
namespace {

// A grid is drawn from a table, and every other kind from a scene.
constexpr const char* grid_word = "grid";

std::vector<std::string> figure_words() {
  std::vector<std::string> words(figure_kind_names.begin(), figure_kind_names.end());
  words.emplace_back(grid_word);
  return words;
}

std::vector<Option> study_options() {
  return {{"x", "COLUMN", "The parameter across a grid."},
          {"y", "COLUMN", "The parameter up a grid."},
          {"value", "COLUMN", "The result that colours a grid."},
          {"color-by", "PARAMETER",
           "Overlay the runs of a study, inked by a column of its table of runs."}};
}

int run_grid(const Arguments& arguments) {
  const std::vector<std::filesystem::path> inputs = arguments.inputs(1);
  if (inputs.size() > 1 || arguments.has("color-by")) {
    throw Error("a grid is drawn from one table",
                "Name a sweep's results.csv, and --x, --y and --value.");
  }
  const auto column = [&](const char* name) { return arguments.value(name).value_or(""); };
  write_grid({inputs.front(), column("x"), column("y"), column("value"), arguments.settings},
             arguments.output());
  return 0;
}

int run_figure(const Arguments& arguments) {
  start_loading_fonts();
  if (!arguments.words.empty() && arguments.words.front() == grid_word) return run_grid(arguments);
  const FigureKind kind = figure_kind_named(arguments.words.empty() ? "" : arguments.words.front());
  for (const char* name : {"x", "y", "value"}) {
    if (arguments.has(name)) throw Error(fmt::format("--{} is for a grid", name), "Leave it out.");
  }
  const std::vector<std::filesystem::path> inputs = arguments.inputs(1);
  const std::filesystem::path output = arguments.output();
  const std::optional<std::string> color_by = arguments.value("color-by");
  const Deck deck = color_by ? load_overlaid_runs(inputs, arguments.settings, *color_by)
                             : load_deck(inputs, arguments.settings, {}, {},
                                         kind == FigureKind::plots, reading_bar().reporter());
  print_notes(deck.notes);
  print_notes(write_figure(deck, Studio(deck.scene.site), kind, output));
  return 0;
}

}  // namespace

Command figure_command() {
  return {
      .name = "figure",
      .usage = "KIND INPUT... -o OUT [OPTION]...",
      .summary = "Make a figure for a report.",
      .examples = {"crashreel figure summary site.toml -o summary.pdf",
                   "crashreel figure strobe run.tape --every 0.5 --camera side -o strobe.png",
                   "crashreel figure plan site.toml --scale 1:200 -o plan.pdf",
                   "crashreel figure plots before.tape after.tape --paper column -o plots.svg"},
      .description =
          "KIND is strobe (several instants in one view), sequence (timed frames), plan (an "
          "overhead "
          "diagram to scale), plots (any channel), summary (a page with a sequence, a plan and "
          "tables), time-distance (each vehicle's distance to the impact), test-sheet (a crash "
          "test's page) or grid (a heat map of a sweep's results.csv).\n"
          "The name of OUT says what is made: .pdf, .svg or .png, for a plan also .dxf, and for "
          "plots .csv. By default the instants are the run's events, with round times between "
          "them.",
      .first_words = figure_words(),
      .options = joined({{output_option("The file to write. Missing folders are made.")},
                         figure_options(),
                         study_options(),
                         picture_options(),
                         camera_options(),
                         input_options()}),
      .run = run_figure};
}

}  // namespace crashreel
