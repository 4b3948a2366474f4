#pragma once

// LAZ is unpacked by LASzip, which is loaded when it is first needed, so the build does not need
// it.

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace crashreel {

/// The start of a point as LASzip 3 hands it over.
struct LaszipPoint {
  std::array<std::int32_t, 3> steps{};
  std::uint16_t intensity = 0;
  std::uint8_t returns = 0;
  std::uint8_t class_and_flags = 0;  ///< As in LAS point formats 0 to 5.
  std::array<std::uint8_t, 7> unused{};
  std::uint8_t extended_class = 0;  ///< Of formats 6 to 10.
  std::array<std::uint8_t, 16> also_unused{};
  std::array<std::uint16_t, 3> color{};
};

/// Reads the points of one LAZ file in order. It throws `Error`, also if LASzip is not installed.
class LazDecoder {
 public:
  LazDecoder(std::string file, std::uint64_t first_point);

  const LaszipPoint& next();

 private:
  void check(int status) const;

  std::string file_;
  std::shared_ptr<void> handle_;
  LaszipPoint* point_ = nullptr;
};

bool laszip_is_installed();

}  // namespace crashreel
