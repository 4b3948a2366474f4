#pragma once

#include <string>
#include <vector>

#include "crashreel/formats/decks/value.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// The names by which a deck may refer to its vehicles.
struct VehicleNames {
  std::vector<std::string> names{};
  /// What the first vehicle was called before a sweep replaced the tape that it is named after.
  std::string former_first{};

  [[nodiscard]] std::size_t index_of(const Value& name) const;
};

/// Seconds, or an event such as "collision-1".
double time_in(const Scene& scene, const Value& when);

/// Reads the values of a deck that refer to its built scene.
struct SceneLookup {
  Scene scene{};
  VehicleNames vehicles{};

  [[nodiscard]] std::size_t vehicle(const Value& name) const { return vehicles.index_of(name); }
  [[nodiscard]] double time(const Value& when) const { return time_in(scene, when); }
};

}  // namespace crashreel
