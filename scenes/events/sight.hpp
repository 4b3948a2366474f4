#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "crashreel/scenes/events/site_faces.hpp"

namespace crashreel {

class ScanOcclusion;

/// What hides a point from an eye: the faces of a site's objects, its scans, and its ground where
/// shown. Cheap to make, since a mesh is indexed only when a line first comes near it. The site
/// must outlive it. Copies share their data, and any thread may ask.
class Sight {
 public:
  explicit Sight(const Site& site, bool props_hide = true);

  [[nodiscard]] bool clear(const Vec3& from, const Vec3& to, double time = end_of_time) const;

  /// The first of the targets that the eye sees, of those that `also_hidden` does not rule out.
  /// Much faster than asking of each in turn.
  [[nodiscard]] std::optional<Vec3> first_seen(
      const Vec3& eye, std::span<const Vec3> targets, double time,
      const std::function<bool(const Vec3&)>& also_hidden = {}) const;

 private:
  const Site* site_;
  std::shared_ptr<const SiteFaces> faces_;
  std::shared_ptr<const ScanOcclusion> scans_;
};

}  // namespace crashreel
