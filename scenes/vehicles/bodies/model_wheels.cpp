#include "crashreel/scenes/vehicles/bodies/model_wheels.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <optional>
#include <span>

namespace crashreel {
namespace {

using FaceGroups = std::vector<std::vector<std::uint32_t>>;

// Parts stay apart even where they touch.
FaceGroups connected_pieces(const Mesh& model) {
  const auto part = [&](std::uint32_t face) {
    return model.part_of.empty() ? 0 : model.part_of[face];
  };
  boost::disjoint_sets_with_storage<> sets(model.triangles.size());
  std::vector<std::uint32_t> last_face(model.points.size(), no_face);
  for (std::uint32_t face = 0; face < model.triangles.size(); ++face) {
    for (const std::uint32_t point : model.triangles[face]) {
      const std::uint32_t other = std::exchange(last_face[point], face);
      if (other == no_face || part(other) != part(face)) continue;
      sets.union_set(std::size_t{face}, std::size_t{other});
    }
  }
  FaceGroups pieces(model.triangles.size());
  for (std::uint32_t face = 0; face < model.triangles.size(); ++face) {
    pieces[sets.find_set(std::size_t{face})].push_back(face);
  }
  std::erase_if(pieces, [](const auto& piece) { return piece.empty(); });
  return pieces;
}

FaceGroups parts_named_as_wheels(const Mesh& model) {
  FaceGroups parts(model.part_names.size());
  for (std::uint32_t face = 0; face < model.part_of.size(); ++face) {
    parts[model.part_of[face]].push_back(face);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto is_named = [&](const char* word) {
      return boost::icontains(model.part_names[i], word, std::locale::classic());
    };
    if (std::ranges::none_of(std::array{"wheel", "tyre", "tire"}, is_named)) parts[i].clear();
  }
  return parts;
}

double from_axle(const Vec3& point, const Box3& tyre) {
  return std::hypot(point.x() - tyre.center().x(), point.z() - tyre.center().z());
}

// The bounds of the tyre that these faces make on one side, if they do.
std::optional<Box3> tyre_in(const Mesh& model, std::span<const std::uint32_t> faces, int side) {
  const Box3& whole = model.bounds;
  const auto outward = [&](const Vec3& point) { return side * (point.y() - whole.center().y()); };
  const auto for_each_corner = [&](const auto& visit) {
    for (const std::uint32_t face : faces) {
      for (const std::uint32_t corner : model.triangles[face]) {
        if (outward(model.points[corner]) >= 0) visit(model.points[corner]);
      }
    }
  };
  Box3 box;
  for_each_corner([&](const Vec3& point) { box.extend(point); });
  if (box.isEmpty()) return {};
  const Vec3 size = box.sizes();
  if (std::abs(size.x() - size.z()) > 0.14 * size.z() || size.z() < 0.08 * whole.sizes().z() ||
      size.x() > 0.6 * whole.sizes().x() || box.min().z() - whole.min().z() > 0.1 * size.z()) {
    return {};
  }
  // The tread alone, since the same piece may hold the axle.
  Box3 tread;
  double furthest = 0;
  for_each_corner([&](const Vec3& point) {
    furthest = std::max(furthest, from_axle(point, box));
    if (from_axle(point, box) > 0.3 * size.z()) tread.extend(point);
  });
  if (furthest > 0.6 * size.z() || tread.isEmpty()) return {};
  if (side != 0 && outward(tread.center()) < 0.2 * whole.sizes().y()) return {};
  return tread;
}

void add_tyre(std::vector<FoundWheel>& wheels, const Box3& tyre, int side) {
  const auto same = std::ranges::find_if(wheels, [&](const FoundWheel& wheel) {
    return wheel.side == side && from_axle(tyre.center(), wheel.tyre) < wheel.radius() / 2;
  });
  if (same == wheels.end()) {
    wheels.push_back({tyre, side});
  } else {
    same->tyre.extend(tyre);
  }
}

bool lies_within(const Mesh& model, std::uint32_t face, const FoundWheel& wheel) {
  // A hub may stand proud of its tyre.
  const double reach = wheel.tyre.sizes().y() / 2 + 0.4 * wheel.radius();
  return std::ranges::all_of(model.triangles[face], [&](std::uint32_t corner) {
    const Vec3& point = model.points[corner];
    return from_axle(point, wheel.tyre) <= 1.21 * wheel.radius() &&
           std::abs(point.y() - wheel.tyre.center().y()) <= reach;
  });
}

// A piece that turns with a wheel stays inside its tread, where a mudguard or a flap does not.
bool turns_with(const Mesh& model, std::span<const std::uint32_t> piece, const FoundWheel& wheel) {
  return std::ranges::all_of(piece, [&](std::uint32_t face) {
    return lies_within(model, face, wheel) &&
           std::ranges::all_of(model.triangles[face], [&](std::uint32_t corner) {
             return from_axle(model.points[corner], wheel.tyre) <= 1.02 * wheel.radius();
           });
  });
}

}  // namespace

std::vector<FoundWheel> find_wheels(const Mesh& model, bool two_wheeler) {
  const FaceGroups pieces = connected_pieces(model);
  const FaceGroups named = parts_named_as_wheels(model);
  std::vector<FoundWheel> wheels;
  std::vector<bool> of_tyre(model.triangles.size());
  for (const FaceGroups* groups : {&pieces, &named}) {
    for (const std::vector<std::uint32_t>& group : *groups) {
      for (const int side : two_wheeler ? std::vector{0} : std::vector{1, -1}) {
        const std::optional<Box3> tyre = tyre_in(model, group, side);
        if (!tyre) continue;
        add_tyre(wheels, *tyre, side);
        for (const std::uint32_t face : group) of_tyre[face] = true;
      }
    }
  }
  for (const std::vector<std::uint32_t>& piece : pieces) {
    const auto whole = std::ranges::find_if(
        wheels, [&](const FoundWheel& wheel) { return turns_with(model, piece, wheel); });
    for (const std::uint32_t face : piece) {
      const auto holds = [&](const FoundWheel& wheel) { return lies_within(model, face, wheel); };
      const auto wheel =
          whole == wheels.end() && of_tyre[face] ? std::ranges::find_if(wheels, holds) : whole;
      if (wheel != wheels.end()) wheel->faces.push_back(face);
    }
  }
  std::erase_if(wheels, [](const FoundWheel& wheel) { return wheel.faces.empty(); });
  return wheels;
}

bool stands_on_joined_wheels(const Mesh& model) {
  const Box3& whole = model.bounds;
  const auto is_low = [&](std::uint32_t corner) {
    return model.points[corner].z() < whole.min().z() + 0.03 * whole.sizes().z();
  };
  double area = 0;
  std::array<bool, 2> touches{};  // Behind the middle, and ahead of it.
  for (const Triangle& triangle : model.triangles) {
    if (!std::ranges::all_of(triangle, is_low)) continue;
    Box3 box;
    for (const std::uint32_t corner : triangle) box.extend(model.points[corner]);
    if (box.sizes().x() > 0.15 * whole.sizes().x()) return false;
    area += std::abs(area_normal(model.points, triangle).z()) / 2;
    touches[box.center().x() > whole.center().x() ? 1 : 0] = true;
  }
  return touches[0] && touches[1] && area < 0.1 * whole.sizes().x() * whole.sizes().y();
}

}  // namespace crashreel
