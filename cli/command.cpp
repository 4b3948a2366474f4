#include "crashreel/cli/command.hpp"

#include <cstdio>
#include <thread>

#include "crashreel/jobs/loaded_scene.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"

namespace crashreel {

std::vector<std::string> Arguments::values(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::value(const std::string& name) const {
  return has(name) ? std::optional(options.at(name).back()) : std::nullopt;
}

std::filesystem::path Arguments::output() const {
  if (!has("output")) throw Error("no output was given", "Add -o FILE. --help shows an example.");
  return *value("output");
}

std::vector<std::filesystem::path> Arguments::inputs(std::size_t first) const {
  if (words.size() <= first) {
    throw Error("no input was given", "Name a file to read. --help shows an example.");
  }
  return {words.begin() + static_cast<std::ptrdiff_t>(first), words.end()};
}

Option output_option(std::string help) {
  return {.name = "output", .value = "OUT", .help = std::move(help), .letter = 'o'};
}

std::filesystem::path program_file() { return std::filesystem::read_symlink("/proc/self/exe"); }

void start_loading_fonts() { std::thread(load_fonts).detach(); }

void print_notes(const Notes& notes) {
  for (const std::string& note : notes) std::fputs((with_flags(note) + "\n").c_str(), stderr);
}

}  // namespace crashreel
