#include "crashreel/renderer/lines/ground_edges.hpp"

#include <atomic>
#include <cstdint>
#include <vector>

#include "crashreel/renderer/lines/gathered.hpp"
#include "crashreel/scenes/terrain/facets.hpp"

namespace crashreel::lines {
namespace {

constexpr Pen skyline_pen{.color = rgb(0x484848), .width = 0.9, .shortest = 14, .on_ground = true};
constexpr Pen rim_pen{.color = rgb(0x909090), .width = 0.9, .shortest = 14, .on_ground = true};

// Whether the line of sight that grazes this point goes on to pass well clear of the ground.
bool hides_a_hollow(const Vec3& crest, const Stage& stage) {
  constexpr double shallowest = 0.1;
  const Projector& projector = stage.projector;
  const Vec3 onward = -projector.rotation.transpose() *
                      projector.toward_eye(projector.to_camera(crest)).normalized();
  for (double distance = 0.5; distance < horizon_distance; distance *= 2) {
    const Vec3 place = crest + onward * distance;
    const double clearance =
        (place.z() - stage.site.ground.height(in_plan(place))) * (stage.above_ground ? 1 : -1);
    if (clearance < 0 || clearance > shallowest) return clearance > 0;
  }
  return true;
}

// Whether each of the ground's points hides a hollow, found once for all its edges, on any thread.
class Hollows {
 public:
  explicit Hollows(const Stage& stage)
      : stage_(stage), answers_(stage.site.ground.surface().points.size()) {}

  bool behind(std::uint32_t point) {
    Answer answer = answers_[point].load(std::memory_order_relaxed);
    if (answer == Answer::unknown) {
      const Vec3& place = stage_.site.ground.surface().points[point];
      answer = hides_a_hollow(place, stage_) ? Answer::yes : Answer::no;
      answers_[point].store(answer, std::memory_order_relaxed);
    }
    return answer == Answer::yes;
  }

 private:
  enum class Answer : std::uint8_t { unknown, no, yes };
  const Stage& stage_;
  std::vector<std::atomic<Answer>> answers_;
};

// A laser scan has a tiny crest at every other point, which would clutter the ground with short
// lines.
bool is_worth_inking(TinEdge edge, const Stage& stage, Hollows& hollows) {
  constexpr double longest_of_noise = 3;
  const Tin& tin = stage.site.ground.surface();
  const Vec3& from = tin.points[start_of(tin, edge)];
  const Vec3& to = tin.points[end_of(tin, edge)];
  if ((to - from).norm() > longest_of_noise) return true;
  const Vec3 other_normal = facet_normal(tin, tin.neighbours[edge.face][edge.corner]);
  const bool is_ridge = facet_normal(tin, edge.face).cross(other_normal).dot(to - from) > 0;
  return is_ridge == stage.above_ground &&
         (hollows.behind(start_of(tin, edge)) || hollows.behind(end_of(tin, edge)));
}

}  // namespace

Rims::Rims(const Site& site) {
  const Tin& tin = site.ground.surface();
  for (const Vec3& point : tin.points) reach_.extend(point);
  const std::size_t surveyed =
      site.ground_inferred || site.ground_from_roads ? 0 : site.ground.surveyed_triangles();
  for (std::uint32_t face = 0; face < tin.triangles.size(); ++face) {
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t other = tin.neighbours[face][side];
      if (other != no_face && (face >= surveyed || other < surveyed)) continue;
      (other == no_face ? horizon_ : survey_)
          .push_back(
              {tin.points[start_of(tin, {face, side})], tin.points[end_of(tin, {face, side})]});
    }
  }
}

void Rims::add_to(LineBatch& batch) const {
  const Transform to_camera = batch.projector.camera_from();
  for (const auto& edge : horizon_) batch.add(skyline_pen, edge, to_camera);
  for (const auto& edge : survey_) batch.add(rim_pen, edge, to_camera);
}

void add_crests(LineBatch& batch, const Stage& stage) {
  const Tin& tin = stage.site.ground.surface();
  const Projector& projector = stage.projector;
  std::vector<std::uint32_t> backs;
  std::vector<bool> is_back(tin.triangles.size());
  for (const Body& patch : stage.ground) {
    for (std::uint32_t face = 0; face < patch.triangles.size(); ++face) {
      if (!stage.is_far_side(patch, face)) continue;
      is_back[patch.surface_faces[face]] = true;
      const auto [a, b, c] = patch.corners(face);
      if ((projector.outcode(a) & projector.outcode(b) & projector.outcode(c)) == 0)
        backs.push_back(patch.surface_faces[face]);
    }
  }
  Hollows hollows(stage);
  using Edge = std::array<Vec3, 2>;
  const auto add = [&](std::size_t index, std::vector<Edge>& crests) {
    const std::uint32_t face = backs[index];
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t other = tin.neighbours[face][side];
      const TinEdge edge{face, side};
      if (other == no_face || is_back[other] || !is_worth_inking(edge, stage, hollows)) continue;
      crests.push_back({tin.points[start_of(tin, edge)], tin.points[end_of(tin, edge)]});
    }
  };
  const Transform to_camera = batch.projector.camera_from();
  for (const Edge& edge : gathered<Edge>(backs.size(), add))
    batch.add(skyline_pen, edge, to_camera);
}

}  // namespace crashreel::lines
