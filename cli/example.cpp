#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <map>

#include "crashreel/cli/command.hpp"
#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

const std::vector<std::string> example_names{
    "rollover",     "skid",      "jump",       "junction",   "lane-change",
    "end-over-end", "left-turn", "truck-turn", "pedestrian", "dusk",
    "night",        "guardrail", "scan",       "van",        "barrier"};

/// The contents of an example's files, by their names in one flat folder.
std::map<std::filesystem::path, std::string> example_files(const std::string& name) {
  const auto examples = program_file().parent_path().parent_path() / "share/crashreel/examples";
  std::map<std::filesystem::path, std::string> files;
  const Deck deck = load_deck({examples / "decks" / (name + ".toml")});
  for (const auto& file : deck.files) {
    std::string& text = files[file.filename()] = InputFile(file).bytes();
    if (is_deck(file)) boost::erase_all(text, "../runs/");
  }
  if (deck.scene.vehicles.empty()) {
    for (const auto& run : std::filesystem::directory_iterator(examples / "runs/sweep")) {
      files["runs" / run.path().filename()] = InputFile(run.path()).bytes();
    }
  }
  return files;
}

int run_example(const Arguments& arguments) {
  const std::string name =
      arguments.words.empty() ? example_names.front() : arguments.words.front();
  if (arguments.words.size() > 1) {
    throw Error("example takes one name", "Give its folder with -o.");
  }
  if (std::ranges::find(example_names, name) == example_names.end()) {
    throw Error("there is no example " + excerpt(name), spelling_cure(name, example_names));
  }
  const std::filesystem::path folder = arguments.value("output").value_or(name);
  const auto files = example_files(name);
  for (const auto& [file, text] : files) {
    if (std::filesystem::exists(folder / file) && InputFile(folder / file).bytes() != text) {
      throw Error(fmt::format("{} exists already, and differs", (folder / file).string()),
                  "Name another folder with -o.");
    }
  }
  for (const auto& [file, text] : files) write_file(folder / file, text);

  const std::string deck = folder / (name + ".toml");
  fmt::print("copied {} file{}; try:\n  crashreel {}\n", files.size(), files.size() == 1 ? "" : "s",
             name == "barrier" ? fmt::format("sweep {} {} -o 'out/{{tape}}.mp4'", deck,
                                             (folder / "runs").string())
                               : fmt::format("render {} -o {}.mp4", deck, name));
  return 0;
}

}  // namespace

Command example_command() {
  return {.name = "example",
          .usage = "[NAME] [-o FOLDER]",
          .summary = "Copy out an example deck with its simulated or made-up runs.",
          .examples = {"crashreel example junction"},
          .description = fmt::format("NAME is {}. The first is the default, and the last is a "
                                     "study of twelve runs to sweep.",
                                     listed(example_names, "or")),
          .first_words = example_names,
          .options = {output_option("The folder to copy into. The default is NAME.")},
          .run = run_example};
}

}  // namespace crashreel
