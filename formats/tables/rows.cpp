#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <limits>
#include <utility>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/punctuation.hpp"
#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

/// A run of whole lines that one thread parses.
struct Chunk {
  std::string_view text{};
  std::size_t lines = 0;
  std::size_t rows = 0;
  std::size_t first_line = 0;
  std::size_t first_row = 0;
  std::deque<std::string> rewritten_cells{};
  std::exception_ptr fault{};
};

/// Counting first lets every thread write its rows straight to their places.
std::vector<Chunk> counted_chunks(const Table& table) {
  constexpr std::size_t chunk_bytes = 1 << 18;
  std::vector<Chunk> chunks;
  for (std::string_view rest = table.body; !rest.empty();) {
    const std::size_t size = std::min(rest.find('\n', chunk_bytes), rest.size() - 1) + 1;
    chunks.push_back({.text = rest.substr(0, size)});
    rest.remove_prefix(size);
  }
  tbb::parallel_for_each(chunks, [](Chunk& chunk) {
    for (std::string_view rest = chunk.text; !rest.empty(); ++chunk.lines) {
      if (is_row(take_line(rest))) ++chunk.rows;
    }
  });
  std::size_t line = table.body_line;
  std::size_t row = 0;
  for (Chunk& chunk : chunks) {
    chunk.first_line = std::exchange(line, line + chunk.lines);
    chunk.first_row = std::exchange(row, row + chunk.rows);
  }
  return chunks;
}

class RowReader {
 public:
  RowReader(const Table& table, const std::vector<ColumnRequest>& wanted, Rows& rows)
      : table_(table), rows_(rows) {
    for (std::size_t i = 0; i < wanted.size(); ++i)
      targets_.push_back({wanted[i], &rows.columns[i]});
    std::ranges::stable_sort(targets_, {}, [](const Target& t) { return t.request.index; });
    std::string_view body = table.body;
    const std::size_t first = count_cells(take_line(body), table.separator).cells;
    fewest_cells_ = table.separator == ' ' ? table.width : std::min(table.width, first);
  }

  void read(Chunk& chunk) const {
    std::size_t row = chunk.first_row;
    std::size_t number = chunk.first_line;
    for (std::string_view rest = chunk.text; !rest.empty(); ++number) {
      const std::string_view line = take_line(rest);
      if (!is_row(line)) continue;
      rows_.lines[row] = static_cast<std::uint32_t>(number);
      if (ends_within_quotes(line)) {
        throw Error(place_of(row), "a quoted cell is not closed on its line",
                    "Remove the line break from the cell.");
      }
      read_row(line, row++, chunk);
    }
  }

 private:
  struct Target {
    ColumnRequest request{};
    Column* column = nullptr;
  };

  [[nodiscard]] Source place_of(std::size_t row) const { return {table_.file, rows_.lines[row]}; }

  double careful_number(std::string_view cell, const ColumnRequest& request,
                        std::size_t row) const {
    if (const auto value = parse_number(cell, table_.decimal_mark)) return *value;
    const bool grouped = table_.decimal_mark == '.' && may_be_thousands(cell, ',');
    if (grouped && table_.decimal_mark_known) return *parse_number(std::string(cell) + ".0");
    if (request.cell == Cell::lenient_number ||
        (request.cell == Cell::optional_number && is_missing(cell))) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    std::string column = fmt::format("column {}", request.index + 1);
    if (request.index < table_.headings.size()) {
      column += " (" + excerpt(table_.headings[request.index].name) + ")";
    }
    if (cell.empty()) {
      throw Error(place_of(row), column + " is empty", "Fill it in from the original record.");
    }
    if (grouped) {
      throw Error(
          place_of(row),
          fmt::format("{} holds {}, whose comma may be a decimal mark or may set thousands apart",
                      column, excerpt(cell)),
          "Start the file with the line \"# decimal: comma\" if it is a decimal mark, or "
          "\"# decimal: point\" if it sets thousands apart.");
    }
    const bool other_mark = parse_number(cell, table_.decimal_mark == '.' ? ',' : '.').has_value();
    throw Error(place_of(row),
                fmt::format("{} holds {}, which is not a finite number", column, excerpt(cell)),
                other_mark ? fmt::format("Other rows have \"{}\" as their decimal mark. Use it "
                                         "throughout, and do not set thousands apart.",
                                         table_.decimal_mark)
                           : "Put a number there, from the original record.");
  }

  void check_width(CellCursor cursor, std::size_t count, std::size_t row) const {
    std::size_t filled = 0;
    while (!cursor.done()) {
      ++count;
      if (!cursor.next().empty()) filled = count;
    }
    if (count >= fewest_cells_ && filled <= table_.width) return;
    throw Error(
        place_of(row),
        fmt::format("the row has {} cells, but the table has {} columns", count, table_.width),
        "Give every row one cell for each column. If the file was cut short, copy it again "
        "from its source.");
  }

  void read_row(std::string_view line, std::size_t row, Chunk& chunk) const {
    CellCursor cursor(line, table_.separator);
    CellCursor last_cell = cursor;
    std::size_t passed = 0;
    for (const auto& [request, column] : targets_) {
      if (request.index < passed) {  // Asked for twice.
        cursor = last_cell;
        --passed;
      }
      for (; passed < request.index && !cursor.done(); ++passed) cursor.next();
      last_cell = cursor;
      if (!cursor.done()) ++passed;
      if (request.cell == Cell::text) {
        const std::string_view cell = cursor.next();
        column->texts[row] = cell.find("\"\"") == cell.npos
                                 ? cell
                                 : chunk.rewritten_cells.emplace_back(unescaped(cell));
      } else if (table_.decimal_mark != '.' || !cursor.next_plain_number(column->numbers[row])) {
        if (table_.even_rows && cursor.done()) check_width(cursor, passed, row);
        column->numbers[row] = careful_number(cursor.next(), request, row);
      }
    }
    if (table_.even_rows) check_width(cursor, passed, row);
  }

  const Table& table_;
  Rows& rows_;
  std::vector<Target> targets_;
  std::size_t fewest_cells_ = 0;
};

}  // namespace

Rows read_rows(const Table& table, const std::vector<ColumnRequest>& wanted) {
  const auto chunks = std::make_shared<std::vector<Chunk>>(counted_chunks(table));
  const std::size_t count = chunks->empty() ? 0 : chunks->back().first_row + chunks->back().rows;
  if (count > max_table_rows) {
    throw Error({table.file},
                fmt::format("there are {} rows, and the limit is {}", count, max_table_rows),
                "Thin the table out, or split it.");
  }
  Rows rows{std::vector<Column>(wanted.size()), std::vector<std::uint32_t>(count), chunks};
  tbb::parallel_for(std::size_t{0}, wanted.size(), [&](std::size_t i) {
    if (wanted[i].cell == Cell::text) {
      rows.columns[i].texts.resize(count);
    } else {
      rows.columns[i].numbers.resize(count);
    }
  });
  const RowReader reader(table, wanted, rows);
  tbb::parallel_for_each(*chunks, [&](Chunk& chunk) {
    // Errors are kept until all chunks are done, so that the first bad line is the one named.
    try {
      reader.read(chunk);
    } catch (const Error&) {
      chunk.fault = std::current_exception();
    }
  });
  for (const Chunk& chunk : *chunks) {
    if (chunk.fault) std::rethrow_exception(chunk.fault);
  }
  return rows;
}

}  // namespace crashreel
