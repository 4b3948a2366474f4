#pragma once

// Python's values as the library's, and back. All of it needs the GIL.

#include <pybind11/pybind11.h>

#include <crashreel/formats/decks/deck.hpp>
#include <filesystem>
#include <string>
#include <vector>

namespace crashreel::python {

namespace py = pybind11;

/// Numbers that Python reads in place, through the buffer protocol.
struct Numbers {
  std::vector<double> values{};
};

std::filesystem::path path_from(const py::handle& path);

/// Bytes that are not UTF-8, as in a file's name, are replaced.
py::str text_from(const std::string& text);
py::list notes_from(const Notes& notes);

DeckValue::Table table_from(const py::handle& mapping);

/// Each is a path, a mapping of deck keys or a `TapeTable`.
std::vector<Input> inputs_from(const py::iterable& inputs);

/// Keywords are flags, with _ for -. `set` is a mapping of any deck keys.
std::vector<Setting> settings_from(const py::dict& keywords);

/// The values are a buffer of doubles or a list of text.
TapeColumn column_from(const std::string& heading, const py::handle& values);
py::object values_from(TapeColumn column);

}  // namespace crashreel::python
