#include "crashreel/scenes/events/sight.hpp"

#include "crashreel/scenes/clouds/occlusion.hpp"

namespace crashreel {
namespace {

SiteFaces hiding_faces(const Site& site, bool props_hide) {
  using enum ObjectKind;
  if (props_hide) return {site, {solid, barrier, ramp, model, deck, prop}};
  return {site, {solid, barrier, ramp, model, deck}};
}

}  // namespace

Sight::Sight(const Site& site, bool props_hide)
    : site_(&site),
      faces_(std::make_shared<const SiteFaces>(hiding_faces(site, props_hide))),
      scans_(std::make_shared<const ScanOcclusion>(site)) {}

bool Sight::clear(const Vec3& from, const Vec3& to, double time) const {
  return first_seen(from, {&to, 1}, time).has_value();
}

std::optional<Vec3> Sight::first_seen(const Vec3& eye, std::span<const Vec3> targets, double time,
                                      const std::function<bool(const Vec3&)>& also_hidden) const {
  std::optional<FaceCrossing> blocker;  // What hid one target most likely hides the next.
  for (const Vec3& target : targets) {
    if (blocker && !blocker->has_holes && crossing_of(blocker->face, eye, target)) continue;
    if (also_hidden && also_hidden(target)) continue;
    blocker = faces_->any_crossed(eye, target, time);
    if (blocker || (site_->ground_shown && site_->ground.first_hit(eye, target))) continue;
    if (!scans_->blocks(eye, target)) return target;
  }
  return {};
}

}  // namespace crashreel
