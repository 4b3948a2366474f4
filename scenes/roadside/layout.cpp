#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <memory>
#include <utility>

#include "crashreel/scenes/roads/road_model.hpp"
#include "crashreel/scenes/roadside/builders.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/markings.hpp"
#include "crashreel/scenes/roadside/models.hpp"
#include "crashreel/scenes/roadside/moving_objects.hpp"
#include "crashreel/scenes/roadside/props.hpp"
#include "crashreel/scenes/roadside/signals.hpp"
#include "crashreel/scenes/roadside/street_lamps.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {
namespace {

// Gives "tree", then "tree 2", to whatever has no name.
class Namer {
 public:
  std::string operator()(const std::string& given, std::string_view kind) {
    const int number = ++counts_[kind];
    if (!given.empty()) return given;
    return number == 1 ? std::string(kind) : fmt::format("{} {}", kind, number);
  }

 private:
  std::map<std::string_view, int> counts_;
};

Polyline build_polyline(const Ground& ground, const PolylineSpec& spec) {
  if (spec.points.size() < 2) {
    throw Error(spec.source, "the polyline has fewer than two points",
                "Give at least two, such as [[0, 0], [5, 0, 2]].");
  }
  for (const SitePoint& point : spec.points) check_point(point, spec.source);
  const auto in_space = [&](const SitePoint& point) {
    return at_height(point.place, point.z ? *point.z : ground.height(point.place));
  };
  Polyline line{{in_space(spec.points.front())}, spec.color};
  for (std::size_t i = 1; i < spec.points.size() + (spec.closed ? 1 : 0); ++i) {
    const SitePoint& from = spec.points[i - 1];
    const SitePoint& to = spec.points[i % spec.points.size()];
    if (from.z || to.z) {
      line.points.push_back(in_space(to));
    } else if (from.place != to.place) {
      const std::vector<Vec3> leg = ground.drape(std::array{from.place, to.place});
      line.points.insert(line.points.end(), leg.begin() + 1, leg.end());
    }
  }
  return line;
}

void add_polyline(Site& site, const PolylineSpec& spec) {
  auto& lines = spec.appears ? site.late_paint.emplace_back(LatePaint{*spec.appears}).polylines
                             : site.polylines;
  lines.push_back(build_polyline(site.ground, spec));
}

// A line with no heights lies on the ground. Heights are absolute, unless `at` has one to add.
void add_drawing(Site& site, const ModelSpec& model) {
  const Transform to_world =
      placement(at_height(model.at.place, model.at.z.value_or(0)), attitude(0, 0, model.heading));
  for (const auto& seam : model.mesh->seams) {
    const bool flat = std::ranges::all_of(seam, [](const Vec3& point) { return point.z() == 0; });
    PolylineSpec line{.color = model.color, .appears = model.appears, .source = model.source};
    for (const Vec3& point : seam) {
      const Vec3 moved = to_world * (point * model.scale);
      line.points.push_back({in_plan(moved), moved.z()});
      if (flat && !model.at.z) line.points.back().z.reset();
    }
    if (seam.size() > 1) add_polyline(site, line);
  }
}

Box3 world_bounds(const SiteObject& object) {
  Box3 bounds;
  for (const Placed& part : object.parts) {
    for (const Vec3& point : part.mesh->points) bounds.extend(part.to_world * point);
  }
  return bounds;
}

void hide_until(SiteObject& object, const TimeSpec& appears) {
  object.state = {appears, [parts = std::exchange(object.parts, {})](double since) {
                    return since >= 0 ? parts : std::vector<Placed>{};
                  }};
}

}  // namespace

Notes paint_site(Site& site, const SiteLayout& layout) {
  Notes notes;
  site.traffic = layout.traffic;
  const auto add = [&](std::vector<Decal> decals, const std::optional<TimeSpec>& appears) {
    if (appears) {
      site.late_paint.push_back({*appears, std::move(decals)});
    } else {
      std::ranges::move(decals, std::back_inserter(site.decals));
    }
  };
  for (const AreaSpec& area : layout.areas) {
    add({{checked_outline(area.outline, area.holes, area.source), area.color, Layer::area, 1,
          area.surface}},
        area.appears);
  }
  for (const RoadSpec& road : layout.roads) {
    if (road.appears) add(pavement_of({&road, 1}, layout.traffic, notes).decals, road.appears);
  }
  site.roads = build_roads(layout, notes);
  site.road_bounds = site.roads->network_bounds();
  add(site.roads->decals(), {});
  for (const MarkingSpec& marking : layout.markings) {
    add(marking_decals(marking, layout.traffic), marking.appears);
  }
  for (const SignalSpec& signal : layout.signals) add(stop_line_decals(signal), signal.appears);
  Namer name;
  for (const ZoneSpec& zone : layout.zones) {
    site.zones.push_back(
        {name(zone.name, "zone"), checked_outline(zone.outline, zone.holes, zone.source)});
  }
  return notes;
}

void place_objects(Site& site, const SiteLayout& layout) {
  Namer name;
  const auto add = [&](SiteObject object, const auto& spec, std::string_view kind) {
    object.name = name(object.name, kind);
    object.bounds.extend(world_bounds(object));
    if (spec.appears) hide_until(object, *spec.appears);
    site.objects.push_back(std::move(object));
  };
  const Ground& ground = site.ground;
  WindowBuilder windows;
  for (const SolidSpec& solid : layout.solids) {
    add(build_solid(ground, solid, windows), solid, "solid");
  }
  for (const BarrierSpec& barrier : layout.barriers) {
    const auto build = [&](const BarrierSpec& spec) {
      return build_barrier(ground, spec, layout.roads);
    };
    add(with_deflection(ground, barrier, build), barrier, "barrier");
  }
  for (const RampSpec& ramp : layout.ramps) add(build_ramp(ground, ramp), ramp, "ramp");
  PropBuilder props(layout.traffic);
  for (const PropSpec& row : layout.props) {
    for (const PropSpec& prop : props_in_row(row)) {
      add(props.build(ground, prop), prop, prop_kind_names[static_cast<std::size_t>(prop.kind)]);
      if (prop.tape) follow_tape(site.objects.back(), *prop.tape);
    }
  }
  StreetLamps lamps = build_street_lamps(site, layout.lamps);
  site.lamps = std::move(lamps.lit);
  for (SiteObject& post : lamps.posts) add(std::move(post), PropSpec{}, "lamp post");
  SignalBuilder signals;
  for (const SignalSpec& spec : layout.signals) {
    BuiltSignal built = signals.build(ground, spec, layout.traffic);
    add(std::move(built.object), spec, "signal");
    built.signal.name = site.objects.back().name;
    site.signals.push_back(std::move(built.signal));
  }
  for (const ModelSpec& model : layout.models) {
    check_model(model);
    if (model.pieces.empty() && model.mesh->triangles.empty()) {
      add_drawing(site, model);
    } else {
      add(build_model(ground, model), model, "model");
    }
  }
  for (const PolylineSpec& line : layout.polylines) add_polyline(site, line);
  if (!site.roads || !site.roads->has_bridges()) return;
  Bridges bridges = bridges_of(*site.roads, ground);
  for (SiteObject& deck : bridges.decks) add(std::move(deck), SolidSpec{}, "bridge deck");
  for (const SolidSpec& pier : bridges.piers) add(build_solid(ground, pier, windows), pier, "pier");
  for (const BarrierSpec& parapet : bridges.parapets) {
    add(build_barrier(ground, parapet, {}), parapet, "parapet");
  }
  site.ground.set_decks(std::make_shared<RoadSurface>(std::move(bridges.cells)));
}

}  // namespace crashreel
