// Single colours for vector drawings, from one lane of the code that shades pixels.

#include "crashreel/renderer/look.hpp"
#include "crashreel/renderer/raster/materials-inl.hpp"

namespace crashreel {
namespace {

namespace kernel = raster::HWY_NAMESPACE;
using kernel::all;

kernel::Points in_lanes(const Eigen::Vector3f& vector) {
  return {all(vector.x()), all(vector.y()), all(vector.z())};
}

kernel::SurfacePoints seen_from(const Eigen::Vector3f& normal, const Eigen::Vector3f& to_eye) {
  return {in_lanes(Eigen::Vector3f::Zero()), in_lanes(normal), in_lanes(to_eye), all(0.0F),
          all(0.0F)};
}

Color shown(const kernel::Colors& light) {
  const kernel::Colors levels = kernel::displayed(light);
  return {kernel::hn::GetLane(levels.red) / 255, kernel::hn::GetLane(levels.green) / 255,
          kernel::hn::GetLane(levels.blue) / 255};
}

}  // namespace

Color sky_color(const raster::Lighting& lighting, const Eigen::Vector3f& toward) {
  return shown(kernel::sky_toward(lighting, in_lanes(toward)));
}

Color through_air(const raster::Lighting& lighting, Color color, const Eigen::Vector3f& place) {
  kernel::SurfacePoints points = seen_from(Eigen::Vector3f::UnitZ(), -place.normalized());
  points.distance = all(place.norm());
  return shown(
      kernel::through_air(lighting, kernel::before_toning(kernel::decoded(all(color))), points));
}

Color shade_ground(const raster::Lighting& lighting, Color color, float relief, float sun_seen) {
  return shown(kernel::decoded(all(color)) *
               kernel::ground_daylight(lighting, all(relief), all(sun_seen), all(1.0F)));
}

Color shade(const raster::Lighting& lighting, const Material& material,
            const Eigen::Vector3f& normal, const Eigen::Vector3f& to_eye, float sun_seen) {
  // Colours are blended across whole triangles, so reflections must be soft.
  constexpr float bend = 0.02F;
  const kernel::Materials materials{kernel::decoded(all(material.color)),
                                    all(static_cast<std::int32_t>(material.finish)), all(bend)};
  return shown(kernel::reflected_light(lighting, seen_from(normal, to_eye), materials,
                                       all(sun_seen), all(1.0F), [](kernel::Floats /*spread*/) {
                                         return kernel::AddedLight{all(black), all(black)};
                                       }));
}

}  // namespace crashreel
