#pragma once

// What the command `sweep` does: outputs for many runs and settings, with a table of the results.
//
//     const SweepCounts counts = run_sweep({.inputs = {"site.toml", "a.csv", "b.csv"},
//                                           .variations = {{"output.camera", "chase,overhead"}},
//                                           .patterns = {"out/{tape}-{camera}.mp4"}});

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

struct SweepRequest {
  std::vector<std::filesystem::path> inputs{};
  std::vector<Setting> settings{};
  /// Each value is a list, split at the commas that are outside brackets and quotes.
  std::vector<Setting> variations{};
  std::vector<std::string> patterns{};  ///< As `sweep -o` takes them. None gives only numbers.
  /// Where results.csv and index.html go. By default, the deepest folder that holds every output.
  std::optional<std::filesystem::path> folder{};
  /// More columns of the results, such as "max(yaw_rate)" or "at(speed, collision+0.5)".
  std::vector<std::string> measures{};
  /// Decks that follow those in files, and tables of columns, each of which is a run.
  std::vector<Input> memory_inputs{};
};

/// Called by one thread at a time. Either may be empty.
struct SweepListener {
  std::function<void(double done, std::size_t total)> progress{};
  std::function<void(const std::string& message)> message{};
};

struct SweepCounts {
  std::size_t made = 0;
  std::size_t up_to_date = 0;
  std::size_t failed = 0;
  std::vector<TapeColumn> results{};  ///< The columns of results.csv, from `run_sweep`.
};

/// Makes the outputs that are missing or out of date, on every core, and then results.csv and
/// index.html. A job that fails is reported and counted. Throws `Error` if the request, the site or
/// the folder is at fault, or the disk is full.
SweepCounts run_sweep(SweepRequest request, const SweepListener& listener = {});

/// A heat map of a table that has a row for each run, such as results.csv.
struct GridRequest {
  std::filesystem::path table{};
  std::string x{};  ///< Each of these three names a column.
  std::string y{};
  std::string value{};
  std::vector<Setting> settings{};  ///< Such as `title` and `figure.paper`.
};

/// Writes .pdf, .svg or .png, by the output's name. Throws `Error`.
void write_grid(const GridRequest& request, const std::filesystem::path& output);

/// Loads all the runs of a study, named as for a sweep, into one scene in which they do not meet.
/// Each is coloured by its value of one of the study's parameters. Throws `Error`.
Deck load_overlaid_runs(const std::vector<std::filesystem::path>& inputs,
                        const std::vector<Setting>& settings, const std::string& color_by);

}  // namespace crashreel
#pragma GCC visibility pop
