#pragma once

// A command is a table of options and a function. Parsing, --help, the manual page and shell
// completion are all made from the table.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/jobs/options.hpp"

namespace crashreel {

struct Arguments {
  std::vector<std::string> words{};  ///< Those that are not options, in order.
  std::vector<Setting> settings{};   ///< From `--set` and the options that have a key, in order.
  std::map<std::string, std::vector<std::string>> options{};  ///< Each one given, by name.

  [[nodiscard]] bool has(const std::string& name) const { return options.contains(name); }
  [[nodiscard]] std::vector<std::string> values(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> value(const std::string& name) const;
  /// What -o names. Throws `Error` if it was not given.
  [[nodiscard]] std::filesystem::path output() const;
  /// The words from `first` on. Throws `Error` if there is none.
  [[nodiscard]] std::vector<std::filesystem::path> inputs(std::size_t first = 0) const;
};

struct Command {
  std::string name{};
  std::string usage{};                  ///< What follows the name, such as "INPUT... -o OUT".
  std::string summary{};                ///< One line.
  std::vector<std::string> examples{};  ///< Whole command lines, with which --help starts.
  std::string description{};            ///< Paragraphs, parted by "\n". They are wrapped for you.
  std::vector<std::string> first_words{};  ///< The choices for its first word, for completion.
  std::vector<Option> options{};
  int (*run)(const Arguments&) = nullptr;  ///< Returns the exit status, or throws `Error`.
};

/// -o, --output.
Option output_option(std::string help);

/// The file that this process runs.
std::filesystem::path program_file();

/// Lets the fonts load while the inputs are read.
void start_loading_fonts();

/// Writes each note on its own line of standard error.
void print_notes(const Notes& notes);

Command render_command();
Command figure_command();
Command sweep_command();
Command inspect_command();
Command terrain_command();
Command init_command();
Command example_command();

}  // namespace crashreel
