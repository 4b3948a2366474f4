#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "crashreel/formats/modules/gdal/workbook.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/punctuation.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/readers.hpp"
#include "crashreel/formats/tapes/side_by_side.hpp"

namespace crashreel {
namespace {

/// In rising order of merit.
enum class SheetHolds : std::uint8_t { no_table, table, known_columns };

/// A cover, or a list of names and values, is no table.
SheetHolds content_of_sheet(std::string_view csv, const TapeOptions& options) {
  int rows = 0;
  for (std::string_view rest = csv; !rest.empty() && rows < 2;) {
    const CellCounts counts = count_cells(take_line(rest), ',');
    if (counts.numbers >= 2 && counts.cells >= 3) ++rows;
  }
  if (rows < 2) return SheetHolds::no_table;
  try {
    const Table table = parse_table(csv, "");
    if (table.headings.empty()) return SheetHolds::table;
    maps_of(table, dialect_of(table, ""), options);
    return SheetHolds::known_columns;
  } catch (const Error&) {
    // Reading that sheet will say what is wrong with it.
    return SheetHolds::table;
  }
}

std::string listed_sheets(std::vector<std::string> names) {
  std::ranges::transform(names, names.begin(), excerpt);
  return listed(first_few(std::move(names), 12));
}

std::size_t sheet_called(const Given<std::string>& given, const std::vector<std::string>& names,
                         const std::string& file) {
  auto found = std::ranges::find(names, given.value);
  if (found == names.end() && !folded(given.value).empty())
    found = std::ranges::find(names, folded(given.value), folded);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (given.value == std::to_string(i + 1)) return i;
  }
  throw Error(given.source, fmt::format("{} has no sheet {}", file, excerpt(given.value)),
              fmt::format("Its sheets are {}.", listed_sheets(names)));
}

struct ChosenSheet {
  std::size_t place = 0;
  std::string csv{};
  bool one_of_several = false;  ///< Other sheets hold runs too.
};

ChosenSheet choose_sheet(Workbook& workbook, const std::string& file, const TapeOptions& options) {
  const std::vector<std::string> names = workbook.sheet_names();
  if (options.sheet) {
    const std::size_t place = sheet_called(*options.sheet, names, file);
    return {place, workbook.sheet_as_csv(place), names.size() > 1};
  }
  ChosenSheet chosen;
  SheetHolds best = SheetHolds::no_table;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string csv = workbook.sheet_as_csv(i);
    const SheetHolds content = content_of_sheet(csv, options);
    if (content > best) {
      chosen = {i, std::move(csv)};
      best = content;
    } else if (content == best && best != SheetHolds::no_table) {
      chosen.one_of_several = true;
      if (best == SheetHolds::known_columns) break;
    }
  }
  if (best != SheetHolds::no_table) return chosen;
  throw Error({file}, "no sheet holds a table of times and positions",
              fmt::format("Its sheets are {}. If their cells are formulas, open the workbook and "
                          "save it, so that it holds their values.",
                          listed_sheets(names)));
}

}  // namespace

bool is_workbook(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04") && bytes.rfind("xl/workbook.xml") != bytes.npos;
}

TapeRecord read_workbook_record(std::string_view bytes, const std::string& file,
                                const TapeOptions& options) {
  const std::unique_ptr<Workbook> workbook = open_workbook(bytes, file);
  const ChosenSheet sheet = choose_sheet(*workbook, file, options);
  std::vector<std::string> names = workbook->sheet_names();
  const std::string name = names[sheet.place];
  TapeRecord record =
      read_text_record(sheet.csv, fmt::format("{} (sheet {})", file, excerpt(name)), options);
  if (!sheet.one_of_several) return record;
  if (record.vehicles.size() == 1 && record.vehicles[0].id.empty()) record.vehicles[0].id = name;
  names.erase(names.begin() + static_cast<std::ptrdiff_t>(sheet.place));
  if (!options.sheet) record.remarks.push_back("sheets not read: " + listed_sheets(names));
  return record;
}

}  // namespace crashreel
