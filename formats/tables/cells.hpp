#pragma once

// Splits text into lines, and lines into cells.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/tables/units.hpp"

namespace crashreel {

/// Removes the first line from `text`, and returns it without its ending.
std::string_view take_line(std::string_view& text);

/// What follows the mark of a comment line (`#`, `%` or `//`); empty for any other line.
std::optional<std::string_view> comment_in(std::string_view line);

/// False for comments, rules, and rows whose cells are all empty.
bool is_row(std::string_view line);

/// Whether the line starts with a quoted cell that it does not close.
bool ends_within_quotes(std::string_view line);

/// Walks along the cells of one line.
class CellCursor {
 public:
  CellCursor(std::string_view line, char separator);

  [[nodiscard]] bool done() const { return done_; }
  /// Trimmed, and without the quotes around it. Quotes inside it stay doubled.
  std::string_view next();
  /// Takes the next cell only if it is a plain finite number, as nearly all are.
  bool next_plain_number(double& value);

 private:
  void skip_blanks();
  void leave_cell();

  const char* at_;
  const char* end_;
  char separator_;
  bool done_ = false;
};

std::vector<std::string_view> split_cells(std::string_view line, char separator);

/// Splits at each run of two blanks or more, so that a cell may hold single ones.
std::vector<std::string_view> split_at_wide_gaps(std::string_view line);

std::vector<std::string_view> first_row_of(const Table& table);

/// The column of the first of these names that the table has. Spaces separate them.
std::optional<std::size_t> find_any_column(const Table& table, std::string_view names);

/// A name by which a deck can ask for the column: its heading if that is plain text and unique, or
/// else its number, counted from 1.
std::string column_name(const Table& table, std::size_t index);

/// The header's line, or without one the first row's.
Source top_of(const Table& table);

/// A cell's text with its doubled quotes made single.
std::string unescaped(std::string_view cell);

/// Whether the cell is empty, or holds a word for a missing value such as NaN or N/A.
bool is_missing(std::string_view cell);

/// Splits a heading into its name and the unit in brackets after it.
Heading parse_heading(std::string_view text);

/// Splits off a unit of that quantity which ends the name, as in "yaw_deg" and "x / m".
Heading with_unit_apart(const Heading& heading, std::optional<Quantity> quantity);

}  // namespace crashreel
