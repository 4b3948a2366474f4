#include "crashreel/renderer/figures/tags.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/figures/in_view.hpp"
#include "crashreel/renderer/figures/typography.hpp"

namespace crashreel {
namespace {

struct Tag {
  std::size_t vehicle = 0;
  Vec2 foot = Vec2::Zero();
  Vec2 centre = Vec2::Zero();
};

/// It slides up over what is taken, or down if the frame ends there, and so seldom jumps in a
/// movie.
Vec2 free_centre(const Vec2& foot, const std::vector<Vec2>& taken, const Box2& area,
                 double radius) {
  const double apart = 2.15 * radius;
  const Box2 room = padded(area, -1.2 * radius);
  const auto slid = [&](double way) {
    Vec2 centre(std::max(room.min().x(), std::min(foot.x(), room.max().x())),
                foot.y() + way * 2.4 * radius);
    for (std::size_t round = 0; round < taken.size(); ++round) {
      for (const Vec2& other : taken) {
        if ((other - centre).norm() > 0.999 * apart) continue;
        const double aside = other.x() - centre.x();
        centre.y() = other.y() + way * std::sqrt(apart * apart - aside * aside);
      }
    }
    return centre;
  };
  const Vec2 above = slid(-1);
  return above.y() >= room.min().y() ? above : slid(1);
}

}  // namespace

std::string letter_of(std::size_t vehicle) { return {static_cast<char>('A' + vehicle)}; }

void add_tag(Drawing& drawing, const Scene& scene, std::size_t vehicle, Style style,
             const Vec2& centre, double radius) {
  const Vehicle& tagged = scene.vehicles[vehicle];
  const Color paint = style == Style::shaded || tagged.color_given ? tagged.color : white;
  const Color fill = tagged.ghost ? mix(paint, white, 0.55F) : paint;
  drawing.marks.emplace_back(
      Shape{{circle_path(centre, radius)}, fill, Stroke{text_ink, radius / 10}});
  const double size = 1.4 * radius;
  drawing.marks.emplace_back(Text{letter_of(vehicle), centre + Vec2(0, cap_height * size / 2), size,
                                  luma_of(fill) > 0.5F ? black : white, Align::centre, true});
}

std::vector<Box2> add_tags_in_view(Drawing& drawing, const Box2& area, const Scene& scene,
                                   double time, const View& view, Style style, double radius) {
  const Projection projection(view);
  const ViewSight sight(scene, time, view, style);
  const auto is_seen = [&](const Vec3& point) { return sight.shows(point); };
  std::vector<Tag> tags;
  std::vector<Vec2> taken;
  for (std::size_t vehicle = 0; vehicle < scene.vehicles.size(); ++vehicle) {
    if (!scene.vehicles[vehicle].motion.at(time)) continue;
    const auto tops = sight.tops_of(vehicle);
    const auto* top = std::ranges::find_if(tops, is_seen);
    if (top == tops.end()) continue;
    const Vec2 place = projection.to_picture(projection.to_camera(*top));
    taken.emplace_back(area.min() + place * area.sizes().x() / view.size.width);
    tags.push_back({vehicle, taken.back()});
  }
  Shape stalks = stroked({}, {text_ink, radius / 10});
  for (Tag& tag : tags) {
    tag.centre = taken.emplace_back(free_centre(tag.foot, taken, area, radius));
    stalks.paths.push_back(line_path(tag.foot, tag.centre));
  }
  drawing.marks.emplace_back(std::move(stalks));
  std::vector<Box2> boxes;
  for (const Tag& tag : tags) {
    add_tag(drawing, scene, tag.vehicle, style, tag.centre, radius);
    boxes.push_back(padded(Box2(tag.centre), radius));
  }
  return boxes;
}

}  // namespace crashreel
