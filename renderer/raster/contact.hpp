#pragma once

// Contact shading: the sky's light is dimmed under vehicles, and where walls, barriers and kerbs
// meet the ground. It is a function of place alone, so it holds still as the camera moves.

#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "crashreel/renderer/raster/shadow_tree.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::raster {

/// A rectangle that hides the share `strength` of the sky from points on it, and less from points
/// near it. The foot of a wall has no width.
struct Contact {
  Vec3 centre = Vec3::Zero();
  /// Its rows are the unit vectors along it, across it, and up from it.
  Eigen::Matrix3f axes = Eigen::Matrix3f::Identity();
  float half_length = 0;
  float half_width = 0;
  float reach = 0;  ///< How far it acts beside the rectangle,
  float rise = 0;   ///< above it,
  float drop = 0;   ///< and below it.
  float strength = 0;

  /// Of all that it acts on, in its own axes and from its centre.
  [[nodiscard]] Box3 own_bounds() const {
    return {Vec3(-half_length - reach, -half_width - reach, -drop),
            Vec3(half_length + reach, half_width + reach, rise)};
  }
};

/// Contacts that can be found by place.
class Contacts {
 public:
  Contacts() = default;
  explicit Contacts(std::vector<Contact> contacts);

  /// Calls `visit(contact)` for each that may act on the box.
  template <class Visit>
  void near(const Box3& box, const Visit& visit) const {
    tree_.search([&](const Box3& bounds) { return bounds.intersects(box); },
                 [&](std::size_t i) {
                   if (bounds_[i].intersects(box)) visit(contacts_[i]);
                 });
  }

 private:
  std::vector<Contact> contacts_;
  std::vector<Box3> bounds_;
  BoundsTree tree_;
};

/// The feet of a mesh's steep faces, where they rise from the ground or from a bridge's deck.
void add_feet(const Placed& part, const Ground& ground, std::vector<Contact>& contacts);
/// The underside of one vehicle, whichever way up it is. The first part gives its axes.
void add_underside(std::span<const Placed> parts, std::vector<Contact>& contacts);

/// The contacts of a site's kerbs and fixed objects. An object's are found on first need.
class SiteContacts {
 public:
  /// The site must outlive this.
  explicit SiteContacts(const Site& site);

  /// As for `Contacts`.
  template <class Visit>
  void near(const Box3& box, const Visit& visit) const {
    kerbs_.near(box, visit);
    tree_.search([&](const Box3& bounds) { return bounds.intersects(box); },
                 [&](std::size_t i) { feet_of(parts_[i]).near(box, visit); });
  }

 private:
  struct Part {
    const Placed* placed = nullptr;
    std::once_flag made{};
    Contacts feet{};
  };
  const Contacts& feet_of(Part& part) const;

  Ground ground_;
  Contacts kerbs_;
  mutable std::deque<Part> parts_;
  BoundsTree tree_;
};

/// No contact of a site reaches farther than this.
inline constexpr double longest_contact_reach = 1.3;

}  // namespace crashreel::raster
