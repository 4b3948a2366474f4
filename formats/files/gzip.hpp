#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace crashreel {

/// The most that a gzip file or a workbook may hold when it is unpacked.
inline constexpr std::size_t max_unpacked_bytes = std::size_t{2} << 30U;

struct Unpacked {
  std::shared_ptr<const void> owner{};
  std::string_view bytes{};
};

bool is_gzip(std::string_view bytes);

/// All the members of a gzip file, joined, or any other bytes as they are and with no owner. Throws
/// an `Error` that names `file` if it is damaged or holds more than `limit` bytes.
Unpacked gunzip(std::string_view packed, const std::string& file,
                std::size_t limit = max_unpacked_bytes);

}  // namespace crashreel
