#include "crashreel/formats/tables/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/formats/files/gzip.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/header_rows.hpp"
#include "crashreel/formats/tables/punctuation.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

constexpr std::size_t max_lines_above_rows = 100'000;

/// Returns the text without a byte-order mark or padding, and with line feeds as line endings. If
/// that needs a copy, `table` owns it.
std::string_view plain_text(std::string_view text, Table& table) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error({table.file, 1}, "the text is in UTF-16, which spreadsheets call \"Unicode text\"",
                "Save it as CSV, or as text in UTF-8.");
  }
  if (is_gzip(text)) {
    throw Error({table.file, 1}, "this is a binary file, compressed by gzip",
                "Unpack it with gunzip.");
  }
  const std::string_view start = text.substr(0, 4096);
  // Some loggers pad their cells, or the end of the file, with zero bytes.
  const bool padded = start.find('\0') != start.npos || text.ends_with('\0');
  const auto is_control = [](char byte) {
    return (byte > 0 && byte < '\t') || (byte > '\r' && byte < '\x1a');
  };
  if (start.starts_with("PK\x03\x04") || (padded && (std::ranges::any_of(start, is_control) ||
                                                     start.find_first_of("\r\n") == start.npos))) {
    throw Error({table.file, 1}, "this is a binary file, not a table of text",
                "Export the numbers as CSV.");
  }
  text = without_byte_order_mark(text);
  const std::size_t ending = text.find_first_of("\r\n");
  const bool returns_only =
      ending != text.npos && text.find('\n', ending) >= text.size() - 1 && text[ending] != '\n';
  if (!padded && !returns_only) return text;
  const auto copy = std::make_shared<std::string>(text);
  std::erase(*copy, '\0');
  if (returns_only) std::ranges::replace(*copy, '\r', '\n');
  table.owner = copy;
  return *copy;
}

/// The lines down to the first that `accept` takes.
template <typename Accept>
std::vector<TextLine> lines_down_to(std::string_view text, const Table& table, Accept accept) {
  std::vector<TextLine> lines;
  while (!text.empty() && lines.size() < max_lines_above_rows) {
    lines.push_back({take_line(text), lines.size() + 1});
    if (is_row(lines.back().text) && accept(lines.back().text)) return lines;
  }
  throw Error({table.file, std::max<std::size_t>(lines.size(), 1)}, "there are no rows of data",
              "Give a table with one row of values on each line, below its header.");
}

void start_body(std::string_view text, std::vector<TextLine> lines, std::size_t first_row,
                Table& table) {
  table.body = {lines[first_row].text.data(), text.data() + text.size()};
  table.body_line = lines[first_row].number;
  lines.resize(first_row);
  std::erase_if(lines, [&](const TextLine& line) { return line.number == table.header_line; });
  table.preamble = std::move(lines);
}

/// Whether a header comes before any row that starts with a number.
bool header_follows(std::string_view text, const Punctuation& punctuation) {
  constexpr int most_lines = 500;
  for (int count = 0; count < most_lines && !text.empty(); ++count) {
    const std::string_view line = take_line(text);
    if (!is_row(line)) continue;
    if (count_cells(line, punctuation.separator).starts_with_number) return false;
    if (!as_header(line, punctuation).empty()) return true;
  }
  return false;
}

void lay_out_numbers(std::string_view text, Table& table) {
  Punctuation punctuation = punctuation_of(text);
  table.separator = punctuation.separator;
  table.decimal_mark = punctuation.decimal_mark.value_or('.');
  table.decimal_mark_known = punctuation.decimal_mark.has_value();
  const std::size_t enough = punctuation.full_row.numbers - punctuation.full_row.numbers / 4;
  const std::vector<TextLine> lines = lines_down_to(text, table, [&](std::string_view line) {
    const CellCounts counts = count_cells(line, table.separator);
    const bool wordy = table.separator == ' ' && counts.last_number > punctuation.full_row.cells &&
                       counts.words > counts.numbers;
    if (counts.numbers < std::max<std::size_t>(enough, 1) || wordy) return false;
    // A label and its numbers, such as a list of lap times, may stand above the header.
    const bool labelled = punctuation.full_row.starts_with_number && !counts.starts_with_number;
    return !labelled || !header_follows({line.data(), text.data() + text.size()}, punctuation);
  });
  const std::size_t first_row = find_header(lines, punctuation, table);
  // Tabs that align columns, rather than separate them, come in runs even in the header.
  if (table.separator == '\t' && table.header_line > 0 &&
      trimmed(lines[table.header_line - 1].text).find("\t\t") != text.npos) {
    table.separator = ' ';
    std::erase_if(table.headings, [](const Heading& heading) { return heading.name.empty(); });
  }
  table.width = table.headings.empty() ? punctuation.full_row.cells : table.headings.size();
  start_body(text, lines, first_row, table);
  skip_column_numbers(table);
}

void lay_out_words(std::string_view text, Table& table) {
  int rows = 0;
  const std::vector<TextLine> lines = lines_down_to(
      text, table, [&](std::string_view line) { return !line.starts_with("sep=") && ++rows == 2; });
  const TextLine& header = *std::find_if(lines.rbegin() + 1, lines.rend(),
                                         [](const TextLine& line) { return is_row(line.text); });
  table.separator = std::ranges::max({',', ';', '\t'}, {}, [&](char separator) {
    return split_cells(header.text, separator).size();
  });
  table.decimal_mark =
      table.separator == ',' ? '.' : punctuation_of(text).decimal_mark.value_or('.');
  table.headings = headings_in(header.text, table.separator, 0);
  table.header_line = header.number;
  table.width = table.headings.size();
  start_body(text, lines, lines.size() - 1, table);
}

}  // namespace

Table parse_table(std::string_view text, const std::string& file, Header header) {
  Table table{.file = file};
  text = plain_text(text, table);
  if (header == Header::detect) {
    lay_out_numbers(text, table);
  } else {
    lay_out_words(text, table);
  }
  if (table.width > max_table_columns) {
    throw Error({file, table.body_line},
                fmt::format("the table has more than {} columns", max_table_columns),
                "Give each row a line of its own, and export only the columns that are needed.");
  }
  return table;
}

Table open_table(const std::filesystem::path& path, const Source& named_at, Header header) {
  const auto file = std::make_shared<InputFile>(path, named_at);
  Table table = parse_table(file->bytes(), path.string(), header);
  if (!table.owner) table.owner = file;
  return table;
}

std::optional<std::size_t> find_column(const Table& table, std::string_view name) {
  auto found = std::ranges::find(table.headings, name, &Heading::name);
  if (found == table.headings.end()) {
    found = std::ranges::find(table.headings, folded(name),
                              [](const Heading& heading) { return folded(heading.name); });
  }
  if (found == table.headings.end()) return std::nullopt;
  return static_cast<std::size_t>(found - table.headings.begin());
}

}  // namespace crashreel
