#include "crashreel/renderer/projection/ground_patches.hpp"

#include <meshoptimizer.h>
#include <tbb/collaborative_call_once.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "crashreel/scenes/geometry/halves.hpp"

namespace crashreel {
namespace {

constexpr std::size_t leaf_triangles = 2048;
// A simpler patch is tried only where its triangles would be under about this many pixels across.
// Larger ones would smear the light of a slope, however well they fit its shape.
constexpr double largest_simplified_pixels = 40;

// `corners` are indices into the surface, three a triangle.
GroundPatch patch_of(const std::vector<std::uint32_t>& corners, const Tin& surface) {
  GroundPatch patch;
  std::vector<unsigned> local(corners.size());
  patch.points.resize(meshopt_generateVertexRemap(
      local.data(), nullptr, corners.size(), corners.data(), corners.size(), sizeof(corners[0])));
  for (std::size_t i = 0; i < corners.size(); ++i) patch.points[local[i]] = corners[i];
  patch.places.reserve(patch.points.size());
  patch.triangles.reserve(corners.size() / 3);
  for (const std::uint32_t point : patch.points) patch.places.push_back(surface.points[point]);
  for (std::size_t i = 0; i < local.size(); i += 3) {
    patch.triangles.push_back({local[i], local[i + 1], local[i + 2]});
  }
  return patch;
}

GroundPatch simplified(const GroundPatch& patch, const Tin& surface, std::size_t triangles) {
  std::vector<Eigen::Vector3f> places;
  for (const Vec3& place : patch.places)
    places.emplace_back((place - patch.places[0]).cast<float>());
  std::vector<std::uint32_t> corners(patch.triangles.size() * 3);
  float error = 0;
  corners.resize(meshopt_simplify(corners.data(), patch.triangles[0].data(), corners.size(),
                                  places[0].data(), places.size(), sizeof(places[0]), triangles * 3,
                                  1, meshopt_SimplifyLockBorder, &error));
  for (std::uint32_t& corner : corners) corner = patch.points[corner];
  GroundPatch result = patch_of(corners, surface);
  // The worst places of two levels seldom coincide.
  result.error =
      std::hypot(patch.error,
                 error * meshopt_simplifyScale(places[0].data(), places.size(), sizeof(places[0])));
  return result;
}

}  // namespace

struct GroundPatches::Node {
  Box3 bounds;
  double simplified_edge = 0;
  std::vector<std::uint32_t> faces;  // Of a leaf.
  std::vector<std::unique_ptr<Node>> children;
  tbb::collaborative_once_flag made;
  GroundPatch made_patch;

  Node(const Tin& surface, std::span<NumberedPlace> places, bool may_simplify);
  const GroundPatch& patch(const Tin& surface);
  void choose(const Tin& surface, const Projector& projector, double tolerance, bool lit_by_slope,
              std::vector<const GroundPatch*>& chosen);
};

GroundPatches::Node::Node(const Tin& surface, std::span<NumberedPlace> places, bool may_simplify) {
  if (places.size() <= leaf_triangles) {
    for (const NumberedPlace& place : places) {
      faces.push_back(place.number);
      for (const std::uint32_t point : surface.triangles[place.number])
        bounds.extend(surface.points[point]);
    }
    return;
  }
  children.resize(4);
  const auto sides = halves(places);
  tbb::parallel_for(std::size_t{0}, sides.size(), [&](std::size_t side) {
    const auto quarters = halves(sides[side]);
    for (std::size_t i = 0; i < 2; ++i) {
      children[2 * side + i] = std::make_unique<Node>(surface, quarters[i], may_simplify);
    }
  });
  for (const auto& child : children) bounds.extend(child->bounds);
  if (may_simplify) {
    simplified_edge = std::sqrt(2 * bounds.sizes().head<2>().prod() / leaf_triangles);
  }
}

const GroundPatch& GroundPatches::Node::patch(const Tin& surface) {
  tbb::collaborative_call_once(made, [&] {
    std::vector<std::uint32_t> corners;
    for (const std::uint32_t face : faces) {
      corners.insert(corners.end(), surface.triangles[face].begin(), surface.triangles[face].end());
    }
    tbb::parallel_for_each(children, [&](const auto& child) { child->patch(surface); });
    double error = 0;
    for (const auto& child : children) {
      error = std::max(error, child->made_patch.error);
      for (const Triangle& triangle : child->made_patch.triangles) {
        for (const std::uint32_t corner : triangle)
          corners.push_back(child->made_patch.points[corner]);
      }
    }
    made_patch = patch_of(corners, surface);
    made_patch.error = error;
    made_patch.faces = std::move(faces);
    if (!children.empty()) made_patch = simplified(made_patch, surface, corners.size() / 3 / 4);
  });
  return made_patch;
}

void GroundPatches::Node::choose(const Tin& surface, const Projector& projector, double tolerance,
                                 bool lit_by_slope, std::vector<const GroundPatch*>& chosen) {
  const Transform to_camera = projector.camera_from();
  if (!projector.may_see(bounds, to_camera)) return;
  const double scale = projector.largest_scale(bounds, to_camera);
  const bool small = tolerance > 0 && simplified_edge > 0 &&
                     (!lit_by_slope || simplified_edge * scale < largest_simplified_pixels);
  if (children.empty() || (small && patch(surface).error * scale <= tolerance)) {
    chosen.push_back(&patch(surface));
    return;
  }
  for (const auto& child : children)
    child->choose(surface, projector, tolerance, lit_by_slope, chosen);
}

GroundPatches::GroundPatches(Ground ground) : ground_(std::move(ground)) {}

GroundPatches::Roots GroundPatches::make_roots() const {
  Roots roots;
  const Tin& surface = ground_.surface();
  std::vector<NumberedPlace> places(surface.triangles.size());
  for (std::uint32_t face = 0; face < places.size(); ++face) {
    const Vec3 corner = surface.points[surface.triangles[face][0]] - surface.points[0];
    places[face] = {in_plan(corner).cast<float>(), face};
  }
  // The apron's long triangles are kept apart, or they would swell the survey's boxes.
  const std::span survey = std::span(places).first(ground_.surveyed_triangles());
  const bool dense = is_dense(ground_);
  for (const std::span part : {survey, std::span(places).subspan(survey.size())}) {
    if (!part.empty()) roots.push_back(std::make_unique<Node>(surface, part, dense));
  }
  return roots;
}

GroundPatches::~GroundPatches() = default;

void GroundPatches::prepare() const {
  roots_.made_by([&] { return make_roots(); });
}

std::vector<const GroundPatch*> GroundPatches::choose(const Projector& projector, double tolerance,
                                                      bool lit_by_slope) const {
  std::vector<const GroundPatch*> chosen;
  for (const auto& root : roots_.made_by([&] { return make_roots(); })) {
    root->choose(ground_.surface(), projector, tolerance, lit_by_slope, chosen);
  }
  return chosen;
}

}  // namespace crashreel
