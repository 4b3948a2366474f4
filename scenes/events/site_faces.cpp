#include "crashreel/scenes/events/site_faces.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

// So that rounding cannot lose a face that lies in the side of its box.
Box3 padded(const Box3& box) { return {box.min().array() - 1e-6, box.max().array() + 1e-6}; }

// Null unless the face's texture has holes.
const Texture* cut_out_texture(const Mesh& mesh, std::uint32_t triangle) {
  const std::uint16_t index = mesh.materials[mesh.material_of[triangle]].texture;
  return index != no_texture && mesh.textures[index]->cut_out ? mesh.textures[index].get()
                                                              : nullptr;
}

// Each corner counts by the area of the triangle that the point makes with the other two.
Eigen::Vector2f coordinates_on(const Face& face, const std::array<Eigen::Vector2f, 3>& corners,
                               const Vec3& point) {
  Vec2 sum = Vec2::Zero();
  for (std::size_t i = 0; i < 3; ++i) {
    sum += (face[(i + 1) % 3] - point).cross(face[(i + 2) % 3] - point).norm() *
           corners[i].cast<double>();
  }
  return (sum / (face[1] - face[0]).cross(face[2] - face[0]).norm()).cast<float>();
}

}  // namespace

// Möller and Trumbore's test.
std::optional<double> crossing_of(const Face& face, const Vec3& from, const Vec3& to) {
  const Vec3 way = to - from;
  const Vec3 first = face[1] - face[0];
  const Vec3 second = face[2] - face[0];
  const Vec3 across = way.cross(second);
  const double volume = first.dot(across);
  if (std::abs(volume) < 1e-14) return {};
  const Vec3 start = from - face[0];
  const Vec3 turned = start.cross(first);
  const double u = start.dot(across) / volume;
  const double v = way.dot(turned) / volume;
  const double share = second.dot(turned) / volume;
  constexpr double slack = 1e-9;
  if (u < -slack || v < -slack || u + v > 1 + slack || share <= 0 || share >= 1) return {};
  return share;
}

struct SiteFaces::MeshIndex {
  std::once_flag made;
  BoxTree tree;
};

class SiteFaces::MeshIndexes {
 public:
  std::shared_ptr<MeshIndex> of(const MeshPtr& mesh) {
    const std::scoped_lock lock(mutex_);
    // An object may make a mesh for each instant. Those that are gone are forgotten in batches.
    if (indexes_.size() > 2 * kept_) {
      std::erase_if(indexes_, [](const auto& entry) { return entry.first.expired(); });
      kept_ = indexes_.size();
    }
    auto& index = indexes_[mesh];
    if (!index) index = std::make_shared<MeshIndex>();
    return index;
  }

 private:
  std::mutex mutex_;
  std::map<std::weak_ptr<const Mesh>, std::shared_ptr<MeshIndex>, std::owner_less<>> indexes_;
  std::size_t kept_ = 0;
};

const BoxTree& SiteFaces::Part::tree() const {
  std::call_once(index->made, [&] {
    const Mesh& mesh = *placed->mesh;
    std::vector<Box3> boxes;
    boxes.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles) {
      boxes.push_back(padded(Box3(mesh.points[a]).extend(mesh.points[b]).extend(mesh.points[c])));
    }
    index->tree = BoxTree(boxes);
  });
  return index->tree;
}

Face SiteFaces::Part::face(std::uint32_t triangle) const {
  const Mesh& mesh = *placed->mesh;
  const auto& [a, b, c] = mesh.triangles[triangle];
  const Transform& to_world = placed->to_world;
  return {to_world * mesh.points[a], to_world * mesh.points[b], to_world * mesh.points[c]};
}

SiteFaces::SiteFaces(const Site& site, std::initializer_list<ObjectKind> kinds)
    : indexes_(std::make_shared<MeshIndexes>()) {
  std::vector<Box3> boxes;
  for (const SiteObject& object : site.objects) {
    if (std::ranges::find(kinds, object.kind) == kinds.end()) continue;
    for (const Placed& placed : object.parts) {
      if (placed.overlaid) continue;
      parts_.push_back({&object, &placed, indexes_->of(placed.mesh)});
      boxes.push_back(padded(placed.bounds()));
    }
    if (object.state) {
      parts_.push_back({&object, nullptr, nullptr});
      boxes.push_back(padded(object.bounds));
    }
  }
  tree_ = BoxTree(boxes);
}

std::vector<const SiteObject*> SiteFaces::objects_near(const Box3& box) const {
  std::vector<const SiteObject*> objects;
  for (const std::uint32_t part : tree_.meeting(box)) {
    if (objects.empty() || objects.back() != parts_[part].object) {
      objects.push_back(parts_[part].object);
    }
  }
  return objects;
}

template <class Visit>
bool SiteFaces::visit_parts(const Part& part, double time, Visit visit) const {
  if (part.placed != nullptr) return visit(part);
  const std::vector<Placed> changing = part.object->changing_parts(time);
  return std::ranges::all_of(changing, [&](const Placed& placed) {
    return placed.overlaid || visit(Part{part.object, &placed, indexes_->of(placed.mesh)});
  });
}

std::vector<Face> SiteFaces::faces_near(const SiteObject& object, const Box3& box,
                                        double time) const {
  std::vector<Face> faces;
  const auto add_faces = [&](const Part& part) {
    const Box3 local = box.transformed(part.placed->to_world.inverse());
    for (const std::uint32_t triangle : part.tree().meeting(local)) {
      faces.push_back(part.face(triangle));
    }
    return true;
  };
  for (const std::uint32_t index : tree_.meeting(box)) {
    if (parts_[index].object == &object) visit_parts(parts_[index], time, add_faces);
  }
  return faces;
}

void SiteFaces::visit_crossings(const Vec3& from, const Vec3& to, double time,
                                const std::function<bool(const FaceCrossing&)>& visit) const {
  const auto visit_faces = [&](const Part& part) {
    const Transform to_local = part.placed->to_world.inverse();
    for (const std::uint32_t triangle : part.tree().along(to_local * from, to_local * to)) {
      const Face face = part.face(triangle);
      const std::optional<double> share = crossing_of(face, from, to);
      if (!share) continue;
      const Mesh& mesh = *part.placed->mesh;
      const Texture* holed = cut_out_texture(mesh, triangle);
      if (holed != nullptr) {
        const Vec3 point = from + *share * (to - from);
        const Pixel texel =
            texel_at(*holed, coordinates_on(face, mesh.texture_coordinates[triangle], point));
        if (texel >> 24U < 128) continue;
      }
      if (!visit({face, *share, holed != nullptr})) return false;
    }
    return true;
  };
  for (const std::uint32_t index : tree_.along(from, to)) {
    if (!visit_parts(parts_[index], time, visit_faces)) return;
  }
}

std::optional<FaceCrossing> SiteFaces::any_crossed(const Vec3& from, const Vec3& to,
                                                   double time) const {
  std::optional<FaceCrossing> found;
  visit_crossings(from, to, time, [&](const FaceCrossing& crossing) {
    found = crossing;
    return false;
  });
  return found;
}

std::optional<FaceCrossing> SiteFaces::first_crossed(const Vec3& from, const Vec3& to,
                                                     double time) const {
  std::optional<FaceCrossing> first;
  visit_crossings(from, to, time, [&](const FaceCrossing& crossing) {
    if (!first || crossing.share < first->share) first = crossing;
    return true;
  });
  return first;
}

}  // namespace crashreel
