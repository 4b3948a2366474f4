#pragma once

#include <functional>
#include <string>
#include <vector>

#include "crashreel/formats/decks/value.hpp"

namespace crashreel {

/// A table whose keys have been checked against those that it may have.
class Fields {
 public:
  /// `heading` names the table in messages, as "[[road]]". The table must outlive this.
  Fields(const Value& table, std::string heading, const std::vector<std::string>& keys);

  [[nodiscard]] Source source() const { return table_->source(); }
  /// Null if the key is absent.
  const Value* operator[](std::string_view key) const { return table_->find(key); }
  [[nodiscard]] const Value& required(std::string_view key) const;

  /// Sets `field` to `convert` of the key's value, or leaves it at its default.
  template <class Field, class Convert>
  void read(std::string_view key, Field& field, Convert convert) const {
    if (const Value* value = (*this)[key]) field = std::invoke(convert, *value);
  }

  /// The same for an enumeration with these names.
  template <class Enum, class Field, class Names>
  void choose(std::string_view key, Field& field, const Names& names) const {
    if (const Value* value = (*this)[key]) field = value->choice<Enum>(names);
  }

  /// The one of `keys` that is given, or null. A flag wins over the deck; two alike are an error.
  [[nodiscard]] const Value* one_of(const std::vector<std::string>& keys) const;

 private:
  const Value* table_;
  std::string heading_;
};

/// Throws if `key` is given and not `allowed`. `needs` names what it goes with.
void refuse_without(const Fields& fields, std::string_view key, bool allowed,
                    std::string_view needs);

}  // namespace crashreel
