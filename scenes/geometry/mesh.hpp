#pragma once

// Polygons in plan, and meshes in space, in metres. A mesh must go through `finish_mesh` before it
// is drawn.
//
//     Mesh sign;
//     sign.add_face({{0, 0, 2}, {0, 1, 2}, {0, 1, 3}, {0, 0, 3}}, {rgb(0xd02020)});
//     const Placed placed{std::make_shared<Mesh>(finish_mesh(sign)), placement({20, 5, 0})};

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/image.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {
/// A picture that is wrapped on a mesh, at each level of detail.
struct Texture;
}  // namespace crashreel

#pragma GCC visibility push(default)
namespace crashreel {

/// Indices of three points, anticlockwise seen from outside (or from above).
using Triangle = std::array<std::uint32_t, 3>;

/// A closed loop. The first point is not repeated at the end.
using Ring = std::vector<Vec2>;

/// The outline runs anticlockwise and the holes clockwise; `checked_polygon` makes it so.
struct Polygon {
  Ring outline{};
  std::vector<Ring> holes{};
};

/// Positive for an anticlockwise ring.
double signed_area(const Ring& ring);

/// Takes rings in either winding, closed or not. Throws where one crosses itself or another.
Polygon checked_polygon(Ring outline, std::vector<Ring> holes, const Source& source);

/// A point on the edge is inside.
bool contains(const Polygon& polygon, const Vec2& point);

/// Ear clipping. Indices count through the outline, then through each hole.
std::vector<Triangle> triangulate(const Polygon& polygon);

/// How a surface takes the light. Glass is dark from outside and clear from inside; every other
/// face hides from both sides.
enum class Finish : std::uint8_t {
  matte,
  paint,
  glass,
  metal,
  lamp,  ///< It shines by itself, and ignores other light.
  rubber,
  foliage,
  retroreflective,  ///< It sends a lamp's light back the way it came, as a sign's face does.
  photographed      ///< Its colours already hold the daylight, as those of a scan do.
};

inline constexpr std::uint16_t no_texture = std::numeric_limits<std::uint16_t>::max();

struct Material {
  Color color{};  ///< With a texture, the mean colour, which is what vector drawings show.
  Finish finish = Finish::matte;
  std::uint16_t texture = no_texture;  ///< An index into the mesh's textures.

  bool operator==(const Material&) const = default;
};

inline constexpr std::uint32_t no_face = std::numeric_limits<std::uint32_t>::max();

struct MeshEdge {
  std::array<std::uint32_t, 2> ends{};
  std::array<std::uint32_t, 2> faces{no_face, no_face};  ///< The second is `no_face` on a border.
  bool feature = false;  ///< Inked from every side: a crease, a border or a change of material.
};

/// Triangles with their feature lines, in the object's own axes. Fill the first group of fields,
/// and `finish_mesh` works out the second.
struct Mesh {
  std::vector<Vec3> points{};
  std::vector<Triangle> triangles{};
  std::vector<Material> materials{};
  std::vector<std::uint16_t> material_of{};  ///< One a triangle.
  std::vector<std::vector<Vec3>> seams{};    ///< Lines that are no edges: door cuts, wires.
  std::vector<std::shared_ptr<const Texture>> textures{};
  /// Empty, or at each triangle's corners. (0, 0) is a texture's top left, (1, 1) its bottom right.
  std::vector<std::array<Eigen::Vector2f, 3>> texture_coordinates{};
  /// Empty, or at each triangle's corners, in place of its material's colour.
  std::vector<std::array<Pixel, 3>> corner_colors{};
  std::vector<std::string> part_names{};  ///< Of a model's own parts, such as its wheels.
  std::vector<std::uint16_t> part_of{};   ///< Empty, or an index into those for each triangle.

  std::vector<std::array<Eigen::Vector3f, 3>> normals{};  ///< Unit, at each triangle's corners.
  std::vector<MeshEdge> edges{};
  Box3 bounds{};
  bool closed = false;  ///< No border, so from outside a face that is turned away is never seen.

  /// The next level of detail, with fewer triangles. It is drawn when `coarser_error` metres covers
  /// less than a pixel.
  std::shared_ptr<const Mesh> coarser{};
  double coarser_error = 0;

  /// The coarsest level of detail whose error is at most `error` metres. It may be this mesh.
  [[nodiscard]] const Mesh& within(double error) const {
    return coarser && coarser_error <= error ? coarser->within(error) : *this;
  }
  /// Adds a flat convex face whose corners run anticlockwise seen from outside.
  void add_face(const std::vector<Vec3>& corners, const Material& material);
  /// Adds the triangles and seams of `part`, moved by `transform`.
  void add(const Mesh& part, const Transform& transform = Transform::Identity());
};

using MeshPtr = std::shared_ptr<const Mesh>;

/// The triangle's normal, twice as long as its area.
inline Vec3 area_normal(const std::vector<Vec3>& points, const Triangle& triangle) {
  const Vec3& first = points[triangle[0]];
  return (points[triangle[1]] - first).cross(points[triangle[2]] - first);
}

/// Unit normals at each triangle's corners, smoothed over faces within `crease_angle` of its own.
std::vector<std::array<Eigen::Vector3f, 3>> corner_normals(const std::vector<Vec3>& points,
                                                           const std::vector<Triangle>& triangles,
                                                           double crease_angle);

/// Welds equal points, drops empty triangles, and works out normals, edges and bounds. Faces that
/// meet at more than `crease_angle` keep a sharp, inked edge.
Mesh finish_mesh(Mesh mesh, double crease_angle = radians(35));

// The three kinds of thing that renderers draw. Barriers, trees and cars only build them.

/// A mesh at its place in the world.
struct Placed {
  MeshPtr mesh{};
  Transform to_world = Transform::Identity();
  std::optional<Color> ink{};  ///< The colour of its lines, where the user gave one.
  float opacity = 1;           ///< Under 1 for a ghost, or an earlier instant of a strobe.
  int vehicle = -1;            ///< Which of the scene's vehicles it is part of, if any.
  bool of_site = false;        ///< A changing part of a site object, as `moment_at` places it.
  /// It lies on another part, as a window on its wall, so it casts no shadow and is never hit.
  bool overlaid = false;

  /// In world axes.
  [[nodiscard]] Box3 bounds() const {
    return mesh->bounds.isEmpty() ? Box3() : mesh->bounds.transformed(to_world);
  }
};

/// A line in world axes. One that lies on the ground is already draped.
struct Polyline {
  std::vector<Vec3> points{};
  std::optional<Color> color{};
};

/// Later layers lie over earlier ones.
enum class Layer : std::uint8_t { area, shoulder, road, marking, tyre_mark };

/// What a piece of ground is made of, which gives it its texture.
enum class SurfaceKind : std::uint8_t {
  plain,
  asphalt,
  concrete,
  gravel,
  soil,
  grass,
  paint,
  water
};

/// A polygon that is painted on the ground, and follows every triangle under it.
struct Decal {
  Polygon polygon{};
  Color color{};
  Layer layer = Layer::area;
  float opacity = 1;
  SurfaceKind surface = SurfaceKind::plain;
};

}  // namespace crashreel
#pragma GCC visibility pop
