#include "crashreel/scenes/roads/bridges.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "crashreel/scenes/geometry/plan_line.hpp"
#include "crashreel/scenes/geometry/simplify.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/roads/surface_grain.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

constexpr double deck_depth = 0.9;
constexpr double edge_beam_width = 0.65;
constexpr double pier_spacing = 20;
constexpr Color bridge_concrete = rgb(0xb4b1a9);

// A side of a deck with nothing beyond it. The deck is on its left.
struct DeckEdge {
  Vec3 from{};
  Vec3 to{};
  bool spans = false;
};

struct DeckSite {
  const RoadSurface& roads;
  const Ground& ground;
  bool draped = false;

  [[nodiscard]] Vec3 in_world(const Vec3& point) const {
    return draped ? Vec3(point + ground.height(in_plan(point)) * Vec3::UnitZ()) : point;
  }
  // A deck that spans nothing is a ramp between walls.
  [[nodiscard]] Vec3 underside(const Vec3& top, bool spans) const {
    const double slab = top.z() - deck_depth;
    return at_height(in_plan(top),
                     spans ? slab : std::min(slab, ground.height(in_plan(top)) - 0.2));
  }
};

void add_fan(Mesh& mesh, std::span<const Vec3> corners, const Vec3& origin, Color color) {
  for (std::size_t i = 2; i < corners.size(); ++i) {
    mesh.add_face({corners[0] - origin, corners[i - 1] - origin, corners[i] - origin}, {color});
  }
}

void add_deck_cell(Mesh& mesh, std::vector<DeckEdge>& edges, const DeckSite& site,
                   const RoadCell& cell, const Vec3& origin) {
  std::array<Vec3, 4> own = cell.corners;
  const double turn = cross(in_plan(own[2] - own[0]), in_plan(own[3] - own[1]));
  if (std::abs(turn) < 1e-6) return;
  if (turn < 0) std::swap(own[1], own[3]);
  std::array<Vec3, 4> top;
  std::array<Vec3, 4> bottom;
  for (std::size_t i = 0; i < 4; ++i) {
    top[i] = site.in_world(own[i]);
    bottom[3 - i] = top[i] - (deck_depth + cell.raised) * Vec3::UnitZ();
    // A junction's driving lanes overlap its shoulders.
    if (cell.in_junction && cell.paving != Paving::driving) top[i].z() -= 0.008;
  }
  const Paving paving = std::max(cell.paving, Paving::sidewalk);
  add_fan(mesh, top, origin, cell.color.value_or(paving_color(paving)));
  if (cell.spans) add_fan(mesh, bottom, origin, bridge_concrete);
  const bool is_lane = cell.corners[2] != cell.corners[3];
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t next = (i + 1) % 4;
    const Vec2 side = in_plan(own[next] - own[i]);
    if (side.norm() < 1e-3) continue;
    const Vec3 middle = (own[i] + own[next]) / 2;
    double beyond = -HUGE_VAL;
    for (const CellPoint& other :
         site.roads.near(in_plan(middle) - 0.3 * side.unitOrthogonal(), 0.2)) {
      const double step = other.height - middle.z();
      if (std::abs(step) < 1) beyond = std::max(beyond, step);
    }
    const bool open = std::isinf(beyond);
    const bool at_end = is_lane && (i % 2 == 0) == (turn > 0);
    if (open && !at_end) {
      edges.push_back({top[i], top[next], cell.spans});
    } else if (open || (cell.is_raised() && beyond < -0.03)) {
      const auto below = [&](const Vec3& point) -> Vec3 {
        return open ? site.underside(point, cell.spans) : point - 0.3 * Vec3::UnitZ();
      };
      add_fan(mesh, std::array{top[i], below(top[i]), below(top[next]), top[next]}, origin,
              open ? bridge_concrete : curb_color);
    }
  }
}

// The asphalt of lanes and shoulders, with the grain that it has on the ground.
class DeckAsphalt {
 public:
  DeckAsphalt() {
    const SurfaceGrain grain = grain_of(SurfaceKind::asphalt);
    for (const Paving paving : pavings_)
      textures_.push_back(std::make_shared<Texture>(grain_texture(grain, paving_color(paving))));
  }

  void lay_on(Mesh& mesh, const Vec3& origin) const {
    mesh.textures = textures_;
    for (Material& material : mesh.materials) {
      for (std::size_t i = 0; i < pavings_.size(); ++i) {
        if (material.color == paving_color(pavings_[i]))
          material.texture = static_cast<std::uint16_t>(i);
      }
    }
    // The grain is fixed to the map, so that decks which overlap agree.
    constexpr double period = surface_side * surface_texel;
    const Vec2 start(std::fmod(origin.x(), period), std::fmod(origin.y(), period));
    const auto at = [&](std::uint32_t point) -> Eigen::Vector2f {
      return ((start + in_plan(mesh.points[point])) / period).cast<float>();
    };
    for (const auto& [a, b, c] : mesh.triangles)
      mesh.texture_coordinates.push_back({at(a), at(b), at(c)});
  }

 private:
  static constexpr std::array pavings_{Paving::driving, Paving::shoulder};
  std::vector<std::shared_ptr<const Texture>> textures_;
};

std::vector<std::vector<DeckEdge>> chained(const std::vector<DeckEdge>& edges) {
  using Key = std::array<long long, 3>;
  const auto key_of = [](const Vec3& point) {
    return Key{std::llround(point.x() * 20), std::llround(point.y() * 20), std::llround(point.z())};
  };
  std::map<Key, std::size_t> starting;
  std::map<Key, std::size_t> ending;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (key_of(edges[i].from) == key_of(edges[i].to)) continue;
    starting.try_emplace(key_of(edges[i].from), i);
    ending.try_emplace(key_of(edges[i].to), i);
  }
  std::vector<std::vector<DeckEdge>> chains;
  for (const bool loops : {false, true}) {
    for (const DeckEdge& first : edges) {
      if (!loops && ending.contains(key_of(first.from))) continue;
      std::vector<DeckEdge> chain;
      for (auto next = starting.find(key_of(first.from)); next != starting.end();
           next = starting.find(key_of(chain.back().to))) {
        chain.push_back(edges[next->second]);
        starting.erase(next);
      }
      if (!chain.empty()) chains.push_back(std::move(chain));
    }
  }
  return chains;
}

std::vector<Vec3> line_beside(std::span<const Vec3> line, double distance) {
  std::vector<Vec3> moved;
  for (const Vec2& place : mitred_line(plan_of(line), distance)) {
    moved.push_back(at_height(place, line[moved.size()].z()));
  }
  return moved;
}

// A beam along the deck's edge, and a parapet on it wherever there is a drop.
void add_deck_edge(Bridges& bridges, const DeckSite& site, std::span<const DeckEdge> chain) {
  std::vector<Vec3> inner{chain.front().from};
  for (const DeckEdge& edge : chain) inner.push_back(edge.to);
  const std::vector<Vec3> outer = line_beside(inner, -edge_beam_width);
  Mesh beam;
  add_tube(beam, rectangle_section({0, 0}, {1, 1}), inner.size(),
           [&](std::size_t i, const Vec2& corner) -> Vec3 {
             const Vec3& top = corner.x() > 0.5 ? inner[i] : outer[i];
             const bool spans = chain[std::min(i, chain.size() - 1)].spans;
             return (corner.y() > 0.5 ? top : site.underside(top, spans) - 0.2 * Vec3::UnitZ()) -
                    inner.front();
           },
           {bridge_concrete});
  bridges.decks.push_back({.kind = ObjectKind::deck,
                           .parts = {placed_at(std::move(beam), inner.front(), radians(30))}});

  std::vector<Vec3> path = line_beside(inner, -edge_beam_width / 2);
  const auto has_drop = [&](const Vec3& point) {
    return point.z() - site.ground.height(in_plan(point)) > 0.25;
  };
  path.erase(path.begin(), std::ranges::find_if(path, has_drop));
  while (!path.empty() && !has_drop(path.back())) path.pop_back();
  if (path.size() < 2 || (path.size() < 4 && (path.back() - path.front()).norm() < 2)) return;
  BarrierSpec& parapet = bridges.parapets.emplace_back();
  parapet.faces_left = true;
  parapet.color = bridge_concrete;
  for (const std::size_t i : simplified(path, 0.01)) {
    parapet.path.push_back({in_plan(path[i]), path[i].z()});
  }
}

// A wall across the middle of the deck, if there is room for it clear of the roads below.
std::optional<SolidSpec> pier_under(const DeckSite& site, const Vec3& left, const Vec3& right) {
  const Vec3 across = right - left;
  if (in_plan(across).norm() < 1) return {};
  for (int i = 0; i <= 6; ++i) {
    const Vec3 point = left + across * (0.2 + 0.1 * i);
    for (const CellPoint& other : site.roads.near(in_plan(point), 1.3)) {
      if (other.height < point.z() - least_headroom) return {};
    }
  }
  const Vec2 along = in_plan(across).unitOrthogonal() * 0.45;
  SolidSpec pier;
  pier.color = bridge_concrete;
  double foot = -HUGE_VAL;
  for (const auto& [share, way] : {std::pair(0.2, 1), {0.2, -1}, {0.8, -1}, {0.8, 1}}) {
    pier.outline.push_back({in_plan(left + across * share) + along * way});
    foot = std::max(foot, site.ground.height(pier.outline.back().place));
  }
  pier.height = std::min(site.in_world(left).z(), site.in_world(right).z()) - 0.4 - foot;
  return pier.height > 1.8 ? std::optional(pier) : std::nullopt;
}

void add_piers(Bridges& bridges, const DeckSite& site, const RoadCells& roads) {
  const std::vector<CellRun>& runs = roads.runs;
  for (std::size_t first = 0, last = 0; first < runs.size(); first = ++last) {
    while (last + 1 < runs.size() && roads.abreast(runs[last], runs[last + 1])) ++last;
    if (!runs[first].outline.empty()) continue;
    double free = pier_spacing * 0.7;
    for (std::size_t i = 0; i < runs[first].count; ++i) {
      const RoadCell& cell = roads.of(runs[first])[i];
      if (!cell.spans || (cell.in_junction && first == last)) continue;
      free += (cell.corners[3] - cell.corners[0]).norm();
      if (free < pier_spacing) continue;
      if (auto pier = pier_under(site, cell.corners[0], roads.of(runs[last])[i].corners[1])) {
        bridges.piers.push_back(*std::move(pier));
        free = 0;
      }
    }
  }
}

void add_deck_paint(Bridges& bridges, const DeckSite& site, const RoadMarks& marks) {
  // A mesh for each square of the map, so that only those in view are drawn.
  constexpr double square = 100;
  std::map<std::array<double, 2>, Mesh> meshes;
  const auto add = [&](std::vector<Vec3> corners, Color color) {
    const Vec2 origin = (in_plan(corners[0]) / square).array().round() * square;
    for (Vec3& corner : corners) {
      double top = corner.z();
      for (const CellPoint& point : site.roads.near(in_plan(corner))) {
        if (std::abs(point.height - corner.z()) < 0.1) top = std::max(top, point.height);
      }
      corner = site.in_world(at_height(in_plan(corner), top + 0.012));
    }
    add_fan(meshes[{origin.x(), origin.y()}], corners, at_height(origin, 0), color);
  };
  for (const RoadMark& line : marks.lines_on_decks) {
    const std::vector<Vec3> left = line_beside(line.points, line.width / 2);
    const std::vector<Vec3> right = line_beside(line.points, -line.width / 2);
    for (std::size_t i = 1; i < left.size(); ++i) {
      add({left[i - 1], right[i - 1], right[i], left[i]}, line.color);
    }
  }
  for (const PaintedShape& shape : marks.shapes_on_decks) {
    std::vector<Vec3> points = shape.outline;
    Polygon plan{plan_of(points)};
    if (signed_area(plan.outline) < 0) {
      std::ranges::reverse(plan.outline);
      std::ranges::reverse(points);
    }
    for (const auto& [a, b, c] : triangulate(plan))
      add({points[a], points[b], points[c]}, shape.color);
  }
  for (auto& [origin, mesh] : meshes) {
    bridges.decks.push_back(
        {.kind = ObjectKind::deck,
         .parts = {placed_at(std::move(mesh), {origin[0], origin[1], 0}, radians(30))}});
  }
}

}  // namespace

Bridges bridges_of(const RoadCells& roads, const RoadMarks& marks, const Ground& ground) {
  Bridges bridges;
  std::ranges::copy_if(roads.surface.cells(), std::back_inserter(bridges.cells), &RoadCell::deck);
  if (bridges.cells.empty()) return bridges;
  const DeckSite site{roads.surface, ground, bridges.cells.front().draped};
  std::vector<std::span<const RoadCell>> of_roads;
  for (auto first = bridges.cells.begin(); first != bridges.cells.end();) {
    const auto end = std::find_if(first, bridges.cells.end(),
                                  [&](const RoadCell& cell) { return cell.road != first->road; });
    of_roads.emplace_back(std::exchange(first, end), end);
  }
  std::vector<std::vector<DeckEdge>> edges(of_roads.size());
  bridges.decks.resize(of_roads.size());
  const DeckAsphalt asphalt;
  tbb::parallel_for(std::size_t{0}, of_roads.size(), [&](std::size_t i) {
    const Vec3 origin = of_roads[i].front().corners[0];
    Mesh mesh;
    for (const RoadCell& cell : of_roads[i]) add_deck_cell(mesh, edges[i], site, cell, origin);
    asphalt.lay_on(mesh, origin);
    bridges.decks[i] = {.kind = ObjectKind::deck,
                        .parts = {placed_at(std::move(mesh), origin, radians(30))}};
  });
  std::erase_if(bridges.decks,
                [](const SiteObject& deck) { return deck.parts[0].mesh->triangles.empty(); });
  std::vector<DeckEdge> all_edges;
  for (const auto& some : edges) all_edges.insert(all_edges.end(), some.begin(), some.end());
  for (const auto& chain : chained(all_edges)) add_deck_edge(bridges, site, chain);
  add_piers(bridges, site, roads);
  add_deck_paint(bridges, site, marks);
  for (RoadCell& cell : bridges.cells) {
    for (Vec3& corner : cell.corners) corner = site.in_world(corner);
  }
  return bridges;
}

}  // namespace crashreel
