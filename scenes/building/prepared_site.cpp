#include <memory>
#include <utility>

#include "crashreel/scenes/building/grounding.hpp"
#include "crashreel/scenes/roads/road_model.hpp"
#include "crashreel/scenes/terrain/aerial_extent.hpp"
#include "crashreel/scenes/terrain/unsurveyed.hpp"

namespace crashreel {
namespace {

/// Level ground is laid around what stands or is draped on it, which may be far from the origin.
Box2 area_of(const SiteLayout& layout, const Site& site) {
  Box2 reach = site.aerial ? extent_of(*site.aerial) : Box2();
  reach.extend(Box2(in_plan(site.road_bounds.min()), in_plan(site.road_bounds.max())));
  const auto add = [&](const auto& specs, auto line) {
    for (const auto& spec : specs) {
      for (const auto& point : spec.*line) reach.extend(SitePoint{point}.place);
    }
  };
  add(layout.roads, &RoadSpec::path);
  add(layout.markings, &MarkingSpec::path);
  add(layout.areas, &AreaSpec::outline);
  add(layout.solids, &SolidSpec::outline);
  add(layout.barriers, &BarrierSpec::path);
  add(layout.ramps, &RampSpec::path);
  add(layout.polylines, &PolylineSpec::points);
  for (const PropSpec& prop : layout.props) {
    if (prop.along.empty()) reach.extend(prop.at.place);
  }
  add(layout.props, &PropSpec::along);
  for (const LampSpec& lamp : layout.lamps) {
    if (lamp.along.empty()) reach.extend(lamp.at.place);
  }
  add(layout.lamps, &LampSpec::along);
  for (const SignalSpec& signal : layout.signals) reach.extend(signal.at.place);
  for (const ModelSpec& model : layout.models) {
    if (!model.pieces.empty()) reach.extend(model.at.place);
    if (!model.mesh) continue;
    reach.extend(model.at.place + Eigen::Rotation2Dd(model.heading) *
                                      in_plan(model.mesh->bounds.center()) * model.scale);
  }
  return reach.isEmpty() ? Box2(Vec2::Zero()) : reach;
}

}  // namespace

PreparedSite prepare_site(SiteSpec spec) {
  auto site = std::make_shared<Site>();
  site->ground_color = spec.ground_color;
  site->ground_surface = spec.ground_surface;
  site->aerial = spec.aerial;
  site->clouds = spec.layout.clouds;
  site->ground_filtered = spec.ground_filtered;
  site->ground_shown = spec.ground_shown;
  site->light = spec.light;
  PreparedSite prepared{.site = site, .notes = paint_site(*site, spec.layout)};
  if (spec.terrain) {
    const Ground terrain(std::move(*spec.terrain));
    if (terrain.merged()) {
      prepared.notes.push_back(located(
          terrain.surface().source,
          "the terrain's faces overlap or meet in steps, so the ground is the top of them"));
    }
    if (const auto mismatch = terrain_mismatch(*site->roads, terrain)) {
      prepared.notes.push_back(located(terrain.surface().source, *mismatch));
    }
    site->pad = wash_beyond_survey(terrain, spec.ground_color);
    site->ground = ground_with_roads(*site->roads, &terrain, {});
  } else {
    site->ground = ground_with_roads(*site->roads, nullptr, area_of(spec.layout, *site));
    // A network's own heights are never replaced by ground that is inferred from the tapes.
    if (!site->roads->with_heights) {
      prepared.ungrounded =
          std::make_shared<PreparedSite::Ungrounded>(PreparedSite::Ungrounded{*site, spec.layout});
    }
    site->ground_from_roads = !site->ground.bounds().isEmpty();
  }
  place_objects(*site, spec.layout);
  prepared.labels = std::move(spec.layout.labels);
  return prepared;
}

}  // namespace crashreel
