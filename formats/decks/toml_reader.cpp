#include "crashreel/formats/decks/toml_reader.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <chrono>
#include <optional>
#include <set>
#include <sstream>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

constexpr int deepest_nesting = 16;

Error too_deep(const Source& source) {
  return {source, "tables and lists are nested too deeply", "Check the brackets and the dots."};
}

/// toml++ limits the depth of brackets but not of dotted keys, which can overflow its stack.
void refuse_endless_keys(std::string_view text, const std::string& file) {
  constexpr int most_dots = 200;
  std::size_t line = 1;
  int dots = 0;
  for (const char letter : text) {
    line += letter == '\n' ? 1 : 0;
    if (letter == '\n' || letter == ',') dots = 0;
    if (letter == '.' && ++dots > most_dots) throw too_deep({file, line});
  }
}

Value from_toml(const toml::node& node, Value value, int depth);

void add_entries(const toml::table& table, Value& value, int depth) {
  // toml++ sorts a table by key, but the first camera is the first one written.
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(&key, &node);
  std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  std::set<std::string> seen;
  for (const auto& [key, node] : entries) {
    Value entry{.key = normal_key(key->str(), value.key),
                .origin = value.origin,
                .line = key->source().begin.line};
    if (!seen.insert(entry.key).second) throw given_twice(entry.key, entry.source());
    value.items.push_back(from_toml(*node, std::move(entry), depth + 1));
  }
}

/// Fills in a value whose key, origin and line are set.
Value from_toml(const toml::node& node, Value value, int depth) {
  if (value.origin->is_flag) value.line = 0;
  if (depth > deepest_nesting) throw too_deep(value.source());
  if (const toml::table* table = node.as_table()) {
    add_entries(*table, value, depth);
  } else if (const toml::array* array = node.as_array()) {
    value.kind = Value::Kind::list;
    value.items.reserve(array->size());
    for (const toml::node& item : *array) {
      value.items.push_back(from_toml(
          item, {.key = value.key, .origin = value.origin, .line = item.source().begin.line},
          depth + 1));
    }
  } else if (node.is_number()) {
    value.kind = Value::Kind::number;
    value.amount = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                     : node.as_floating_point()->get();
  } else if (node.is_boolean() || node.is_string()) {
    value.kind = Value::Kind::text;
    value.written =
        node.is_string() ? node.as_string()->get() : fmt::format("{}", node.as_boolean()->get());
  } else if (value.key == "when") {
    std::ostringstream written;
    node.visit([&](const auto& date) { written << date; });
    value.kind = Value::Kind::text;
    value.written = written.str();
  } else {
    throw Error(value.source(), fmt::format("{} is a date or a time of day", excerpt(value.key)),
                "Write times as seconds, and text in quotes.");
  }
  return value;
}

/// People leave out the seconds, and write the offset as "UTC-07:00" or "-0700".
std::optional<toml::date_time> parse_date_time(std::string text) {
  constexpr std::size_t date_length = 10;
  constexpr std::size_t after_minutes = 16;
  boost::trim(text);
  boost::replace_all(text, "−", "-");
  if (text.ends_with("UTC")) text += 'Z';
  boost::erase_all(text, "UTC");
  if (text.find(' ') == date_length) text[date_length] = 'T';
  boost::erase_all(text, " ");
  if (text.size() < after_minutes) return {};
  if (text[after_minutes] != ':') text.insert(after_minutes, ":00");
  if (text.find_first_of("+-", after_minutes) == text.size() - 5) text.insert(text.size() - 2, ":");
  try {
    const toml::table table = toml::parse("when = " + text);
    return table.size() == 1 ? table["when"].value<toml::date_time>() : std::nullopt;
  } catch (const toml::parse_error&) {
    return {};
  }
}

}  // namespace

DateTime read_date_time(const Value& value) {
  namespace chrono = std::chrono;
  const auto parsed = value.kind == Value::Kind::text && value.written.size() < 60
                          ? parse_date_time(value.written)
                          : std::nullopt;
  if (!parsed) {
    value.reject("a date and a time with its offset from UTC",
                 "Write it as 2024-11-05T17:20:00-05:00, with the year first and a 24-hour clock.");
  }
  if (!parsed->offset) {
    throw Error(value.source(), fmt::format("{} does not say its offset from UTC", value.key),
                "End it with the offset that the clock had that day, summer time included, such "
                "as -05:00 or +01:00, or with Z for UTC.");
  }
  const auto& [date, time, offset] = *parsed;
  return {chrono::year(date.year) / date.month / date.day,
          chrono::hours(time.hour) + chrono::minutes(time.minute) + chrono::seconds(time.second) +
              chrono::nanoseconds(time.nanosecond),
          chrono::minutes(offset->minutes)};
}

std::string normal_key(std::string_view key, std::string_view parent) {
  const std::string name(key);
  return parent == "camera" ? name : boost::to_lower_copy(name, std::locale::classic());
}

Error given_twice(const std::string& key, const Source& source) {
  return {source, fmt::format("{} is given twice", excerpt(key)),
          "Spell it in one letter case throughout."};
}

std::string toml_string(std::string_view text) {
  const toml::value<std::string> value{std::string(text)};
  std::ostringstream written;
  written << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return written.str();
}

Value parse_toml(std::string_view text, const std::shared_ptr<const Origin>& origin) {
  refuse_endless_keys(text, origin->name);
  try {
    return from_toml(toml::parse(text), {.origin = origin}, 0);
  } catch (const toml::parse_error& error) {
    throw Error({origin->name, error.source().begin.line},
                fmt::format("this is not valid TOML: {}", error.description()),
                "A deck is UTF-8 text. Words take straight quotes, decimals a point, lists "
                "[brackets], and paths / between folders.");
  }
}

}  // namespace crashreel
