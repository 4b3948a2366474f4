#pragma once

// Every number of a PLY file, for a reader that knows what its columns mean.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crashreel {

/// The properties that programs spell in several ways.
enum class PlyField : std::uint8_t { x, y, z, red, green, blue, intensity, las_class, other };

struct PlyColumn {
  std::string_view name{};
  PlyField field = PlyField::other;
  bool list = false;
  bool fractional = false;  ///< Its type is float or double.
  std::size_t bytes = 0;    ///< Of its type.
  bool binary = false;
};

struct PlyRow {
  std::vector<double> numbers{};
  std::vector<std::size_t> starts{};  ///< Of each column, and one past the last.
  std::size_t line = 0;

  /// One number, unless the column is a list.
  std::span<const double> operator[](std::size_t column) const {
    return std::span(numbers).subspan(starts[column], starts[column + 1] - starts[column]);
  }
};

using TakePlyRow = std::function<void(const PlyRow&)>;
/// Gives what takes an element's rows, which may be nothing.
using TakePlyElement = std::function<TakePlyRow(std::string_view name, std::span<const PlyColumn>)>;

/// The file has one element "vertex", with x, y and z, or this throws `Error`.
void read_ply_rows(std::string_view bytes, const std::string& file, const TakePlyElement& take);

}  // namespace crashreel
