#pragma once

// How the library reports faults. Bad input and failed writes throw `Error`, whose text is ready to
// show to a user. What does not stop the work is returned as `Notes`.
//
//     try {
//       const Deck deck = load_deck({"site.toml"});
//     } catch (const Error& error) {
//       std::cerr << error.what() << '\n';
//     }

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace crashreel {

/// Where a value was written, so that a check made long after parsing can still name the line.
struct Source {
  std::string file{};    ///< Or the flag that gave the value. Empty for a value made in code.
  std::size_t line = 0;  ///< From 1; 0 when the whole file is meant.
};

/// "file:line: problem", with whatever parts of the place are known.
std::string located(const Source& source, const std::string& problem);

/// A fault that the user can mend. `what()` is "file:line: problem", then the cure on its own line.
class Error : public std::runtime_error {
 public:
  Error(const Source& source, const std::string& problem, const std::string& cure);
  Error(const std::string& problem, const std::string& cure);
};

/// Lines for the user that do not stop the work: what was read, filled in or looks doubtful.
using Notes = std::vector<std::string>;

/// Told how much is done, by one thread at a time. It may throw, to stop the work.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

}  // namespace crashreel
#pragma GCC visibility pop
