#include "crashreel/renderer/raster/shadows_in_view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace crashreel::raster {
namespace {

constexpr double finest_moving_texel = 0.03;
constexpr double finest_texel_in_cab = 0.025;
constexpr int largest_moving_page = 256;

Float3 three_floats(const Vec3& vector) {
  const Eigen::Vector3f narrow = vector.cast<float>();
  return {narrow.x(), narrow.y(), narrow.z()};
}

Box3 box_from_eye(const PlaceBox& box) {
  return {Vec3(box.low[0], box.low[1], box.low[2]), Vec3(box.high[0], box.high[1], box.high[2])};
}

// A box that was found from a few points misses the bottom of a ditch that runs between them.
PlaceBox with_margin(PlaceBox box) {
  float margin = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    margin = std::max(margin, (box.high[axis] - box.low[axis]) / 2);
  for (float& low : box.low) low -= margin;
  for (float& high : box.high) high += margin;
  return box;
}

// The places of a tile, from the eye.
class TilePlaces {
 public:
  TilePlaces(const PlaceBox& box, const Footprint* footprint)
      : box_(box_from_eye(box)), on_heading_(box_) {
    if (footprint == nullptr) return;
    heading_ = Vec2(footprint->heading[0], footprint->heading[1]);
    on_heading_.min().head<2>() = Vec2(footprint->low[0], footprint->low[1]);
    on_heading_.max().head<2>() = Vec2(footprint->high[0], footprint->high[1]);
  }

  [[nodiscard]] const Box3& box() const { return box_; }
  /// Their bounds after a linear map.
  [[nodiscard]] Box3 turned_by(const Mat3& linear) const {
    Mat3 from_heading = linear;
    from_heading.col(0) = linear.col(0) * heading_.x() + linear.col(1) * heading_.y();
    from_heading.col(1) = linear.col(1) * heading_.x() - linear.col(0) * heading_.y();
    return turned(on_heading_, from_heading).intersection(turned(box_, linear));
  }

 private:
  Box3 box_;
  Box3 on_heading_;
  Vec2 heading_ = Vec2::UnitX();
};

int page_side_for(double texels) { return (static_cast<int>(texels) + 16) / 16 * 16; }

// The first parts that are of one thing. A vehicle's parts follow one another, and the same
// vehicle far off is another instant of it.
std::span<const Placed> first_group(std::span<const Placed> meshes) {
  const Placed& first = meshes.front();
  Box3 bounds = first.bounds();
  std::size_t count = 1;
  for (; count < meshes.size(); ++count) {
    const Placed& part = meshes[count];
    if (part.vehicle != first.vehicle || part.opacity != first.opacity) break;
    if (part.of_site != first.of_site || (part.vehicle >= 0 && part.mesh == first.mesh)) break;
    const Box3 own = part.bounds();
    if (bounds.exteriorDistance(own) > 1) break;
    bounds.extend(own);
  }
  return meshes.first(count);
}

// The texel that suits the shadow of a box, if any of that shadow may be seen.
std::optional<double> texel_for_shadow(const Box3& bounds, const Site& site, const Vec3& down_sun,
                                       const Projector& projector, double coarsening) {
  constexpr double longest_shadow = 400;
  // It is followed a little below the ground at both its ends, for slopes.
  const Vec3 top = at_height(in_plan(bounds.center()), bounds.max().z());
  double fall = 0;
  for (int end = 0; end < 2; ++end)
    fall = std::max(fall, top.z() - site.ground.height(in_plan(Vec3(top + down_sun * fall))) + 0.5);
  fall = std::min(fall, longest_shadow / down_sun.norm());
  // A long shadow is taken in parts, since one box round it would hold much else.
  const Vec3 whole = down_sun * fall;
  const int parts = std::min(static_cast<int>(whole.norm() / 4) + 1, 24);
  const Transform to_camera = projector.camera_from();
  double scale = 0;
  for (int i = 0; i < parts; ++i) {
    const Box3 reach =
        bounds.translated(whole * i / parts).merged(bounds.translated(whole * (i + 1) / parts));
    if (projector.may_see(reach, to_camera))
      scale = std::max(scale, projector.largest_scale(reach, to_camera));
  }
  if (scale == 0) return std::nullopt;
  const double finest = bounds.contains(projector.eye) ? finest_texel_in_cab : finest_moving_texel;
  return std::max(finest, (2 + 0.5 * coarsening) / scale);
}

// The pages are laid out from the thing's own origin, so its shadow's edge does not crawl as it
// moves. A long thing has several.
void add_moving_shadow(FrameShadows& shadows, std::span<const Placed> parts,
                       const Projector& projector, double coarsening) {
  constexpr double most_texels_across = 2000;
  constexpr double border = 2;
  const Mat3 linear = shadows.site->to_sun_view().linear();
  const Transform from_eye = placement(-(linear * shadows.eye), linear);
  Box3 bounds;
  Box3 seen;
  for (const Placed& part : parts) {
    if (!casts_shadow(part)) continue;
    bounds.extend(part.bounds());
    seen.extend(part.mesh->bounds.transformed(from_eye * part.to_world));
  }
  if (bounds.isEmpty()) return;
  const auto suited = texel_for_shadow(bounds, shadows.site->site(), -linear.inverse().col(2),
                                       projector, coarsening);
  if (!suited) return;
  const double texel = std::max(*suited, seen.sizes().head<2>().maxCoeff() / most_texels_across);
  const Vec2 anchor = in_plan(Vec3(from_eye * parts.front().to_world.translation()));
  const Vec2 low = ((in_plan(seen.min()) - anchor) / texel).array().floor() - border;
  const Vec2 extent = (in_plan(seen.max()) - anchor) / texel - low + Vec2::Constant(border);

  constexpr int step = largest_moving_page - 1;
  for (int top = 0; top < extent.y(); top += step) {
    for (int left = 0; left < extent.x(); left += step) {
      const Size size{std::min(page_side_for(extent.x() - left), largest_moving_page),
                      std::min(page_side_for(extent.y() - top), largest_moving_page)};
      const Vec2 corner = anchor + (low + Vec2(left, top)) * texel;
      PageView view(from_eye, corner, size, texel);
      for (const Placed& part : parts) view.add(part);
      ShadowPage page = view.draw();
      if (page.empty()) continue;
      const Vec2 end = corner + Vec2(std::min<double>(extent.x() - left, step),
                                     std::min<double>(extent.y() - top, step)) *
                                    texel;
      const float opacity = parts.front().opacity;
      shadows.moving.push_back(
          {.page = std::move(page),
           .corner = {static_cast<float>(corner.x()), static_cast<float>(corner.y())},
           .texel = static_cast<float>(texel),
           .strength = opacity * opacity,
           .bounds = Box3(at_height(corner, -horizon_distance), at_height(end, seen.max().z()))});
    }
  }
}

void add_moving_contacts(std::span<const Placed> parts, const Site& site,
                         const Projector& projector, std::vector<Contact>& contacts) {
  const auto is_near_view = [&](const Placed& part, double reach) {
    const Box3 bounds = part.bounds();
    const Vec3 margin = Vec3::Constant(reach);
    return !bounds.isEmpty() && projector.may_see({bounds.min() - margin, bounds.max() + margin},
                                                  projector.camera_from());
  };
  if (parts.front().vehicle >= 0) {
    if (is_near_view(parts.front(), 4)) add_underside(parts, contacts);
    return;
  }
  for (const Placed& part : parts) {
    if (casts_shadow(part) && is_near_view(part, longest_contact_reach))
      add_feet(part, site.ground, contacts);
  }
}

void place_eye(FrameShadows& shadows) {
  const Transform& to_sun_view = shadows.site->to_sun_view();
  shadows.eye_in_sun_view = to_sun_view * shadows.eye;
  for (std::size_t level = 0; level < shadow_levels; ++level) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const double texels =
          shadows.eye_in_sun_view[static_cast<int>(axis)] / shadow_texel(static_cast<int>(level));
      const double page = std::floor(texels / site_page_step);
      shadows.eye_page[level][axis] = static_cast<int>(page);
      shadows.eye_texel[level][axis] = static_cast<float>(texels - page * site_page_step);
    }
  }
  shadows.sun_x = three_floats(to_sun_view.linear().row(0));
  shadows.sun_y = three_floats(to_sun_view.linear().row(1));
  const Mat3 steps = to_sun_view.linear().inverse();
  shadows.sun_steps = {three_floats(steps.col(0)), three_floats(steps.col(1)),
                       three_floats(steps.col(2))};
}

template <class Visit>
void for_each_moving_shadow(const FrameShadows& shadows, const Box3& in_sun_view,
                            const Visit& visit) {
  const auto meets = [&](const Box3& bounds) { return bounds.intersects(in_sun_view); };
  shadows.moving_tree.search(meets, [&](std::size_t i) {
    if (meets(shadows.moving[i].bounds)) visit(shadows.moving[i]);
  });
}

// About how many pixels a length on the ground takes, at a distance and a height from the eye.
double pixels_along(const Frame& frame, double length, double distance, double height) {
  const double graze =
      frame.orthographic ? std::abs(frame.ahead[2]) : (std::abs(height) + 1) / distance;
  const double pixel = frame.pixel_size * (frame.orthographic ? 1 : distance);
  return length / pixel * std::sqrt(std::clamp(graze, 0.02, 1.0));
}

double pixel_at(const Frame& frame, double distance) {
  return frame.pixel_size * (frame.orthographic ? 1 : distance);
}

// The widest of the site's texels that lookups in the box may use.
double site_texel_in(const Frame& frame, const Box3& places) {
  return pixels_per_texel *
         pixel_at(frame, places.min().cwiseAbs().cwiseMax(places.max().cwiseAbs()).norm());
}

void find_sun_shadows(const Frame& frame, const TilePlaces& tile, TileShadows& found) {
  const Box3& places = tile.box();
  const FrameShadows& shadows = *frame.shadows;
  const Box3 box = tile.turned_by(shadows.site->to_sun_view().linear());
  for_each_moving_shadow(shadows, box, [&](const MovingShadow& one) {
    const Vec3 corner(one.corner[0], one.corner[1], 0);
    const Vec3 scale(1 / one.texel, 1 / one.texel, 1);
    const Vec3 filter_reach(1.5, 1.5, 0);
    const Box3 on_page((box.min() - corner).cwiseProduct(scale) - filter_reach,
                       (box.max() - corner).cwiseProduct(scale) + filter_reach);
    const Sunlight light = one.page.light_in(on_page, 4 * one.texel);
    if (light == Sunlight::all_lit) return;
    found.moving.push_back(&one);
    found.under_moving |=
        light == Sunlight::all_dark && one.strength == 1 && one.bounds.contains(box);
  });
  if (found.under_moving) return found.moving.clear();
  // A lookup ignores what is barely above a point, so a pavement that is in the map is still lit.
  Box3 raised = box.translated(shadows.eye_in_sun_view);
  raised.min().z() += 0.005 + 2.2 * pixel_at(frame, places.exteriorDistance(Vec3(Vec3::Zero())));
  raised.max().z() = std::max(raised.max().z(), raised.min().z());
  found.site = shadows.site->sunlight_in(raised, site_texel_in(frame, places));
}

void find_contacts(const Frame& frame, const TilePlaces& tile, TileShadows& found) {
  // A contact fades away as its reach shrinks from twice this many pixels to this many.
  constexpr double fewest_pixels = 2;
  constexpr double smooth_pixels = 30;
  const FrameShadows& shadows = *frame.shadows;
  const Box3& places = tile.box();
  const auto take = [&](const Contact& contact, bool moves) {
    const Vec3 centre = contact.centre - shadows.eye;
    const Mat3 axes = contact.axes.cast<double>();
    if (!contact.own_bounds().translated(axes * centre).intersects(tile.turned_by(axes))) return;
    const double per_metre = pixels_along(frame, 1, centre.norm(), centre.z());
    // A vehicle's is wider than its reach, and must not lift off the road in the distance.
    const double shown =
        std::min(per_metre * (contact.reach + 4 * contact.half_width) / fewest_pixels - 1, 1.0);
    if (shown <= 0) return;
    found.contacts.push_back(
        {&contact, three_floats(centre), contact.strength * static_cast<float>(shown), moves});
    found.sharp_contacts |= per_metre * contact.reach < smooth_pixels;
  };
  const Box3 in_world = places.translated(shadows.eye);
  shadows.moving_contacts.near(in_world, [&](const Contact& contact) { take(contact, true); });
  const double nearest = places.exteriorDistance(Vec3(Vec3::Zero()));
  const double height = std::max(-places.min().z(), places.max().z());
  if (pixels_along(frame, longest_contact_reach, std::max(nearest - 4, 0.1), height + 2) >
      fewest_pixels)
    shadows.site->contacts().near(in_world, [&](const Contact& contact) { take(contact, false); });
}

}  // namespace

FrameShadows shadows_in_view(const SiteShadows& site, std::span<const Placed> moving,
                             const Projector& projector, double coarsening) {
  FrameShadows shadows{.site = &site, .eye = projector.eye};
  place_eye(shadows);
  std::vector<Contact> contacts;
  while (!moving.empty()) {
    const auto parts = first_group(moving);
    moving = moving.subspan(parts.size());
    // The rest is debris, which is too small to cast.
    if (parts.front().vehicle < 0 && !parts.front().of_site) continue;
    if (site.sun_shines()) add_moving_shadow(shadows, parts, projector, coarsening);
    add_moving_contacts(parts, site.site(), projector, contacts);
  }
  shadows.moving_tree =
      BoundsTree(shadows.moving.size(), 4, [&](std::size_t i) { return shadows.moving[i].bounds; });
  shadows.moving_contacts = Contacts(std::move(contacts));
  return shadows;
}

TileShadows shadows_within(const Frame& frame, const PlaceBox& box, const Footprint* footprint) {
  TileShadows found;
  found.box = with_margin(box);
  found.pages = &PagesInUse::of_this_thread();
  const TilePlaces places(box, footprint);
  if (places.box().isEmpty()) return found;
  if (frame.shadows->site->sun_shines()) find_sun_shadows(frame, places, found);
  find_contacts(frame, places, found);
  return found;
}

bool moving_shadows_reach(const Frame& frame, const PlaceBox& box) {
  const FrameShadows& shadows = *frame.shadows;
  const Box3 places = box_from_eye(box);
  if (places.isEmpty()) return false;
  bool reached = false;
  for_each_moving_shadow(shadows, turned(places, shadows.site->to_sun_view().linear()),
                         [&](const MovingShadow& /*shadow*/) { reached = true; });
  shadows.moving_contacts.near(places.translated(shadows.eye),
                               [&](const Contact& /*contact*/) { reached = true; });
  return reached;
}

}  // namespace crashreel::raster
