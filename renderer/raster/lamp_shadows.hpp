#pragma once

// The shadow maps of lamps. Those of vehicles are drawn for each frame, and those of the site
// round a fixed lamp are drawn once.

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/renderer/raster/shadow_casters.hpp"

namespace crashreel::raster {

/// Where a lamp shines.
struct BeamFrustum {
  Transform to_world = Transform::Identity();  ///< With x ahead and z up.
  double half_width = 1;                       ///< The tangents of its half angles.
  double half_height = 1;
  double reach = 0;
  int vehicle = -1;  ///< The one that carries the lamp, which casts no shadow in it.
};

/// The places whose dot product with the unit `normal` is `offset`.
struct WallPlane {
  Float3 normal{};
  float offset = 0;
};

/// Places that a lamp may light, in world axes from the lamp.
struct LitPlaces {
  Eigen::AlignedBox3f box{};
  /// If they all lie on it. A wall is on the page itself, and a box cannot tell it from a caster.
  const WallPlane* wall = nullptr;
};

/// A page in perspective from a lamp.
struct LampPage {
  ShadowPage page{};
  std::array<Float3, 3> axes{};  ///< Right, up and ahead.
  float texels_per_tangent = 0;

  [[nodiscard]] Sunlight light_in(const LitPlaces& places) const;
};

/// `site` is null if only what moves casts shadows.
LampPage draw_lamp_shadow(const BeamFrustum& frustum, const Casters* site,
                          std::span<const Placed> moving);

/// A small page of the site alone, for a headlamp that is too far off to have the other.
LampPage draw_coarse_lamp_shadow(BeamFrustum frustum, const Casters& site);

/// The box round `box` in other axes.
Eigen::AlignedBox3f box_in_axes(const Eigen::AlignedBox3f& box, const std::array<Float3, 3>& axes);

/// The site's shadows all round each of its lamps. Any thread may ask at any time.
class FixedLampShadows {
 public:
  /// Six pages, each drawn when it is first needed.
  class Cube {
   public:
    static constexpr std::size_t faces = 6;

    Cube(const FixedLampShadows& owner, const Vec3& place, double reach, int side)
        : owner_(&owner), place_(place), reach_(reach), side_(side) {}

    /// A bit for each face that looks toward the box and has anything on it. The box is in world
    /// axes from the lamp.
    [[nodiscard]] unsigned faces_toward(const Eigen::AlignedBox3f& box) const;
    /// Those of them that may shade the places. Empty if all are in shadow.
    [[nodiscard]] std::optional<unsigned> faces_shading(const LitPlaces& places) const;
    /// One that either has named.
    [[nodiscard]] const LampPage& face(int number) const {
      return faces_[static_cast<std::size_t>(number)];
    }

   private:
    void draw(std::size_t face) const;

    const FixedLampShadows* owner_;
    Vec3 place_;
    double reach_;
    int side_;
    mutable std::array<std::once_flag, faces> once_;
    // A bit for each face that is drawn, and above those a bit for each that is not empty.
    mutable std::atomic<unsigned> drawn_ = 0;
    mutable std::array<LampPage, faces> faces_;
  };

  explicit FixedLampShadows(const Site& site);

  /// For one of the site's lamps, which must always have this `reach`. `pixel` is a pixel's size
  /// there, in metres. Null if nothing can shade it.
  [[nodiscard]] std::shared_ptr<const Cube> round(const Lamp& lamp, double reach,
                                                  double pixel) const;

 private:
  using Cubes = std::map<std::pair<const Lamp*, int>, std::shared_ptr<const Cube>>;

  Casters casters_;
  mutable std::mutex mutex_;
  mutable Cubes recent_;
  mutable Cubes older_;
  mutable std::atomic<std::size_t> recent_texels_ = 0;
};

}  // namespace crashreel::raster
