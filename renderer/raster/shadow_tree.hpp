#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/halves.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel::raster {

/// The bounds of a box after a linear map.
inline Box3 turned(const Box3& box, const Mat3& linear) {
  const Vec3 middle = linear * box.center();
  const Vec3 half = linear.cwiseAbs() * box.sizes() / 2;
  return {middle - half, middle + half};
}

/// A bounding volume hierarchy over numbered items. Unlike a `BoxTree`, it can be searched with
/// any shape, such as a slanting column of sunlight, and a search allocates nothing.
class BoundsTree {
 public:
  BoundsTree() = default;

  /// `box_of(i)` gives the bounds of each of `count` items, none of them empty.
  template <class BoxOf>
  BoundsTree(std::size_t count, std::size_t leaf_size, const BoxOf& box_of) {
    if (count == 0) return;
    const Vec3 origin = box_of(0).min();
    std::vector<NumberedPlace> places(count);
    for (std::uint32_t i = 0; i < count; ++i)
      places[i] = {in_plan(Vec3(box_of(i).center() - origin)).cast<float>(), i};
    add_node(places, leaf_size, box_of);
  }

  [[nodiscard]] Box3 bounds() const { return nodes_.empty() ? Box3() : nodes_.front().bounds; }

  /// Calls `visit(i)` for the items of each leaf for which `meets(bounds)` holds, in a fixed order.
  template <class Meets, class Visit>
  void search(const Meets& meets, const Visit& visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!meets(node.bounds)) {
        at = node.after;
        continue;
      }
      for (std::uint32_t i = node.first_item; i < node.end_item; ++i) visit(items_[i]);
      ++at;
    }
  }

 private:
  struct Node {
    Box3 bounds{};
    std::uint32_t after = 0;  // The first node that is not under this one.
    std::uint32_t first_item = 0;
    std::uint32_t end_item = 0;
  };

  template <class BoxOf>
  Box3 add_node(std::span<NumberedPlace> places, std::size_t leaf_size, const BoxOf& box_of) {
    const std::size_t at = nodes_.size();
    nodes_.emplace_back();
    Node node;
    if (places.size() > leaf_size) {
      for (const auto half : halves(places)) node.bounds.extend(add_node(half, leaf_size, box_of));
    } else {
      node.first_item = static_cast<std::uint32_t>(items_.size());
      for (const NumberedPlace& place : places) {
        items_.push_back(place.number);
        node.bounds.extend(box_of(place.number));
      }
      node.end_item = static_cast<std::uint32_t>(items_.size());
    }
    node.after = static_cast<std::uint32_t>(nodes_.size());
    nodes_[at] = node;
    return node.bounds;
  }

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> items_;
};

}  // namespace crashreel::raster
