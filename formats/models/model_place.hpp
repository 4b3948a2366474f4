#pragma once

// Photogrammetry programs export a mesh about a nearby origin, and say where that is in a side
// file.

#include <filesystem>
#include <optional>
#include <vector>

#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

struct ModelPlace {
  std::optional<Vec3> offset{};  ///< East, north and up, in the model's units.
  MapUnits units{};
  std::optional<Vec2> origin_degrees{};  ///< Longitude and latitude, if its axes start there.
  std::vector<std::filesystem::path> files{};
  Notes notes{};
};

/// From a `.prj` file, Pix4D's `_offset.xyz`, OpenDroneMap's `odm_georeferencing_model_geo.txt`, or
/// the `metadata.xml` of ContextCapture and DJI Terra. Throws `Error`.
ModelPlace read_model_place(const std::filesystem::path& model);

}  // namespace crashreel
