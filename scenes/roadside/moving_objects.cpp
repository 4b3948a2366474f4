#include "crashreel/scenes/roadside/moving_objects.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/deflection.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

// Points of a post that are lower than this stay in the ground.
constexpr double post_foot_height = 0.1;

/// The same path with a point at each station, so that the mesh can bend there.
std::vector<SitePoint> cut_at_stations(std::vector<SitePoint> path,
                                       std::span<const double> stations) {
  constexpr double shortest_leg = 0.02;
  std::vector<SitePoint> cut{path.front()};
  double start = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const SitePoint& from = path[i - 1];
    const SitePoint& to = path[i];
    const double length = (to.place - from.place).norm();
    // A leg with one end on the ground and one in the air would change its shape.
    const bool can_cut = from.z.has_value() == to.z.has_value();
    for (auto station = std::ranges::upper_bound(stations, start + shortest_leg);
         can_cut && station != stations.end() && *station < start + length - shortest_leg;
         ++station) {
      const double share = (*station - start) / length;
      cut.push_back({from.place + share * (to.place - from.place)});
      if (from.z) cut.back().z = std::lerp(*from.z, *to.z, share);
    }
    cut.push_back(to);
    start += length;
  }
  return cut;
}

/// A length of barrier, with what each of its points follows.
struct BendingPart {
  Placed rest{};
  std::vector<double> stations{};
  std::vector<bool> rooted{};
};

/// Moving the points keeps the mesh's edges, and is far quicker than building it again.
Placed bent_part(const BendingPart& part, const BarrierModel& model, double time) {
  const Mesh& rest = *part.rest.mesh;
  auto mesh = std::make_shared<Mesh>(rest);
  mesh->coarser = nullptr;
  mesh->bounds.setEmpty();
  const Mat3 to_part = part.rest.to_world.linear().transpose();
  for (std::size_t i = 0; i < rest.points.size(); ++i) {
    if (!part.rooted[i]) mesh->points[i] += to_part * model.displacement(part.stations[i], time);
    mesh->bounds.extend(mesh->points[i]);
  }
  for (std::size_t i = 0; i < rest.triangles.size(); ++i) {
    const Vec3 before = area_normal(rest.points, rest.triangles[i]).normalized();
    const Vec3 after = area_normal(mesh->points, rest.triangles[i]).normalized();
    const Eigen::Vector3f change = (after - before).cast<float>();
    for (Eigen::Vector3f& normal : mesh->normals[i]) normal = (normal + change).normalized();
  }
  Placed bent = part.rest;
  bent.mesh = std::move(mesh);
  return bent;
}

/// Searches ask for one time again and again, and every time after the record is the same.
class BendingParts {
 public:
  BendingParts(std::shared_ptr<const BarrierModel> model, std::vector<BendingPart> parts)
      : model_(std::move(model)), parts_(std::move(parts)) {}

  std::vector<Placed> at(double time) {
    time = std::clamp(time, model_->times.front(), model_->times.back());
    {
      const std::scoped_lock lock(mutex_);
      if (last_time_ == time) return last_;
    }
    std::vector<Placed> bent;
    for (const BendingPart& part : parts_) bent.push_back(bent_part(part, *model_, time));
    const std::scoped_lock lock(mutex_);
    last_time_ = time;
    return last_ = bent;
  }

 private:
  std::shared_ptr<const BarrierModel> model_;
  std::vector<BendingPart> parts_;
  std::mutex mutex_;
  std::optional<double> last_time_;
  std::vector<Placed> last_;
};

bool stands_on_posts(const BarrierSpec& barrier) {
  using enum BarrierProfile;
  return barrier.section.empty() && (barrier.profile == w_beam || barrier.profile == thrie_beam ||
                                     barrier.profile == cable || barrier.profile == fence);
}

BendingPart bending_part(const Placed& rest, const BarrierModel& model, const Ground& ground,
                         bool on_posts) {
  BendingPart part{rest};
  // A barrier on a bridge or a wall has its feet at its own lowest points.
  const double lowest = rest.bounds().min().z();
  for (const Vec3& local : rest.mesh->points) {
    const Vec3 point = rest.to_world * local;
    const double foot = std::max(lowest, ground.height(in_plan(point)));
    part.stations.push_back(station_offset(model.path, in_plan(point)).station);
    part.rooted.push_back(on_posts && point.z() < foot + post_foot_height);
  }
  return part;
}

}  // namespace

SiteObject with_deflection(const Ground& ground, const BarrierSpec& barrier,
                           const std::function<SiteObject(const BarrierSpec&)>& build) {
  if (barrier.motion.empty()) return build(barrier);
  std::vector<Vec2> path;
  for (const std::size_t i : distinct_points(barrier.path, barrier.source)) {
    path.push_back(barrier.path[i].place);
  }
  const auto model = std::make_shared<const BarrierModel>(std::move(path), barrier.motion);
  BarrierSpec cut = barrier;
  cut.path = cut_at_stations(barrier.path, model->stations);
  SiteObject object = build(cut);
  object.path = model->path;

  Box3 reach(Vec3::Zero());
  for (const std::vector<Vec3>& history : model->displacements) {
    for (const Vec3& displacement : history) reach.extend(displacement);
  }
  std::vector<BendingPart> bending;
  for (const Placed& rest : std::exchange(object.parts, {})) {
    BendingPart part = bending_part(rest, *model, ground, stands_on_posts(barrier));
    const auto [first, last] = std::ranges::minmax(part.stations);
    if (last < model->stations.front() || first > model->stations.back()) {
      object.parts.push_back(rest);
      continue;
    }
    const Box3 bounds = rest.bounds();
    object.bounds.extend(Box3(bounds.min() + reach.min(), bounds.max() + reach.max()));
    bending.push_back(std::move(part));
  }
  object.barrier = model;
  object.state = ObjectState{0, [parts = std::make_shared<BendingParts>(model, std::move(bending))](
                                    double time) { return parts->at(time); }};
  return object;
}

void follow_tape(SiteObject& prop, const Tape& tape) {
  // A prop neither faces its path nor sits on the ground, so what the tape lacks does not change.
  Tape whole = tape;
  for (Series* series : {&whole["z"], &whole["roll"], &whole["pitch"], &whole["yaw"]}) {
    if (series->empty()) series->assign(whole.time.size(), 0);
  }
  whole.reference = Vec3::Zero();
  const Motion motion = complete_motion(std::move(whole), Ground());
  const Pose first = motion.nearest(motion.start());

  Box3 standing;
  for (const Placed& part : prop.parts) standing.extend(part.bounds());
  // It turns about the recorded point. A tape that starts elsewhere gives the motion of its foot.
  const Vec3 foot = prop.parts.front().to_world.translation();
  const bool on_prop = !tape["z"].empty() && standing.exteriorDistance(first.position) < 0.5;
  const Vec3 pivot = on_prop ? first.position : foot;
  const auto move_at = [=](double time) -> Transform {
    const Pose pose = motion.nearest(time);
    return placement(pivot + pose.position - first.position,
                     pose.rotation * first.rotation.transpose()) *
           placement(-pivot);
  };
  for (const double time : motion.times()) prop.bounds.extend(standing.transformed(move_at(time)));
  // Between rows it may swing out further, by less than its own size.
  const Vec3 swing = Vec3::Constant(standing.sizes().norm() / 3);
  prop.bounds = {prop.bounds.min() - swing, prop.bounds.max() + swing};
  prop.state = ObjectState{0, [move_at, parts = std::exchange(prop.parts, {})](double time) {
                             std::vector<Placed> moved = parts;
                             for (Placed& part : moved)
                               part.to_world = move_at(time) * part.to_world;
                             return moved;
                           }};
}

}  // namespace crashreel
