#include "conversions.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <crashreel/jobs/loaded_scene.hpp>
#include <utility>

namespace crashreel::python {
namespace {

bool is_path(const py::handle& value) { return py::hasattr(value, "__fspath__"); }

bool is_mapping(const py::handle& value) {
  return py::isinstance(value, py::module_::import("collections.abc").attr("Mapping"));
}

std::string type_name(const py::handle& value) {
  return py::str(py::type::of(value).attr("__name__"));
}

DeckValue value_from(const py::handle& value, int depth);

DeckValue::Table entries_from(const py::handle& mapping, int depth) {
  DeckValue::Table table;
  for (const auto& [key, entry] : py::dict(py::reinterpret_borrow<py::object>(mapping))) {
    if (!entry.is_none()) table.emplace_back(py::str(key), value_from(entry, depth + 1));
  }
  return table;
}

DeckValue value_from(const py::handle& value, int depth) {
  if (depth > 32) throw Error("tables and lists are nested too deeply", "One may hold itself.");
  if (py::isinstance<py::bool_>(value)) return {value.cast<bool>() ? "true" : "false"};
  if (py::isinstance<py::str>(value) || is_path(value)) return {path_from(value).string()};
  if (py::isinstance<py::float_>(value) || py::isinstance<py::int_>(value)) {
    return {static_cast<double>(py::float_(py::reinterpret_borrow<py::object>(value)))};
  }
  if (py::isinstance<TapeTable>(value)) return {value.cast<std::shared_ptr<TapeTable>>()};
  if (py::hasattr(value, "isoformat")) return {value.attr("isoformat")().cast<std::string>()};
  if (type_name(value) == "datetime64") return {py::str(value).cast<std::string>()};
  if (py::hasattr(value, "tolist")) return value_from(value.attr("tolist")(), depth + 1);
  if (is_mapping(value)) return {entries_from(value, depth)};
  if (!py::isinstance<py::sequence>(value) || py::isinstance<py::bytes>(value)) {
    throw Error("a deck cannot hold a value of the type " + type_name(value),
                "Give a number, text, a list or a dict.");
  }
  DeckValue::List list;
  for (const py::handle item : value) list.push_back(value_from(item, depth + 1));
  return {std::move(list)};
}

}  // namespace

std::filesystem::path path_from(const py::handle& path) {
  return py::module_::import("os").attr("fsencode")(path).cast<std::string>();
}

py::str text_from(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

py::list notes_from(const Notes& notes) {
  py::list lines;
  for (const std::string& note : notes) lines.append(text_from(with_flags(note)));
  return lines;
}

DeckValue::Table table_from(const py::handle& mapping) { return entries_from(mapping, 0); }

std::vector<Input> inputs_from(const py::iterable& inputs) {
  std::vector<Input> all;
  for (const py::handle input : inputs) {
    if (py::isinstance<py::str>(input) || is_path(input)) {
      all.emplace_back(path_from(input));
    } else if (py::isinstance<TapeTable>(input)) {
      all.emplace_back(input.cast<std::shared_ptr<TapeTable>>());
    } else if (is_mapping(input)) {
      all.emplace_back(table_from(input));
    } else {
      throw Error("an input cannot be of the type " + type_name(input),
                  "Give a path, a dict of deck keys, or columns inside crashreel.Tape().");
    }
  }
  return all;
}

std::vector<Setting> settings_from(const py::dict& keywords) {
  std::vector<Setting> settings;
  for (const auto& [keyword, value] : keywords) {
    if (value.is_none()) continue;
    std::string flag = py::str(keyword);
    if (flag.ends_with('_')) flag.pop_back();  // As in from_, since Python reserves "from".
    std::ranges::replace(flag, '_', '-');
    if (flag != "set") {
      settings.push_back(flag_setting(flag, value_from(value, 0)));
    } else if (is_mapping(value)) {
      for (const auto& [key, entry] : table_from(value))
        settings.push_back(key_setting(key, entry));
    } else {
      throw Error("set takes a dict of deck keys", R"(Write set={"camera.side.focal": 85}.)");
    }
  }
  return settings;
}

TapeColumn column_from(const std::string& heading, const py::handle& values) {
  TapeColumn column{heading};
  if (py::isinstance<py::list>(values)) {
    column.texts = values.cast<std::vector<std::string>>();
    return column;
  }
  const py::buffer_info buffer = values.cast<py::buffer>().request();
  if (buffer.format != "d" || buffer.ndim != 1 ||
      (buffer.size > 1 && buffer.strides[0] != buffer.itemsize)) {
    throw py::type_error("a column's numbers must be contiguous doubles");
  }
  const auto* first = static_cast<const double*>(buffer.ptr);
  column.numbers.assign(first, first + buffer.size);
  return column;
}

py::object values_from(TapeColumn column) {
  if (column.texts.empty()) return py::cast(Numbers{std::move(column.numbers)});
  py::list texts;
  for (const std::string& text : column.texts) texts.append(text_from(text));
  return texts;
}

}  // namespace crashreel::python
