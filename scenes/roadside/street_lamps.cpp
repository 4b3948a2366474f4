#include "crashreel/scenes/roadside/street_lamps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <tuple>

#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/roads/pavement.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/props.hpp"

namespace crashreel {
namespace {

constexpr double usual_lamp_height = 8;
constexpr std::size_t most_lamps = 100'000;
constexpr Color usual_lamp_color = rgb(0xffd8a4);
constexpr Material lamp_steel{rgb(0x8d9296)};
constexpr Material lantern_shell{rgb(0x5b6166), Finish::paint};
constexpr double lamp_post_radius = 0.1;

// A row is spaced as a row of props is, and its beams face to the left of its path.
std::vector<LampSpec> lamps_in_row(LampSpec row) {
  if (row.along.empty()) return {row};
  const PropSpec props{.name = row.name,
                       .heading = row.heading + pi / 2,
                       .along = std::exchange(row.along, {}),
                       .every = row.every,
                       .source = row.source};
  std::vector<LampSpec> lamps;
  for (const PropSpec& place : props_in_row(props)) {
    LampSpec& lamp = lamps.emplace_back(row);
    lamp.name = place.name;
    lamp.at = place.at;
    lamp.heading = place.heading;
  }
  return lamps;
}

// Finds where a post can stand without being in the road.
class Verges {
 public:
  explicit Verges(const Site& site) {
    std::vector<Box3> boxes;
    for (const Decal& decal : site.decals) {
      if (decal.layer != Layer::road && decal.layer != Layer::shoulder) continue;
      paved_.push_back(&decal);
      boxes.push_back(box_at_zero(decal.polygon.outline));
    }
    tree_ = BoxTree(boxes);
  }

  /// The step from a light to its post, or none if the verge is too far for an arm.
  [[nodiscard]] std::optional<Vec2> step_from(const Vec2& light) const {
    if (!is_roadway(light)) return Vec2::Zero();
    constexpr int bearings = 24;
    for (int ring = 1; ring <= 12; ++ring) {
      Vec2 sum = Vec2::Zero();
      for (int i = 0; i < bearings; ++i) {
        const Vec2 way = Eigen::Rotation2Dd(2 * pi * i / bearings) * Vec2::UnitX();
        if (sum.dot(way) >= 0 && !is_roadway(light + 0.5 * ring * way)) sum += way;
      }
      if (!sum.isZero()) return sum.normalized() * (0.5 * ring + 0.5);
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_roadway(const Vec2& place) const {
    const Decal* top = nullptr;
    for (const std::uint32_t i : tree_.meeting(Box3(at_height(place, 0)))) {
      const Decal& decal = *paved_[i];
      if ((top == nullptr || decal.layer >= top->layer) && contains(decal.polygon, place))
        top = &decal;
    }
    return top != nullptr && top->color != paving_color(Paving::sidewalk);
  }

  std::vector<const Decal*> paved_;
  BoxTree tree_;
};

// A tube through points in the plane y = 0. Each is x, z and a radius.
void add_lamp_tube(Mesh& mesh, const std::vector<Vec3>& path, int sides, const Material& material) {
  const auto place = [&](std::size_t i, const Vec2& point) {
    const Vec2 run =
        in_plan(path[std::min(i + 1, path.size() - 1)] - path[i == 0 ? 0 : i - 1]).normalized();
    const Vec2 out = point * path[i].z();
    return Vec3(path[i].x() + run.y() * out.x(), out.y(), path[i].y() - run.x() * out.x());
  };
  add_tube(mesh, circle_section(Vec2::Zero(), 1, sides), path.size(), place, material);
}

// The light is at the origin, and the post stands `arm` behind it and `height` below it.
MeshPtr lamp_post_mesh(double height, double arm) {
  std::vector<Vec3> path{{-arm, -height - 0.2, lamp_post_radius}};
  if (arm == 0) {
    path.emplace_back(0, -0.2, 0.045);
  } else {
    const double bend = std::min({arm - 0.3, 1.2, height / 2});
    for (int step = 0; step <= 5; ++step) {
      const double angle = pi / 2 * step / 5;
      path.emplace_back(-arm + bend * (1 - std::cos(angle)), 0.1 - bend * (1 - std::sin(angle)),
                        0.055 - 0.004 * step);
    }
    path.emplace_back(-0.2, 0.1, 0.035);
  }
  Mesh mesh;
  Mesh distant;
  add_lamp_tube(mesh, path, 10, lamp_steel);
  add_lamp_tube(distant, path, 4, lamp_steel);
  mesh.coarser = std::make_shared<Mesh>(finish_mesh(std::move(distant), radians(100)));
  mesh.coarser_error = 0.03;
  return std::make_shared<Mesh>(finish_mesh(std::move(mesh), radians(50)));
}

// A flat head for an arm, or a bowl with a cap for the top of a post.
MeshPtr lantern_mesh(bool on_arm, const Material& lens) {
  const Vec2 size = on_arm ? Vec2(0.38, 0.17) : Vec2(0.27, 0.27);
  Mesh mesh;
  const auto add = [&](const Ring& profile, const Material& material) {
    const auto place = [&](std::size_t i, const Vec2& point) {
      return at_height(point.cwiseProduct(size) * profile[i].x(), profile[i].y());
    };
    add_tube(mesh, circle_section(Vec2::Zero(), 1, 10), profile.size(), place, material);
  };
  add({{0.35, on_arm ? -0.05 : -0.2}, {0.7, on_arm ? -0.02 : -0.08}, {0.8, 0.05}}, lens);
  add({{1, 0.04}, {0.85, 0.13}, {0.3, 0.18}}, lantern_shell);
  return std::make_shared<Mesh>(finish_mesh(std::move(mesh), radians(50)));
}

// Builds posts, so that like ones share their meshes.
class LampPostBuilder {
 public:
  explicit LampPostBuilder(const Site& site) : site_(site) {}

  std::optional<SiteObject> build(const LampSpec& spec, const Lamp& lamp, bool lit) {
    const Vec3 light = lamp.to_world.translation();
    const std::optional<Vec2> found = verges_.of(site_).step_from(in_plan(light));
    if (!found && !spec.post) return {};
    const Vec2 step = found.value_or(Vec2::Zero());
    const Vec2 foot = in_plan(light) + step;
    const double height = std::ceil((light.z() - site_.ground.height(foot)) * 10) / 10;
    if (height < 0.5 || height > 200) return {};
    const double arm = std::round(step.norm() * 2) / 2;
    MeshPtr& post = posts_[{height, arm}];
    if (!post) post = lamp_post_mesh(height, arm);
    const Material lens = lit ? Material{mix(lamp.color, white, 0.6F), Finish::lamp}
                              : Material{rgb(0xb8bcbe), Finish::paint};
    MeshPtr& lantern = lanterns_[{arm > 0, lens.color.red, lens.color.green, lens.color.blue}];
    if (!lantern) lantern = lantern_mesh(arm > 0, lens);
    const Transform to_world = placement(light, attitude(0, 0, std::atan2(-step.y(), -step.x())));
    return SiteObject{
        .name = spec.name,
        .kind = ObjectKind::prop,
        .parts = {{post, to_world}, {.mesh = lantern, .to_world = to_world, .overlaid = true}},
        .footprint = {circle_section(foot, lamp_post_radius, 10).points}};
  }

 private:
  const Site& site_;
  Lazy<Verges> verges_;
  std::map<std::pair<double, double>, MeshPtr> posts_;
  std::map<std::tuple<bool, float, float, float>, MeshPtr> lanterns_;
};

Lamp street_lamp_of(const Ground& ground, const LampSpec& spec) {
  check_point(spec.at, spec.source);
  if (spec.at.z && spec.height) {
    throw Error(spec.source, "the lamp has both a z and a `height`",
                "Give its place as [x, y, z], or as [x, y] with a `height` above the ground.");
  }
  const double height = spec.height.value_or(usual_lamp_height);
  check_length(height, 0.05, 200, "height", spec.source);
  const double intensity = spec.intensity.value_or(1);
  if (!(intensity >= 0 && intensity <= 1e9)) {
    throw Error(spec.source, fmt::format("`intensity` is {:g}", intensity),
                "Give from 0 to 1e9 candelas. A street lamp has about 1000.");
  }
  const double z = spec.at.z ? *spec.at.z : ground.height(spec.at.place) + height;
  return {.to_world = placement(at_height(spec.at.place, z), attitude(0, 0, spec.heading)),
          .intensity = intensity,
          .beam = spec.beam || spec.intensity ? spec.beam : street_beam(),
          .color = spec.color.value_or(usual_lamp_color)};
}

}  // namespace

StreetLamps build_street_lamps(const Site& site, std::span<const LampSpec> specs) {
  StreetLamps lamps;
  LampPostBuilder posts(site);
  const bool from_dusk = daylight_of(site.light).lamps_lit;
  std::size_t count = 0;
  for (const LampSpec& row : specs) {
    for (const LampSpec& spec : lamps_in_row(row)) {
      if (++count > most_lamps) {
        throw Error(spec.source, fmt::format("the site has over {} lamps", most_lamps),
                    "Give a longer `every`, or check the deck's units.");
      }
      const Lamp lamp = street_lamp_of(site.ground, spec);
      const bool lit = spec.lit.value_or(from_dusk);
      if (lit) lamps.lit.push_back(lamp);
      if (!spec.post.value_or(!spec.at.z)) continue;
      if (auto post = posts.build(spec, lamp, lit)) lamps.posts.push_back(std::move(*post));
    }
  }
  return lamps;
}

bool is_lamp_post(const SiteObject& object) {
  return object.kind == ObjectKind::prop && object.parts.size() == 2 &&
         std::ranges::count(object.parts.back().mesh->materials, lantern_shell) > 0;
}

}  // namespace crashreel
