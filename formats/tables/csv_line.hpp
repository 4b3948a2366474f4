#pragma once

#include <string>
#include <vector>

namespace crashreel {

/// One row of a CSV file, with its line end. Cells are quoted where they must be, and none can pass
/// for a spreadsheet's formula.
std::string csv_line(std::vector<std::string> cells);

/// The heading "name [unit]", or the name alone if there is no unit.
std::string heading_text(const std::string& name, const std::string& unit);

}  // namespace crashreel
