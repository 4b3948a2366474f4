#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// Asks for the site as it finally stands, where a question is about no one instant.
inline constexpr double end_of_time = std::numeric_limits<double>::max();

/// A triangle in world axes, anticlockwise from outside.
using Face = std::array<Vec3, 3>;

inline Vec3 normal_of(const Face& face) {
  return (face[1] - face[0]).cross(face[2] - face[0]).normalized();
}

/// The share of the way from `from` to `to` at which the line passes through the face, from either
/// side. Edges count, so that no line slips between two faces.
std::optional<double> crossing_of(const Face& face, const Vec3& from, const Vec3& to);

struct FaceCrossing {
  Face face{};
  double share = 0;
  bool has_holes = false;  ///< In its texture, so that another line may pass through it.
};

/// The faces of some of a site's objects. A mesh is indexed when a question first comes near it,
/// once for all the objects that share it. The site must outlive it, and any thread may ask.
class SiteFaces {
 public:
  SiteFaces(const Site& site, std::initializer_list<ObjectKind> kinds);

  /// The objects that have a part whose bounds meet the box at any time.
  [[nodiscard]] std::vector<const SiteObject*> objects_near(const Box3& box) const;

  /// All of the object's faces that meet the box, and some that only come near.
  [[nodiscard]] std::vector<Face> faces_near(const SiteObject& object, const Box3& box,
                                             double time) const;

  /// A face that the line passes through. Quicker than finding the first.
  [[nodiscard]] std::optional<FaceCrossing> any_crossed(const Vec3& from, const Vec3& to,
                                                        double time) const;

  [[nodiscard]] std::optional<FaceCrossing> first_crossed(const Vec3& from, const Vec3& to,
                                                          double time = end_of_time) const;

 private:
  struct MeshIndex;
  class MeshIndexes;
  struct Part {
    const SiteObject* object;
    const Placed* placed;  ///< Null for all the changing parts of the object.
    std::shared_ptr<MeshIndex> index;

    [[nodiscard]] const BoxTree& tree() const;
    [[nodiscard]] Face face(std::uint32_t triangle) const;
  };

  /// Calls `visit` on the part, or on those that it stands for at that time, until it returns
  /// false.
  template <class Visit>
  bool visit_parts(const Part& part, double time, Visit visit) const;

  /// Calls `visit` on each crossing, in no order, until it returns false.
  void visit_crossings(const Vec3& from, const Vec3& to, double time,
                       const std::function<bool(const FaceCrossing&)>& visit) const;

  std::shared_ptr<MeshIndexes> indexes_;
  std::vector<Part> parts_;
  BoxTree tree_;
};

}  // namespace crashreel
