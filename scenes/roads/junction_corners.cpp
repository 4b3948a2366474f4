#include "crashreel/scenes/roads/junction_corners.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "crashreel/scenes/geometry/box_tree.hpp"

namespace crashreel {
namespace {

// One side of a road's end, from the outer edge of its carriageway to that of its sidewalk.
struct MouthSide {
  Vec3 curb = Vec3::Zero();
  Vec3 back = Vec3::Zero();
  double raised = 0;
  [[nodiscard]] bool has_sidewalk() const { return (back - curb).norm() > 0.3; }
};

// The end of a road at a junction. Its sides are as seen when driving in.
struct Mouth {
  MouthSide left{};
  MouthSide right{};
  Vec2 inward = Vec2::UnitX();
  bool only_lanes = true;
  [[nodiscard]] Vec3 middle() const { return (left.curb + right.curb) / 2; }
};

const Vec3& end_of_edge(const std::vector<Vec3>& edge, bool at_end) {
  return at_end ? edge.back() : edge.front();
}

Vec3 middle_of_end(const Lane& lane, bool at_end) {
  return (end_of_edge(lane.left, at_end) + end_of_edge(lane.right, at_end)) / 2;
}

double width_of_end(const Lane& lane, bool at_end) {
  return (end_of_edge(lane.left, at_end) - end_of_edge(lane.right, at_end)).norm();
}

std::optional<Mouth> mouth_of(const NetworkRoad& road, bool at_end) {
  std::vector<const Lane*> lanes;
  for (const Lane& lane : road.lanes) {
    if (lane.paving != Paving::verge && width_of_end(lane, at_end) > 0.01) lanes.push_back(&lane);
  }
  if (!at_end) std::ranges::reverse(lanes);
  const auto side_of_lanes = [&](bool left) -> std::optional<MouthSide> {
    const auto outer = [&](const Lane* lane) {
      return end_of_edge(left == at_end ? lane->left : lane->right, at_end);
    };
    const auto driving = std::ranges::find(lanes, Paving::driving, &Lane::paving);
    if (driving == lanes.end()) return {};
    auto last = driving;
    while (last != lanes.begin() && last[-1]->paving >= Paving::shoulder) --last;
    return MouthSide{outer(*last), outer(lanes.front()), lanes.front()->raised};
  };
  const std::optional<MouthSide> left = side_of_lanes(true);
  std::ranges::reverse(lanes);
  const std::optional<MouthSide> right = side_of_lanes(false);
  if (!left || !right) return {};
  const bool only_lanes =
      std::ranges::all_of(lanes, [](const Lane* lane) { return lane->paving == Paving::driving; });
  return Mouth{*left, *right, in_plan(right->curb - left->curb).unitOrthogonal(), only_lanes};
}

// A cubic that leaves one mouth and enters the next, and is close to an arc where it can be.
std::vector<Vec3> corner_curve(const Vec3& from, const Vec2& leaving, const Vec3& to,
                               const Vec2& arriving) {
  constexpr int steps = 12;
  const Vec2 chord = in_plan(to - from);
  Vec2 reach = Vec2::Constant(chord.norm() / 3);
  const double turn = cross(leaving, arriving);
  if (std::abs(turn) > 0.2) {
    const Vec2 to_corner = Vec2(cross(chord, arriving), cross(leaving, chord)) / turn;
    if (to_corner.minCoeff() > 0) reach = (0.58 * to_corner).cwiseMin(0.6 * chord.norm());
  }
  std::vector<Vec3> curve;
  for (int i = 0; i <= steps; ++i) {
    const double t = static_cast<double>(i) / steps;
    const Vec2 place = in_plan(from) + chord * t * t * (3 - 2 * t) +
                       3 * t * (1 - t) * ((1 - t) * reach.x() * leaving - t * reach.y() * arriving);
    curve.push_back(at_height(place, std::lerp(from.z(), to.z(), t)));
  }
  return curve;
}

NetworkRoad corners_between(std::vector<Mouth> mouths) {
  Vec3 centre = Vec3::Zero();
  for (const Mouth& mouth : mouths) centre += mouth.middle() / static_cast<double>(mouths.size());
  std::ranges::sort(mouths, {}, [&](const Mouth& mouth) {
    return std::atan2(mouth.middle().y() - centre.y(), mouth.middle().x() - centre.x());
  });
  NetworkRoad corners;
  PavedArea& pavement = corners.areas.emplace_back(PavedArea{Paving::shoulder});
  for (std::size_t i = 0; i < mouths.size(); ++i) {
    const Mouth& from = mouths[i];
    const Mouth& to = mouths[(i + 1) % mouths.size()];
    const auto curb = corner_curve(from.right.curb, from.inward, to.left.curb, -to.inward);
    pavement.outline.insert(pavement.outline.end(), curb.begin(), curb.end());
    if (!from.right.has_sidewalk() || !to.left.has_sidewalk()) continue;
    corners.lanes.push_back({Paving::sidewalk, curb,
                             corner_curve(from.right.back, from.inward, to.left.back, -to.inward),
                             from.right.raised});
  }
  return corners;
}

}  // namespace

void continue_sidewalks(RoadNetwork& network) {
  std::vector<const Lane*> sidewalks;
  std::vector<Lane*> unstated;
  std::vector<Box3> ends;
  for (NetworkRoad& road : network.roads) {
    for (Lane& lane : road.lanes) {
      if (lane.paving == Paving::sidewalk) sidewalks.push_back(&lane);
      if (!lane.unstated || road.junction.empty()) continue;
      unstated.push_back(&lane);
      for (const bool at_end : {false, true}) {
        const Vec3 middle = middle_of_end(lane, at_end);
        ends.emplace_back(middle.array() - 0.15, middle.array() + 0.15);
      }
    }
  }
  const BoxTree tree(ends);
  while (!sidewalks.empty()) {
    const Lane& sidewalk = *sidewalks.back();
    sidewalks.pop_back();
    for (const bool at_end : {false, true}) {
      for (const std::uint32_t end : tree.meeting(Box3(middle_of_end(sidewalk, at_end)))) {
        Lane& lane = *unstated[end / 2];
        const double misfit = width_of_end(lane, end % 2 == 1) - width_of_end(sidewalk, at_end);
        if (lane.paving == Paving::sidewalk || std::abs(misfit) > 0.3) continue;
        lane.paving = Paving::sidewalk;
        lane.raised = sidewalk.raised;
        sidewalks.push_back(&lane);
      }
    }
  }
}

RoadNetwork junction_corners(const RoadNetwork& network) {
  std::set<std::string> complete;
  std::vector<const NetworkRoad*> connecting;
  std::vector<Box3> ends;
  for (const NetworkRoad& road : network.roads) {
    if (road.junction.empty()) continue;
    if (!road.areas.empty()) complete.insert(road.junction);
    for (const Lane& lane : road.lanes) {
      if (lane.paving == Paving::sidewalk && !lane.unstated) complete.insert(road.junction);
      if (lane.paving != Paving::driving) continue;
      for (const bool at_end : {false, true}) {
        connecting.push_back(&road);
        const Vec3 middle = middle_of_end(lane, at_end);
        ends.emplace_back(middle.array() - 0.3, middle.array() + 0.3);
      }
    }
  }
  const BoxTree tree(ends);
  std::map<std::string, std::vector<Mouth>> junctions;
  for (const NetworkRoad& road : network.roads) {
    for (const bool at_end : {false, true}) {
      if (!road.junction.empty()) continue;
      for (const Lane& lane : road.lanes) {
        const std::vector<std::uint32_t> met = tree.meeting(Box3(middle_of_end(lane, at_end)));
        const std::optional<Mouth> mouth = met.empty() ? std::nullopt : mouth_of(road, at_end);
        if (!mouth) continue;
        junctions[connecting[met.front()]->junction].push_back(*mouth);
        break;
      }
    }
  }
  RoadNetwork added{.has_heights = network.has_heights, .source = network.source};
  for (auto& [name, mouths] : junctions) {
    Box3 reach;
    for (const Mouth& mouth : mouths) reach.extend(mouth.middle());
    // An interchange has no simple corners.
    const bool simple = mouths.size() >= 2 && mouths.size() <= 8 && reach.sizes().maxCoeff() < 80;
    if (!simple || complete.contains(name) || std::ranges::all_of(mouths, &Mouth::only_lanes))
      continue;
    added.roads.push_back(corners_between(std::move(mouths)));
    added.roads.back().junction = name;
  }
  return added;
}

}  // namespace crashreel
