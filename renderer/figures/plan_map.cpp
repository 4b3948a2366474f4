#include "crashreel/renderer/figures/plan_map.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "crashreel/renderer/clouds/scan_from_above.hpp"
#include "crashreel/renderer/drawing/blend_pixels.hpp"
#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/plan_labels.hpp"

namespace crashreel {
namespace {

const Stroke contour_pen{rgb(0xc4b49c), 0.3};
const Stroke major_contour_pen{rgb(0xa08c6e), 0.5};
const Stroke zone_pen{rgb(0x2f7d5b), 0.6, {5, 1.8, 1.2, 1.8}};
const Stroke sight_pen{rgb(0x8a2bb8), 0.8, {0.2, 1.8}};
constexpr Color tyre_mark_ink = rgb(0x3a3a3a);
constexpr double contact_reach = 2.8;
constexpr Color contact_ink = rgb(0xc8102e);

/// Vehicles are the darkest and most coloured things, and the site recedes, also in greyscale.
Shape paint_for(const Scene& scene, const PlanItem& item) {
  const auto tint = [&](float strength) { return mix(white, item.color, strength); };
  const auto ink = [&] { return vehicle_pen(scene, item.vehicle).color; };
  const Stroke edge{rgb(0x4a4f55), 0.5};
  if (item.foliage) {
    return {.fill = rgb(0xa9c794),
            .stroke = {{rgb(0x3f6b32), 0.4}},
            .opacity = item.layer == PlanLayer::canopy ? 0.45F : 1};
  }
  switch (item.layer) {
    case PlanLayer::area:
      if (item.on_road) return {.fill = tint(0.5F), .stroke = {{tint(0.9F), 0.3}}};
      return {.fill = tint(0.22F)};
    case PlanLayer::road:
      return {.fill = tint(0.17F)};
    case PlanLayer::contour:
      return {.stroke = contour_pen};
    case PlanLayer::major_contour:
      return {.stroke = major_contour_pen};
    case PlanLayer::marking:
      return {.fill = item.color * 0.62F, .stroke = {{item.color * 0.62F, 0.15}}};
    case PlanLayer::swept:
      return {.fill = mix(white, ink(), 0.35F), .stroke = {{ink(), 0.8}}, .opacity = 0.6F};
    case PlanLayer::dimension:
    case PlanLayer::leader:
      return {.stroke = {{text_ink, 0.45}}};
    case PlanLayer::tyre_mark:
      return {.fill = tyre_mark_ink, .opacity = 0.8F * item.strength};
    case PlanLayer::ramp:
    case PlanLayer::solid:
      return {.fill = tint(0.45F), .stroke = edge};
    case PlanLayer::canopy:
      return {.stroke = {{rgb(0x7c858d), 0.35}}};
    case PlanLayer::barrier:
    case PlanLayer::prop:
      return {.fill = rgb(0x8d9399), .stroke = edge};
    case PlanLayer::line:
      return {.stroke = {{item.color, 0.5}}};
    case PlanLayer::zone:
      return {.stroke = zone_pen};
    case PlanLayer::wheel_path:
      return {.stroke = {{mix(white, ink(), 0.7F), 0.25}}};
    case PlanLayer::vehicle:
      if (scene.vehicles[item.vehicle].ghost) return {.stroke = {{ink(), 0.8, {2, 1.4}}}};
      return {.fill = tint(item.strength == 1 ? 0.45F : 0.06F + 0.2F * item.strength),
              .stroke = {{ink(), 0.7}},
              .opacity = 0.9F};
    case PlanLayer::wheel:
      return {.fill = text_ink, .opacity = 0.4F + 0.35F * item.strength};
    case PlanLayer::heading:
      return {.fill = ink()};
    case PlanLayer::cg_path:
      return {.stroke = vehicle_pen(scene, item.vehicle)};
    case PlanLayer::sight_line:
      return {.stroke = sight_pen};
    case PlanLayer::contact:
      return {.stroke = {{contact_ink, 1.2}}};
    case PlanLayer::event:
      break;
  }
  return {.fill = white, .stroke = {{text_ink, 0.7}}};
}

/// How much labels mind covering it, from 0 to 1.
float importance_of(PlanLayer layer) {
  if (layer >= PlanLayer::vehicle) return 1;
  if (layer >= PlanLayer::barrier || layer == PlanLayer::tyre_mark) return 0.35F;
  if (layer == PlanLayer::swept) return 0.12F;
  return layer == PlanLayer::marking ? 0.02F : 0;
}

/// Leaves out points that are too close to tell apart.
std::vector<Path> thinned(std::vector<Path> paths) {
  for (Path& path : paths) {
    if (path.closed || path.points.size() < 3) continue;
    const auto close = [](const Vec2& a, const Vec2& b) { return (a - b).squaredNorm() < 0.1; };
    path.points.erase(std::unique(path.points.begin(), path.points.end() - 1, close),
                      path.points.end() - 1);
  }
  return paths;
}

/// The aerial photograph with the scans over it, turned to the page. The ground is lightened so
/// that lines read over it, and what stands on it much less so, since that may hide a view.
Bitmap background_bitmap(const Site& site, const Eigen::Affine2d& to_page, const Box2& area) {
  const double zoom = std::min(site.clouds.empty() ? 2.5 : 4, 2500 / area.sizes().maxCoeff());
  const Eigen::Vector2i pixels = (area.sizes() * zoom).array().ceil().cast<int>();
  const Size size{pixels.x(), pixels.y()};
  const Eigen::Affine2d to_site =
      to_page.inverse() * Eigen::Scaling(area.sizes().cwiseQuotient(pixels.cast<double>()).eval());
  const auto aerial_at = [&](const Vec2& place) -> Pixel {
    if (!site.aerial) return 0xffffffffU;
    const Image& photo = site.aerial->image;
    const Vec2 at = site.aerial->to_pixels * place;
    if (!(at.minCoeff() >= 0 && at.x() < photo.size.width && at.y() < photo.size.height))
      return 0xffffffffU;
    const Pixel seen = photo.row(static_cast<int>(at.y()))[static_cast<int>(at.x())];
    return seen >> 24U == 255 ? seen : 0xffffffffU;
  };
  const auto over = [](Pixel premultiplied, Pixel under) {
    return premultiplied + blend_pixels(0, under, 256 - (premultiplied >> 24U) * 256 / 255);
  };
  const clouds::PlanImages scans = site.clouds.empty()
                                       ? clouds::PlanImages{Image(size), Image(size)}
                                       : clouds::scan_from_above(site, to_site, size);
  const auto image = std::make_shared<Image>(size);
  tbb::parallel_for(0, size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Pixel ground =
          over(scans.ground.row(y)[x], aerial_at(to_site * Vec2(x + 0.5, y + 0.5)));
      const Pixel pale = 0xff808080U + ((ground >> 1U) & 0x7f7f7fU);
      const Pixel standing = blend_pixels(0, scans.standing.row(y)[x], 208);
      image->canvas().row(y)[x] = over(standing, pale) | 0xff000000U;
    }
  });
  return {image, area};
}

/// One label for each level, tried outward from the middle of its line.
void label_contours(Labeller& labeller, const std::map<double, std::vector<Path>>& levels,
                    double unit) {
  for (const auto& [height, paths] : levels) {
    const auto length = [](const Path& path) { return bounds_of({path}).diagonal().norm(); };
    const Path& longest = *std::ranges::max_element(paths, {}, length);
    if (length(longest) < 25) continue;  // Its label would hide it, and seem to be another's.
    const std::vector<Vec2>& points = longest.points;
    Text text = fine_text(fmt::format("{:.6g}", height / unit), Vec2::Zero(), Align::centre);
    text.size = 5.5;
    text.color = major_contour_pen.color * 0.75F;
    for (const double share : {0.85, 0.15, 0.7, 0.3, 0.5, 0.95, 0.05}) {
      const double along = share * static_cast<double>(points.size() - 1);
      const auto i = static_cast<std::size_t>(along);
      const Vec2 step = points[std::min(i + 1, points.size() - 1)] - points[i];
      text.at = points[i] + step * (along - std::floor(along)) + Vec2(0, 2);
      if (labeller.add_in_place(text, true)) break;
    }
  }
}

}  // namespace

Drawing plan_map(FigureContext& context, PlanContent plan, const PlanFrame& frame,
                 double points_per_metre) {
  const Eigen::Affine2d to_page = frame.to_page(points_per_metre);
  const Box2 window = frame.site_window();
  Drawing map{.size = frame.window.sizes() * points_per_metre};
  const Box2 area(Vec2::Zero(), map.size);
  const Site& site = *context.scene.site;
  const bool has_background = site.aerial || !site.clouds.empty();
  if (has_background) map.marks.emplace_back(background_bitmap(site, to_page, area));

  // The mark of a lesser event would be a puzzle without its label, so it is drawn with that.
  std::erase_if(plan.items, [](const PlanItem& item) {
    return item.layer == PlanLayer::event && item.strength < 1;
  });
  Labeller labeller(padded(area, -1));
  std::map<double, std::vector<Path>> levels;
  // Each outline keeps its wheels and heading with it, and later outlines lie over earlier ones.
  std::ranges::stable_sort(plan.items, {}, [](const PlanItem& item) {
    if (item.on_road) return std::pair(PlanLayer::road, 1.0F);
    const bool outlined = item.layer >= PlanLayer::vehicle && item.layer <= PlanLayer::heading;
    return outlined ? std::pair(PlanLayer::vehicle, item.strength) : std::pair(item.layer, 0.0F);
  });
  for (PlanItem& item : plan.items) {
    if (!window.intersects(bounds_of(item.paths))) continue;
    std::vector<Path> paths = thinned(transformed(std::move(item.paths), to_page));
    const Box2 bounds = bounds_of(paths);
    const bool speck =
        item.layer == PlanLayer::vehicle && bounds.diagonal().norm() < 2 * event_radius;
    if (speck || item.layer == PlanLayer::event)
      paths = {circle_path(bounds.center(), event_radius)};
    if (item.layer == PlanLayer::contact) {
      paths.clear();
      for (const Vec2& arm :
           {Vec2(contact_reach, contact_reach), Vec2(contact_reach, -contact_reach)}) {
        paths.push_back(line_path(bounds.center() - arm, bounds.center() + arm));
      }
    }
    Shape shape = paint_for(context.scene, item);
    shape.paths = shape.fill ? rings_within(paths, area) : lines_within(paths, area);
    if (has_background && item.layer <= PlanLayer::road) shape.opacity = 0.4F;
    if (item.layer == PlanLayer::major_contour || item.layer == PlanLayer::contour) {
      levels[item.height].insert(levels[item.height].end(), shape.paths.begin(), shape.paths.end());
    }
    if (const float importance = importance_of(item.layer); importance > 0) {
      labeller.avoid({shape.paths, shape.fill, shape.stroke, importance});
    }
    map.marks.emplace_back(std::move(shape));
  }
  label_plan(context, map, labeller, plan, to_page);
  std::erase_if(levels, [](const auto& level) { return level.second.empty(); });
  const long stride = levels.size() > 14 ? 5 : levels.size() > 5 ? 2 : 1;
  std::erase_if(levels, [&](const auto& level) {
    return std::lround(level.first / plan.contour_interval) % stride != 0;
  });
  label_contours(labeller, levels, plan_unit(context));
  labeller.draw_on(map);
  map.marks.emplace_back(stroked({box_path(area)}, frame_pen));
  return map;
}

std::vector<KeyEntry> plan_key(const FigureContext& context, const PlanContent& plan) {
  const auto shows = [&](PlanLayer layer) {
    return std::ranges::find(plan.items, layer, &PlanItem::layer) != plan.items.end();
  };
  std::vector<KeyEntry> key = vehicle_key(context.scene);
  if (context.scene.vehicles.size() == 1)
    key.front().words += spelled(", centre of gravity", context.display);
  if (shows(PlanLayer::swept))
    key.push_back({"swept path of the body", {mix(white, muted_ink, 0.3F), 5}});
  if (shows(PlanLayer::wheel_path)) key.push_back({"wheel paths", {muted_ink, 0.25}});
  if (shows(PlanLayer::tyre_mark))
    key.push_back({spelled("tyre marks (inferred)", context.display),
                   {mix(tyre_mark_ink, white, 0.4F), 1.8}});
  if (shows(PlanLayer::sight_line)) key.push_back({"line of sight", sight_pen});
  if (shows(PlanLayer::zone)) key.push_back({"zone", zone_pen});
  if (shows(PlanLayer::contour) || shows(PlanLayer::major_contour)) {
    key.push_back(
        {fmt::format("contours every {:.4g} {}", plan.contour_interval / plan_unit(context),
                     length_unit(context.display).name),
         major_contour_pen});
  }
  return key;
}

}  // namespace crashreel
