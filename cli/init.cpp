#include <fmt/core.h>

#include "crashreel/cli/command.hpp"
#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/starter_deck.hpp"
#include "crashreel/formats/files/output_file.hpp"

namespace crashreel {
namespace {

int run_init(const Arguments& arguments) {
  const std::filesystem::path deck = arguments.value("output").value_or("deck.toml");
  if (!is_deck(deck)) throw Error({"-o"}, "a deck's name ends in .toml", "Use -o site.toml.");
  if (std::filesystem::exists(deck)) {
    throw Error(fmt::format("{} exists already", deck.string()), "Name a new deck with -o.");
  }
  Notes notes;
  write_file(deck, starter_deck(arguments.inputs(), arguments.settings, deck.parent_path(), notes));
  print_notes(notes);
  fmt::print("wrote {0}; edit it, then try:\n  crashreel render {0} -o first.png\n", deck.string());
  return 0;
}

}  // namespace

Command init_command() {
  std::vector<Option> reading = input_options();
  std::erase_if(reading, [](const Option& option) { return option.key.empty(); });
  return {
      .name = "init",
      .usage = "FILE... [OPTION]...",
      .summary = "Write a commented deck for your own tapes and survey.",
      .examples = {"crashreel init run.csv survey.xml -o site.toml"},
      .description =
          "Each FILE is a tape, a survey, a scan or a road network. What a file leaves unsaid, "
          "such as its "
          "units or "
          "the meaning of its columns, is marked TO DO in the deck. An existing deck is never "
          "replaced.",
      .options = joined({{output_option("The deck to write. The default is deck.toml.")}, reading}),
      .run = run_init};
}

}  // namespace crashreel
