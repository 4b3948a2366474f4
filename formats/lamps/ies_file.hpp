#pragma once

// Photometric files in the format of IES LM-63, in its editions of 1986 to 2019.

#include <filesystem>
#include <vector>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/light/beam.hpp"

namespace crashreel {

struct IesFile {
  PhotometricWeb web{};  ///< With all the file's multipliers applied.
  std::vector<std::filesystem::path> files{};
  Notes notes{};
};

/// `tilt` is the angle at which the luminaire is mounted, which picks the file's TILT factor.
IesFile read_ies(const std::filesystem::path& path, const Source& named_at, double tilt = 0);

}  // namespace crashreel
