#include "crashreel/jobs/sweeps/runs.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <fstream>
#include <set>

#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/networks/network_file.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/record_file.hpp"
#include "crashreel/jobs/sweeps/run_table.hpp"

namespace crashreel {
namespace {

using Paths = std::vector<std::filesystem::path>;

Paths names_listed(std::string_view text, const std::filesystem::path& list) {
  Paths names;
  for (const std::string_view line : words_of(text, "\r\n")) {
    if (auto name = listed_path(line, list); !name.empty()) names.push_back(std::move(name));
  }
  return names;
}

enum class InputKind : std::uint8_t { tape, list, table, prose };

bool is_row_of_numbers(std::string_view line) {
  const std::vector<std::string_view> cells = words_of(line, ",; \t");
  return cells.size() >= 3 && std::ranges::all_of(cells, [](std::string_view cell) {
           return parse_number(cell).has_value();
         });
}

bool is_binary_tape(const std::filesystem::path& file) {
  return std::ranges::count(words_of(".gz .vsb .xlsx .xlsm"), extension_of(file)) > 0;
}

/// The kind is judged from the file's first lines.
InputKind kind_of_input(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  std::error_code unreadable;
  if (extension == ".tape" || is_binary_tape(file) ||
      !std::filesystem::is_regular_file(file, unreadable))
    return InputKind::tape;
  constexpr std::size_t head_bytes = 4096;
  std::string head(head_bytes, '\n');
  std::ifstream(file, std::ios::binary).read(head.data(), head_bytes);
  const std::vector<std::string_view> lines = words_of(head, "\r\n");
  // A simulator's title lines may hold "File" too.
  if (std::ranges::count_if(lines, is_row_of_numbers) > 1) return InputKind::tape;
  if (std::ranges::any_of(lines, is_header_of_runs)) return InputKind::table;
  const bool names_a_file = std::ranges::any_of(names_listed(head, file), [&](const auto& name) {
    return std::filesystem::is_regular_file(name, unreadable);
  });
  if (names_a_file || extension == ".list" || extension == ".lst") return InputKind::list;
  const auto letters =
      std::ranges::count_if(head, [](unsigned char byte) { return std::isalpha(byte); });
  const auto digits =
      std::ranges::count_if(head, [](unsigned char byte) { return std::isdigit(byte); });
  return extension == ".txt" && letters > 4 * digits ? InputKind::prose : InputKind::tape;
}

const std::vector<std::string> tape_extensions{".tape", ".csv", ".tsv",  ".txt", ".dat",
                                               ".xml",  ".gpx", ".tum",  ".vbo", ".nodout",
                                               ".nmea", ".vsb", ".xlsx", ".xlsm"};

/// The files are in natural order, so run2 comes before run10.
Paths files_of_folder(const std::filesystem::path& folder) {
  const bool holds_results = std::filesystem::exists(folder / records_folder);
  Paths files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    // Excel marks an open workbook with a file such as ~$run.xlsx.
    const bool hidden = name.starts_with('.') || name.starts_with("~$");
    if (std::ranges::count(tape_extensions, tape_extension(name)) > 0 && !hidden &&
        !entry.is_directory() && !(holds_results && name == "results.csv")) {
      files.push_back(entry.path());
    }
  }
  // A run that is present as text and also in a native or compressed file counts once.
  std::set<std::string> as_text;
  for (const auto& file : files) {
    if (!is_binary_tape(file)) as_text.insert(tape_stem(file));
  }
  std::erase_if(files, [&](const auto& file) {
    return is_binary_tape(file) && as_text.contains(tape_stem(file));
  });
  std::ranges::sort(
      files, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

struct SortedInputs {
  Paths tapes{};
  Paths tables{};
};

void sort_file(const std::filesystem::path& file, InputKind kind, SortedInputs& sorted,
               RunList& study) {
  if (kind == InputKind::tape || kind == InputKind::prose) return sorted.tapes.push_back(file);
  if (std::ranges::any_of(study.files, [&](const auto& read) {
        return read.lexically_normal() == file.lexically_normal();
      })) {
    return;
  }
  study.files.push_back(file);
  if (kind == InputKind::table) return sorted.tables.push_back(file);
  std::ranges::copy(names_listed(InputFile(file).bytes(), file), std::back_inserter(sorted.tapes));
}

}  // namespace

RunList read_study(const std::vector<std::filesystem::path>& inputs,
                   const std::vector<Input>& memory_inputs) {
  RunList study;
  SortedInputs sorted;
  for (const auto& input : inputs) {
    if (is_site_input(input)) {
      study.decks.emplace_back(input);
      study.files.push_back(input);
    } else if (std::filesystem::is_directory(input)) {
      for (const auto& file : files_of_folder(input)) {
        const InputKind kind = kind_of_input(file);
        if (kind != InputKind::prose && !network_format(file)) sort_file(file, kind, sorted, study);
      }
    } else {
      sort_file(input, kind_of_input(input), sorted, study);
    }
  }
  TapesByName by_name;
  for (const auto& tape : sorted.tapes) {
    by_name.emplace(tape_stem(tape), tape);
    by_name.emplace(tape.filename(), tape);
  }
  for (const auto& table : sorted.tables) add_run_table(table, by_name, study);

  std::set<std::filesystem::path> taken;
  const auto take = [&](const std::filesystem::path& tape) {
    study.files.push_back(tape);
    return taken.insert(std::filesystem::absolute(tape).lexically_normal()).second;
  };
  for (const Run& run : study.runs) take(*run.tape);
  for (const auto& tape : sorted.tapes) {
    if (take(tape)) study.runs.push_back({.name = tape_stem(tape), .tape = tape});
  }
  for (const Input& input : memory_inputs) {
    if (is_site_input(input)) {
      study.decks.push_back(input);
      if (!std::holds_alternative<std::filesystem::path>(input))
        study.deck_digests.push_back(digest_of(input));
    } else {
      add_run_in_memory(input, study);
    }
  }
  const std::size_t given = inputs.size() + memory_inputs.size();
  if (study.runs.empty() && (given == 0 || given != study.decks.size())) {
    throw Error("there are no tapes in the folders and lists given",
                "A folder is searched for " + listed(tape_extensions) + " files; name any others.");
  }
  if (study.runs.empty())
    study.runs.push_back({.name = inputs.empty() ? "deck" : inputs.back().stem()});
  for (Run& run : study.runs) run.parameters.resize(study.parameters.size());
  return study;
}

}  // namespace crashreel
