// Scans as text: Leica's PTS and PTX, and tables of points.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "crashreel/formats/clouds/scan_columns.hpp"
#include "crashreel/formats/files/mapped_pages.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/punctuation.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

// Rows of one layout. PTS and PTX have a run of them for each position of the scanner.
struct TextScan {
  Table table{};
  ScanColumns columns{};
  std::optional<Eigen::Affine3d> registration{};  // From the scanner's own axes, in PTX.
};

using ScanTextParts = std::vector<std::pair<std::shared_ptr<const TextScan>, TextPart>>;

ScanReader text_reader(const InputFile& input, ScanReader reader, ScanTextParts parts) {
  for (const auto& [scan, part] : parts) reader.count += part.rows;
  reader.parts = parts.size();
  reader.read = [input, parts = std::move(parts)](std::size_t index, const TakePoints& take) {
    const auto& [scan, part] = parts[index];
    std::vector<ScanPoint> points = points_in(scan->table, scan->columns, part);
    release_pages(input, part.text);
    if (scan->registration) {
      // A ray that came back from nothing is written as the scanner's own place.
      std::erase_if(points, [](const ScanPoint& point) { return point.place.isZero(0); });
      for (ScanPoint& point : points) point.place = *scan->registration * point.place;
    }
    take(points);
  };
  return reader;
}

// Walks through a file that is a series of scans, each with a header that counts its rows.
class CountedScans {
 public:
  CountedScans(const InputFile& input, std::string file)
      : file_(std::move(file)),
        rest_(split_text(input, without_byte_order_mark(input.bytes()), 1)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  // The next line of a header.
  Eigen::VectorXd numbers(std::size_t count, const char* meaning) {
    if (done()) throw Error({file_, line_}, "the file is cut short", "Copy or export it again.");
    TextPart part = take_rows(rest_, 1).front();
    std::string_view line = take_line(part.text);
    for (line_ = part.first_line; !is_row(line); ++line_) line = take_line(part.text);
    const std::vector<std::string_view> words = words_of(line);
    Eigen::VectorXd values(words.size());
    std::ranges::transform(words, values.begin(), [](std::string_view word) {
      return number_with_any_mark(word).value_or(NAN);
    });
    if (words.size() != count || values.hasNaN()) {
      throw Error({file_, line_}, fmt::format("{} is not {}", excerpt(line), meaning),
                  "Check the count of points above it, or export the scan again.");
    }
    return values;
  }

  double count(const char* meaning) {
    const double number = numbers(1, meaning)[0];
    if (number >= 0 && number == std::round(number)) return number;
    throw Error({file_, line_}, fmt::format("{} is not {}", number, meaning),
                "Export the scan again.");
  }

  void add_scan(double rows, const std::optional<Eigen::Affine3d>& registration) {
    const TextParts taken = take_rows(rest_, static_cast<std::size_t>(std::min(rows, 1e15)));
    if (static_cast<double>(rows_in(taken)) < rows) {
      throw Error({file_, line_},
                  fmt::format("the file is cut short: it has {} of this scan's {} points",
                              rows_in(taken), rows),
                  "Copy or export it again.");
    }
    if (taken.empty()) return;
    TextScan scan{.table = layout_of(taken.front()), .registration = registration};
    MapUnits unstated;
    scan.columns = scan_columns(scan.table, unstated);
    // Both formats fix this order, which rows of missing returns would not show.
    if (scan.table.width == 7) scan.columns = {.color = {{4, 5, 6}}, .intensity = 3};
    const auto shared = std::make_shared<const TextScan>(std::move(scan));
    for (const TextPart& part : taken) parts_.emplace_back(shared, part);
    ++scans_;
  }

  ScanReader reader(const InputFile& input, std::string format) {
    if (scans_ > 1) format += fmt::format(" of {} scans", scans_);
    return text_reader(input, {.file = file_, .format = std::move(format)}, std::move(parts_));
  }

 private:
  [[nodiscard]] Table layout_of(const TextPart& part) const {
    const Punctuation punctuation = punctuation_of(part.text);
    return {.file = file_,
            .width = punctuation.full_row.cells,
            .separator = punctuation.separator,
            .decimal_mark = punctuation.decimal_mark.value_or('.'),
            .body = part.text,
            .body_line = part.first_line};
  }

  std::string file_;
  TextParts rest_;
  ScanTextParts parts_;
  std::size_t line_ = 1;
  std::size_t scans_ = 0;
};

Table scan_table_in(std::string_view text, const std::string& file) {
  Table table = parse_table(text, file);
  // CloudCompare writes its header as a comment, perhaps with a count of points below it.
  for (const TextLine& line : table.preamble) {
    if (!table.headings.empty() || !line.text.starts_with("//X")) continue;
    const std::vector<std::string_view> names = split_cells(line.text.substr(2), table.separator);
    if (names.size() != table.width) continue;
    for (const std::string_view name : names) table.headings.push_back(parse_heading(name));
    table.header_line = line.number;
  }
  if (table.width > 1 && starts_with_count(table.body)) {
    take_line(table.body);
    ++table.body_line;
  }
  for (Heading& heading : table.headings) heading = with_unit_apart(heading, Quantity::length);
  return table;
}

// With no header, a tape's first column rises, and a survey's is a point number.
bool looks_scanned(const Table& table, const ScanColumns& columns) {
  if (!columns.color || table.width > 10) return false;
  const std::vector<Column> numbers = first_numbers(table);
  const auto is_whole = [](double number) { return number == std::round(number); };
  const std::vector<double>& first = numbers[0].numbers;
  const std::vector<double>& green = numbers[(*columns.color)[1]].numbers;
  const bool rises = std::ranges::adjacent_find(first, std::greater_equal()) == first.end();
  return !rises && std::ranges::all_of(green, is_whole) &&
         std::ranges::any_of(green, [](double level) { return level > 15; });
}

}  // namespace

bool starts_with_count(std::string_view text) {
  text = without_byte_order_mark(text.substr(0, 100));
  const std::string_view line = trimmed(take_line(text));
  return !line.empty() && line.find_first_not_of("0123456789") == line.npos;
}

ScanReader open_pts(const InputFile& input, const std::string& file) {
  CountedScans scans(input, file);
  while (!scans.done()) scans.add_scan(scans.count("a count of points"), {});
  return scans.reader(input, "PTS");
}

ScanReader open_ptx(const InputFile& input, const std::string& file) {
  CountedScans scans(input, file);
  while (!scans.done()) {
    const double columns = scans.count("a count of columns");
    const double rows = scans.count("a count of rows");
    for (int line = 0; line < 4; ++line) scans.numbers(3, "the scanner's place or axis");
    // The matrix is written a column to a line, so its last line is the translation.
    Eigen::Affine3d registration = Eigen::Affine3d::Identity();
    for (int line = 0; line < 4; ++line) {
      registration.affine().col(line) = scans.numbers(4, "a line of a 4 by 4 matrix").head<3>();
    }
    scans.add_scan(columns * rows, registration);
  }
  return scans.reader(input, "PTX");
}

bool is_scan_table(std::string_view text) {
  try {
    const Table table = scan_table_in(text.substr(0, text.find('\n', 20'000)), "");
    MapUnits units;
    const ScanColumns columns = scan_columns(table, units);
    if (table.headings.empty()) return looks_scanned(table, columns);
    const bool timed = std::ranges::any_of(table.headings, [](const Heading& heading) {
      const std::string name = folded(heading.name);
      return name == "t" || name == "frame" || name.starts_with("time");
    });
    return !timed && (columns.color || columns.intensity);
  } catch (const Error&) {
    return false;
  }
}

ScanReader open_scan_table(const InputFile& input, const std::string& file) {
  ScanReader reader{.file = file, .format = "points as text"};
  const auto scan = std::make_shared<TextScan>(TextScan{scan_table_in(input.bytes(), file)});
  scan->columns = scan_columns(scan->table, reader.units);
  ScanTextParts parts;
  for (const TextPart& part : split_text(input, scan->table.body, scan->table.body_line)) {
    parts.emplace_back(scan, part);
  }
  return text_reader(input, std::move(reader), std::move(parts));
}

}  // namespace crashreel
