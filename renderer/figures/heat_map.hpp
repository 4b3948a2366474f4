#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crashreel/renderer/figures/request.hpp"

namespace crashreel {

/// One result of a study over two of its parameters.
struct HeatMap {
  struct Cell {
    std::size_t runs = 0;
    std::optional<double> value{};
    std::string words{};  ///< The value as its table gives it, or why there is none.
  };

  std::string x_title{};
  std::string y_title{};
  std::string value_title{};
  std::vector<std::string> columns{};  ///< From the left.
  std::vector<std::string> rows{};     ///< From the bottom.
  std::vector<Cell> cells{};           ///< Row by row.
  std::string remark{};
};

Drawing heat_map_part(const HeatMap& map, const Room& room);

/// A row of swatches that says what the colours of overlaid runs stand for.
Drawing color_key_part(const ColorKey& key, double width);

}  // namespace crashreel
