#pragma once

// A deck as a tree whose values remember where they were written. They are converted to SI units
// and ISO axes as they are read, each by the conventions of its own file.

#include <filesystem>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/scenes/image.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {

/// What the numbers of a deck are written in.
struct Conventions {
  double unit = 1;  ///< In metres.
  bool sae = false;
};

/// A deck file, a flag, or a caller.
struct Origin {
  std::string name{};
  std::filesystem::path folder{};  ///< That its paths are relative to.
  Conventions conventions{};
  bool is_flag = false;
  std::shared_ptr<const Input> tape{};  ///< What a `tape` key stands for, in place of a file.
};

/// Every reading function throws an `Error` at the value's line if it is of another kind. Flags
/// give only text, so text is also read as the number, switch or list that it spells.
struct Value {
  enum class Kind : std::uint8_t { text, number, list, table };

  Kind kind = Kind::table;
  std::string key{};  ///< In its table. The items of a list have the list's.
  std::string written{};
  double amount = 0;
  std::vector<Value> items{};  ///< Of a list or a table, in the order written.
  std::shared_ptr<const Origin> origin{};
  std::size_t line = 0;

  [[nodiscard]] Source source() const { return {origin->name, line}; }
  /// Throws "`key` must be `wanted`, not <this value>".
  [[noreturn]] void reject(const std::string& wanted, const std::string& cure) const;

  /// A table's entry, or null.
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] Value* find(std::string_view name);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_in(double least, double most) const;
  [[nodiscard]] std::size_t count_in(std::size_t least, std::size_t most) const;
  [[nodiscard]] int count() const { return static_cast<int>(count_in(0, 1'000'000)); }
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] Color color() const;
  [[nodiscard]] std::filesystem::path path() const;
  /// The place in `names` of this text, whatever its letter case and punctuation.
  [[nodiscard]] std::size_t place_in(const std::vector<std::string>& names) const;

  [[nodiscard]] double length() const;
  /// Deck units a second, or text such as "35 mph". Never negative.
  [[nodiscard]] double speed() const;
  /// Deck units a second squared, or text such as "0.7 g". Never negative.
  [[nodiscard]] double acceleration() const;
  [[nodiscard]] double unit() const;     ///< From its name to metres.
  [[nodiscard]] double angle() const;    ///< From degrees.
  [[nodiscard]] double bearing() const;  ///< An angle from +x toward +y.
  [[nodiscard]] TimeSpec time() const;   ///< Seconds, or an event.
  [[nodiscard]] SitePoint point() const;
  [[nodiscard]] Vec2 place() const { return point().place; }
  [[nodiscard]] Vec3 point_in_space() const;

  /// A list's items, or text parted at its commas. Anything else is a list of one.
  [[nodiscard]] std::vector<Value> list() const;
  /// `form` shows what is wanted, such as "[on, off]".
  [[nodiscard]] std::vector<Value> list_of(std::size_t least, std::size_t most,
                                           const std::string& form) const;

  /// The enumerator whose name this is; `names` are in the enumeration's order.
  template <class Enum, class Names>
  [[nodiscard]] Enum choice(const Names& names) const {
    return static_cast<Enum>(place_in({std::begin(names), std::end(names)}));
  }
};

/// The entry of that key, or an empty table.
const Value& table_or_none(const Value& root, std::string_view key);

/// A list stays as it is, and anything else becomes a list of one.
Value as_list(Value value);

/// `read` applied to each item of a list.
template <class Read>
auto each(const Value& value, Read read) {
  std::vector<std::invoke_result_t<Read, const Value&>> results;
  for (const Value& item : value.list()) results.push_back(std::invoke(read, item));
  return results;
}

}  // namespace crashreel
