#include "crashreel/formats/tables/punctuation.hpp"

#include <algorithm>
#include <vector>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

using Sample = std::vector<std::string_view>;

/// A latitude or longitude may have a letter in place of its sign.
bool counts_as_number(std::string_view cell) {
  if (cell.find('.') != cell.npos) {
    if (cell.find_last_of("NSEW") == cell.size() - 1) cell.remove_suffix(1);
    if (cell.find_first_of("NSEW") == 0) cell.remove_prefix(1);
  }
  return parse_number(cell, '.') || parse_number(cell, ',');
}

void add_last_rows(std::string_view text, Sample& sample) {
  constexpr int wanted = 4;
  for (int found = 0; found < wanted && !text.empty();) {
    const std::size_t start = text.rfind('\n') + 1;
    std::string_view rest = text.substr(start);
    text = text.substr(0, start == 0 ? 0 : start - 1);
    const std::string_view line = take_line(rest);
    if (!is_row(line)) continue;
    sample.push_back(line);
    ++found;
  }
}

Sample sample_of(std::string_view text) {
  Sample sample;
  add_last_rows(text, sample);
  const bool long_enough_to_halve = text.size() > 8192;
  if (long_enough_to_halve) add_last_rows(text.substr(0, text.find('\n', text.size() / 2)), sample);
  return sample;
}

CellCounts fullest_row(const Sample& sample, char separator) {
  CellCounts fullest;
  for (const std::string_view line : sample) {
    const CellCounts counts = count_cells(line, separator);
    const bool plainer = counts.numbers == fullest.numbers && counts.words < fullest.words;
    if (counts.numbers > fullest.numbers || plainer || fullest.cells == 0) fullest = counts;
  }
  return fullest;
}

Punctuation best_separator(const Sample& sample) {
  const auto split_at = [&](char separator) {
    return Punctuation{.separator = separator, .full_row = fullest_row(sample, separator)};
  };
  const auto merit = [](const Punctuation& choice) {
    const CellCounts& row = choice.full_row;
    return row.numbers == 0 ? -1e9 : 2.0 * double(row.numbers) - double(row.words);
  };
  Punctuation best = std::max(split_at(','), split_at(' '),
                              [&](const auto& a, const auto& b) { return merit(a) < merit(b); });
  // Commas and blanks also occur inside cells. Tabs, semicolons and bars seldom do, so they need
  // less evidence.
  for (const char separator : {'\t', ';', '|'}) {
    const Punctuation choice = split_at(separator);
    if (choice.full_row.cells > 1 && 2 * choice.full_row.numbers >= best.full_row.numbers &&
        choice.full_row.numbers > 0) {
      return choice;
    }
  }
  return best;
}

/// The count of a row's numbers that must have a decimal comma, minus the count that must have a
/// decimal point.
int lead_of_commas(std::string_view line, char separator) {
  int lead = 0;
  for (const std::string_view cell : split_cells(line, separator)) {
    if (may_be_thousands(cell, ',') || may_be_thousands(cell, '.')) continue;
    lead += int{parse_number(cell, ',').has_value()} - int{parse_number(cell, '.').has_value()};
  }
  return lead;
}

std::optional<char> stated_decimal_mark(std::string_view text) {
  for (std::string_view top = text.substr(0, 4096); !top.empty();) {
    const std::string comment = folded(comment_in(take_line(top)).value_or(""));
    if (comment == "decimalcomma" || comment == "decimalpoint")
      return comment.back() == 'a' ? ',' : '.';
  }
  return {};
}

std::optional<char> decimal_mark_of(const Sample& sample, const Punctuation& punctuation,
                                    std::string_view text) {
  if (const std::optional<char> stated = stated_decimal_mark(text)) return stated;
  const char separator = punctuation.separator;
  int lead = 0;
  for (const std::string_view line : sample) lead += lead_of_commas(line, separator);
  // Otherwise the first row that shows it decides, if there are commas in the cells at all.
  const bool commas = text.find(separator == ',' ? '"' : ',') != text.npos;
  while (lead == 0 && commas && !text.empty()) {
    const std::string_view line = take_line(text);
    if (is_row(line) && 2 * count_cells(line, separator).numbers > punctuation.full_row.numbers) {
      lead = lead_of_commas(line, separator);
    }
  }
  if (lead == 0) return {};
  return lead > 0 ? ',' : '.';
}

}  // namespace

CellCounts count_cells(std::string_view line, char separator) {
  CellCounts counts;
  std::size_t place = 0;
  for (const std::string_view cell : split_cells(line, separator)) {
    ++place;
    if (cell.empty()) continue;
    counts.cells = place;
    if (counts_as_number(cell)) {
      ++counts.numbers;
      counts.starts_with_number |= place == 1;
      counts.last_number = place;
    } else if (!is_missing(cell)) {
      ++counts.words;
    }
  }
  return counts;
}

Punctuation punctuation_of(std::string_view text) {
  const Sample sample = sample_of(text);
  Punctuation punctuation = best_separator(sample);
  punctuation.decimal_mark = decimal_mark_of(sample, punctuation, text);
  return punctuation;
}

}  // namespace crashreel
