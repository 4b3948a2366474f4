// PLY as text and in both byte orders, keeping doubles: as a survey with its faces, or as a scan.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "crashreel/formats/clouds/ply_rows.hpp"
#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/clouds/text_parts.hpp"
#include "crashreel/formats/files/mapped_pages.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

struct PlyType {
  std::string_view name{};
  std::string_view other_name{};
  std::size_t size = 0;
  double (*load)(const char*) = nullptr;
};

template <class Number>
constexpr PlyType ply_type(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(Number), [](const char* bytes) {
            Number number;
            std::memcpy(&number, bytes, sizeof number);
            return static_cast<double>(number);
          }};
}

constexpr std::array ply_types{
    ply_type<std::int8_t>("char", "int8"),    ply_type<std::uint8_t>("uchar", "uint8"),
    ply_type<std::int16_t>("short", "int16"), ply_type<std::uint16_t>("ushort", "uint16"),
    ply_type<std::int32_t>("int", "int32"),   ply_type<std::uint32_t>("uint", "uint32"),
    ply_type<float>("float", "float32"),      ply_type<double>("double", "float64")};

PlyField ply_field(std::string_view name) {
  constexpr std::array<std::string_view, 8> names{"x",
                                                  "y",
                                                  "z",
                                                  "red r diffusered",
                                                  "green g diffusegreen",
                                                  "blue b diffuseblue",
                                                  "intensity scalarintensity reflectance",
                                                  "classification scalarclassification"};
  const auto* const found = std::ranges::find_if(names, [&](std::string_view spellings) {
    return std::ranges::count(words_of(spellings), folded(name)) > 0;
  });
  return static_cast<PlyField>(found - names.begin());
}

struct PlyProperty {
  std::string_view name{};
  const PlyType* type = nullptr;
  const PlyType* count_type = nullptr;  // Set for a list.
  PlyField field = PlyField::other;
};

struct PlyElement {
  std::string_view name{};
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, std::string file) : rest_(bytes), file_(std::move(file)) {
    if (!is_ply(rest_)) throw fault("the file does not start with \"ply\"");
    elements_ = read_header();
  }

  void read(Survey& survey) {
    const PlyElement& points = vertices();
    survey.make_room(points.count);
    for (const PlyElement& element : elements_) {
      if (&element != &points) read_others(element, &survey);
      for (std::size_t row = 0; &element == &points && row < points.count; ++row) {
        const Vec3 place = read_point(points).place;
        survey.add_point(place, line_);
      }
    }
  }

  void read(const TakePlyElement& take_element) {
    std::ignore = vertices();
    for (const PlyElement& element : elements_) {
      std::vector<PlyColumn> columns;
      for (const auto& [name, type, count_type, field] : element.properties) {
        const bool fractional = type->other_name.starts_with("float");
        columns.push_back({name, field, count_type != nullptr, fractional, type->size, binary_});
      }
      const TakePlyRow take_row = take_element(element.name, columns);
      if (!take_row) read_others(element, nullptr);
      PlyRow row;
      for (std::size_t i = 0; take_row && i < element.count; ++i) {
        start_row();
        row.numbers.clear();
        row.starts.assign(1, 0);
        for (const PlyProperty& property : element.properties) {
          for (std::size_t left = length_of(property); left > 0; --left) {
            row.numbers.push_back(number(*property.type));
          }
          row.starts.push_back(row.numbers.size());
        }
        row.line = line_;
        take_row(row);
      }
    }
  }

  [[nodiscard]] PlyContents contents() const {
    const auto has_faces = [](const PlyElement& of) { return of.name == "face" && of.count > 0; };
    const auto has = [&](PlyField field) {
      return std::ranges::any_of(elements_, [&](const PlyElement& element) {
        return std::ranges::count(element.properties, field, &PlyProperty::field) > 0;
      });
    };
    return {vertices().count, std::ranges::any_of(elements_, has_faces), has(PlyField::red),
            has(PlyField::intensity)};
  }

  ScanReader scan(const InputFile& input) {
    const PlyElement& points = vertices();
    for (std::size_t i = 0; &elements_[i] != &points; ++i) read_others(elements_[i], nullptr);
    const TextParts parts = binary_ ? binary_parts(points) : text_parts(points, input);
    const auto read = [start = *this, points, parts, input](std::size_t i, const TakePoints& take) {
      PlyReader reader = start;
      reader.rest_ = parts[i].text;
      reader.line_ = parts[i].first_line - 1;
      reader.pass_on(points, parts[i].rows, take);
      release_pages(input, parts[i].text);
    };
    return {
        .file = file_, .format = "PLY", .count = points.count, .parts = parts.size(), .read = read};
  }

 private:
  [[nodiscard]] Error fault(const std::string& problem) const {
    return {{file_, line_}, problem, "Copy or export it again."};
  }

  [[nodiscard]] const PlyType* type_named(std::string_view name) const {
    for (const PlyType& type : ply_types) {
      if (name == type.name || name == type.other_name) return &type;
    }
    throw fault(excerpt(name) + " is not a type of PLY");
  }

  // Each counted item takes at least a byte, so a count cannot exceed the file's size.
  [[nodiscard]] std::size_t as_count(double number) const {
    if (!(number >= 0 && number <= static_cast<double>(row_.size() + rest_.size()))) {
      throw fault(fmt::format("the file is too short for a count of {}", number));
    }
    return static_cast<std::size_t>(number);
  }

  std::vector<PlyElement> read_header() {
    std::vector<PlyElement> elements;
    for (; !rest_.empty(); ++line_) {
      const std::vector<std::string_view> words = words_of(take_line(rest_));
      const auto is = [&](std::string_view key, std::size_t size) {
        return words.size() == size && words[0] == key;
      };
      if (is("end_header", 1)) {
        if (binary_) line_ = 0;
        return elements;
      }
      if (is("format", 3)) {
        binary_ = words[1] != "ascii";
        swapped_ = (words[1] == "binary_big_endian") != (std::endian::native == std::endian::big);
      } else if (is("element", 3)) {
        elements.push_back({words[1], as_count(finite_number(words[2], file_, line_))});
      } else if (is("property", 3) && !elements.empty()) {
        elements.back().properties.push_back(
            {words[2], type_named(words[1]), nullptr, ply_field(words[2])});
      } else if (is("property", 5) && !elements.empty()) {
        elements.back().properties.push_back(
            {words[4], type_named(words[3]), type_named(words[2])});
      }
    }
    throw fault("the header has no end");
  }

  // As text, each row has a line to itself.
  void start_row() {
    row_ = {};
    while (!binary_ && row_.empty() && !rest_.empty()) {
      const std::string_view line = take_line(rest_);
      if (is_row(line)) row_ = trimmed(line);
      ++line_;
    }
  }

  std::string_view take(const PlyType& type) {
    const std::string_view value = binary_ ? rest_.substr(0, type.size) : take_word(row_, line_);
    if (value.size() < (binary_ ? type.size : 1)) {
      throw fault(rest_.empty() || binary_ ? "the file is cut short"
                                           : "the line has too few values");
    }
    if (binary_) rest_.remove_prefix(type.size);
    return value;
  }

  double number(const PlyType& type) {
    const std::string_view value = take(type);
    if (!binary_) {
      // Scanners write a missing return as NaN.
      return value.ends_with("nan") || value == "NaN" ? NAN : finite_number(value, file_, line_);
    }
    if (!swapped_) return type.load(value.data());
    std::array<char, 8> bytes{};
    std::ranges::reverse_copy(value, bytes.begin());
    return type.load(bytes.data());
  }

  std::size_t length_of(const PlyProperty& property) {
    return property.count_type != nullptr ? as_count(number(*property.count_type)) : 1;
  }

  void skip(const PlyProperty& property) {
    for (std::size_t left = length_of(property); left > 0; --left) take(*property.type);
  }

  [[nodiscard]] const PlyElement& vertices() const {
    const auto found = std::ranges::find(elements_, "vertex", &PlyElement::name);
    const auto has_one = [&](PlyField axis) {
      return std::ranges::count(found->properties, axis, &PlyProperty::field) == 1;
    };
    if (std::ranges::count(elements_, "vertex", &PlyElement::name) != 1 ||
        !std::ranges::all_of(std::array{PlyField::x, PlyField::y, PlyField::z}, has_one)) {
      throw fault("there must be one list of vertices, with x, y and z");
    }
    return *found;
  }

  ScanPoint read_point(const PlyElement& element) {
    start_row();
    std::array<double, static_cast<std::size_t>(PlyField::other)> fields{};
    for (const PlyProperty& property : element.properties) {
      if (property.field == PlyField::other) {
        skip(property);
      } else {
        fields[static_cast<std::size_t>(property.field)] = number(*property.type);
      }
    }
    const auto& [x, y, z, red, green, blue, intensity, las_class] = fields;
    return {{x, y, z},
            {as_level(red), as_level(green), as_level(blue)},
            as_level(intensity),
            as_class(las_class)};
  }

  void pass_on(const PlyElement& element, std::size_t rows, const TakePoints& take_points) {
    std::vector<ScanPoint> batch;
    while (rows > 0) {
      batch.clear();
      for (; rows > 0 && batch.size() < scan_batch_points; --rows) {
        const ScanPoint point = read_point(element);
        if (!point.place.hasNaN()) batch.push_back(point);
      }
      take_points(batch);
    }
  }

  [[nodiscard]] TextParts text_parts(const PlyElement& element, const InputFile& input) const {
    TextParts rest = split_text(input, rest_, line_ + 1);
    TextParts parts = take_rows(rest, element.count);
    if (rows_in(parts) < element.count) throw fault("the file is cut short");
    return parts;
  }

  // Rows that hold lists differ in length, and so are one part.
  [[nodiscard]] TextParts binary_parts(const PlyElement& element) const {
    std::size_t length = 0;
    for (const PlyProperty& property : element.properties) {
      if (property.count_type != nullptr) return {{.text = rest_, .rows = element.count}};
      length += property.type->size;
    }
    if (element.count * length > rest_.size()) throw fault("the file is cut short");
    constexpr std::size_t part_rows = 200'000;
    TextParts parts;
    for (std::size_t row = 0; row < element.count; row += part_rows) {
      const std::size_t rows = std::min(part_rows, element.count - row);
      parts.push_back({.text = rest_.substr(row * length, rows * length), .rows = rows});
    }
    return parts;
  }

  void read_face(const PlyProperty& property, std::size_t point_count, Survey& survey) {
    corners_.resize(length_of(property));
    for (std::uint32_t& corner : corners_) {
      const double index = number(*property.type);
      if (!(index >= 0 && index < static_cast<double>(point_count))) {
        throw fault(fmt::format("a face names vertex {}, of {}", index, point_count));
      }
      corner = static_cast<std::uint32_t>(index);
    }
    survey.add_face(corners_, line_);
  }

  // Faces go to the survey, if there is one.
  void read_others(const PlyElement& element, Survey* survey) {
    const bool faces = survey != nullptr && element.name == "face";
    const std::size_t point_count = faces ? vertices().count : 0;
    for (std::size_t row = 0; row < element.count; ++row) {
      if (element.properties.empty())
        throw fault("the header does not describe " + excerpt(element.name));
      start_row();
      for (const PlyProperty& property : element.properties) {
        if (faces && property.name.starts_with("vertex_ind")) {
          read_face(property, point_count, *survey);
        } else {
          skip(property);
        }
      }
    }
  }

  std::string_view rest_;
  std::string_view row_;
  std::string file_;
  std::size_t line_ = 1;  // 0 in binary data.
  bool binary_ = false;
  bool swapped_ = false;
  std::vector<PlyElement> elements_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

bool is_ply(std::string_view bytes) {
  return bytes.starts_with("ply") && bytes.find_first_of(" \r\n") == 3;
}

void read_ply(std::string_view bytes, Survey& survey) {
  survey.kind = "PLY";
  PlyReader(bytes, survey.file).read(survey);
}

void read_ply_rows(std::string_view bytes, const std::string& file, const TakePlyElement& take) {
  PlyReader(bytes, file).read(take);
}

PlyContents ply_contents(std::string_view bytes, const std::string& file) {
  return PlyReader(bytes, file).contents();
}

ScanReader open_ply(const InputFile& input, const std::string& file) {
  return PlyReader(input.bytes(), file).scan(input);
}

}  // namespace crashreel
