#include "crashreel/jobs/sweeps/run_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/record_file.hpp"

namespace crashreel {
namespace {

bool heads_tapes(std::string_view heading) {
  const std::string name = folded(heading);
  return !heading.starts_with('#') && (name == "tape" || name == "file" || name == "filename");
}

/// Replaces title lines with empty ones, so that the rows keep their line numbers.
std::string without_titles(std::string_view text) {
  const std::vector<std::string_view> lines = words_of(text, "\r\n");
  const auto header = std::ranges::find_if(lines, is_header_of_runs);
  if (header == lines.end()) return std::string(text);
  const std::size_t last_title_end =
      text.find_last_of("\r\n", static_cast<std::size_t>(header->data() - text.data()));
  const std::string_view titles = text.substr(0, last_title_end + 1);
  return std::string(static_cast<std::size_t>(std::ranges::count(titles, '\n')), '\n')
      .append(text.substr(titles.size()));
}

std::size_t parameter_index(RunList& study, const Heading& heading) {
  const auto known = std::ranges::find(study.parameters, heading.name, &ResultColumn::name);
  if (known != study.parameters.end()) {
    return static_cast<std::size_t>(known - study.parameters.begin());
  }
  study.parameters.push_back({heading.name, heading.unit, ColumnRole::parameter});
  return study.parameters.size() - 1;
}

/// The cell as it is written, except that a decimal comma becomes a point.
std::string parameter_value(std::string_view cell, char separator) {
  const auto number = cell.find(',') != std::string_view::npos
                          ? parse_number(cell, separator == ',' ? '.' : ',')
                          : std::nullopt;
  return number ? fmt::format("{}", *number) : std::string(cell);
}

/// Such as "Total", "Grand total:" or "70 Average", as a spreadsheet labels a row of statistics.
bool labels_a_summary(std::string_view cell) {
  static const std::set<std::string> labels{
      "total",      "totals", "subtotal",  "sum",    "mean",    "average",        "avg",
      "median",     "min",    "minimum",   "max",    "maximum", "count",          "std",
      "stdev",      "stddev", "deviation", "summe",  "gesamt",  "gesamtergebnis", "ergebnis",
      "mittelwert", "somme",  "moyenne",   "totale", "totaal",  "promedio"};
  return std::ranges::any_of(words_of(cell),
                             [](std::string_view word) { return labels.contains(folded(word)); });
}

/// The label stands in place of the tape's name, or in another column if that one is empty.
bool is_summary_row(const Rows& rows, std::size_t row, const std::filesystem::path& tape) {
  if (tape.empty()) {
    return std::ranges::any_of(
        rows.columns, [&](const auto& column) { return labels_a_summary(column.texts[row]); });
  }
  return extension_of(tape).size() <= 1 && !std::filesystem::is_regular_file(tape) &&
         labels_a_summary(tape.filename().string());
}

}  // namespace

bool is_header_of_runs(std::string_view line) {
  return !line.starts_with('#') && std::ranges::any_of(words_of(line, ",;\t"), heads_tapes);
}

std::filesystem::path listed_path(std::string_view name, const std::filesystem::path& list) {
  std::string plain(trimmed(without_byte_order_mark(name)));
  if (plain.size() > 1 && plain.front() == '"' && plain.back() == '"') {
    plain = plain.substr(1, plain.size() - 2);
  }
  std::ranges::replace(plain, '\\', '/');
  return plain.empty() || plain.front() == '#' ? "" : list.parent_path() / plain;
}

void add_run_in_memory(const Input& input, RunList& study) {
  const auto* table = std::get_if<std::shared_ptr<const TapeTable>>(&input);
  if (table == nullptr)
    throw Error("a sweep's run must be a file or a TapeTable", "Give its columns.");
  Run run{.name = (*table)->name.empty() ? fmt::format("run-{}", study.runs.size() + 1)
                                         : (*table)->name,
          .table = *table,
          .table_digest = digest_of(input)};
  for (const auto& [heading, value] : (*table)->parameters) {
    const std::size_t index = parameter_index(study, parse_heading(heading));
    run.parameters.resize(study.parameters.size());
    run.parameters[index] = flag_text(value);
  }
  study.runs.push_back(std::move(run));
}

void add_run_table(const std::filesystem::path& file, const TapesByName& given, RunList& study) {
  const std::string text = without_titles(InputFile(file).bytes());
  const Table table = parse_table(text, file, Header::first_row);
  const auto tapes = std::ranges::find_if(table.headings, heads_tapes, &Heading::name);
  if (tapes == table.headings.end()) {
    throw Error({file.string(), table.header_line}, "this header has no column of tapes",
                "Head one column \"tape\".");
  }
  std::vector<ColumnRequest> wanted;
  for (std::size_t i = 0; i < table.headings.size(); ++i) wanted.push_back({i, Cell::text});
  const Rows rows = read_rows(table, wanted);
  const auto tape_column = static_cast<std::size_t>(tapes - table.headings.begin());

  for (std::size_t row = 0; row < rows.lines.size(); ++row) {
    const std::string name(rows.columns[tape_column].texts[row]);
    std::filesystem::path tape = listed_path(name, file);
    if (given.contains(name) && !std::filesystem::is_regular_file(tape)) tape = given.at(name);
    if (is_summary_row(rows, row, tape)) {
      study.notes.push_back(fmt::format("{}:{}: this row sums up the others, so it is not a run",
                                        file.string(), rows.lines[row]));
      continue;
    }
    if (tape.empty()) {
      throw Error({file.string(), rows.lines[row]}, "this run has no tape", "Name its file.");
    }
    Run run{.name = tape_stem(tape), .tape = tape};
    for (std::size_t column = 0; column < wanted.size(); ++column) {
      if (column == tape_column || table.headings[column].name.empty()) continue;
      const std::size_t index = parameter_index(study, table.headings[column]);
      run.parameters.resize(study.parameters.size());
      run.parameters[index] = parameter_value(rows.columns[column].texts[row], table.separator);
    }
    study.runs.push_back(std::move(run));
  }
}

}  // namespace crashreel
