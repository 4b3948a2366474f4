#include "crashreel/renderer/raster/object_primitives.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "crashreel/renderer/projection/detail.hpp"
#include "crashreel/scenes/geometry/mesh_shells.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel::raster {
namespace {

constexpr Color line_ink = rgb(0x202326);
constexpr double seam_width = 0.008;

std::int32_t packed_material(Color color, Finish finish) {
  return static_cast<std::int32_t>((opaque_pixel(color) & 0xffffffU) | static_cast<Pixel>(finish)
                                                                           << 24U);
}

// The unit vector from a point in camera axes toward the eye, in world axes.
Eigen::Vector3f to_eye(const Projector& projector, const Vec3& camera) {
  return (projector.rotation.transpose() * projector.toward_eye(camera)).cast<float>().normalized();
}

// What a triangle has at its corners, and all over.
struct FaceLook {
  CornerValues normals{};
  CornerValues pattern{};
  std::int32_t texture = one_color;
  std::int32_t material = 0;
  float opacity = 1;
};

[[gnu::flatten]] void add_unclipped(Frame& frame, const Primitive& outline,
                                    const ScreenTriangle& vertices, const FaceLook& look) {
  ObjectPrimitive& primitive = frame.objects.emplace_back();
  static_cast<Primitive&>(primitive) = outline;
  primitive.opacity = look.opacity;
  // Fitted to the snapped corners, so that no sample of a sliver lies beyond their depths.
  const auto snapped = [&](std::size_t i) -> Vec2 {
    return Vec2(vertices[i]->snapped[0], vertices[i]->snapped[1]) / subpixels;
  };
  const SlopeFit fit(snapped(0), snapped(1), snapped(2), outline);
  primitive.inverse_depth =
      fit(vertices[0]->inverse_depth, vertices[1]->inverse_depth, vertices[2]->inverse_depth);
  const auto vary = [&](const CornerValues& values, Varyings& varyings) -> Eigen::Array4f {
    const auto weighted = [&](std::size_t i) -> Eigen::Array4f {
      const auto inverse_depth = static_cast<float>(vertices[i]->inverse_depth);
      return values[i] * (frame.orthographic ? 1 : inverse_depth) +
             Eigen::Array4f(0, 0, 0, 1) * inverse_depth;
    };
    const auto [at_corner, per_x, per_y] = fit.of<float>(weighted(0), weighted(1), weighted(2));
    Eigen::Array4f::Map(varyings.at_corner.data()) = at_corner;
    Eigen::Array4f::Map(varyings.per_x.data()) = per_x;
    Eigen::Array4f::Map(varyings.per_y.data()) = per_y;
    return per_x * per_x + per_y * per_y;
  };
  const Eigen::Array4f change = vary(look.normals, primitive.normal);
  primitive.coating = {look.material, look.texture, 0, change[0] + change[1] + change[2]};
  if (look.texture == one_color) return;
  primitive.coating.pattern = static_cast<std::int32_t>(frame.patterns.size());
  primitive.has_holes =
      look.texture >= 0 && frame.textures[static_cast<std::size_t>(look.texture)]->cut_out;
  vary(look.pattern, frame.patterns.emplace_back());
}

void add_object_triangle(Frame& frame, const Projector& projector, const ScreenTriangle& triangle,
                         const FaceLook& look) {
  static const CornerValues own_shares{Eigen::Array4f(1, 0, 0, 0), Eigen::Array4f(0, 1, 0, 0),
                                       Eigen::Array4f(0, 0, 1, 0)};
  set_up_triangle(
      projector, frame.size, triangle, own_shares,
      [&](const Primitive& outline, const ScreenTriangle& vertices, const CornerValues& shares) {
        if (vertices[0] == triangle[0]) return add_unclipped(frame, outline, vertices, look);
        const auto blended = [&](const CornerValues& values) {
          CornerValues at_piece;
          for (std::size_t i = 0; i < 3; ++i)
            at_piece[i] =
                values[0] * shares[i][0] + values[1] * shares[i][1] + values[2] * shares[i][2];
          return at_piece;
        };
        FaceLook piece = look;
        piece.normals = blended(look.normals);
        if (look.texture != one_color) piece.pattern = blended(look.pattern);
        add_unclipped(frame, outline, vertices, piece);
      });
}

// In world axes, on the side that is seen.
[[gnu::flatten]] CornerValues turned_normals(const std::array<Eigen::Vector3f, 3>& normals,
                                             const Eigen::Array<float, 4, 3>& turn, bool front) {
  const auto at = [&](std::size_t i) -> Eigen::Array4f {
    const Eigen::Vector3f& normal = normals[i];
    return (turn.col(0) * normal.x() + turn.col(1) * normal.y() + turn.col(2) * normal.z()) *
           (front ? 1.0F : -1.0F);
  };
  return {at(0), at(1), at(2)};
}

// A face's texture coordinates or its corners' colours.
[[gnu::flatten]] CornerValues pattern_of(const Mesh& mesh, std::size_t face, bool textured) {
  const auto at = [&](std::size_t i) -> Eigen::Array4f {
    if (textured)
      return {mesh.texture_coordinates[face][i].x(), mesh.texture_coordinates[face][i].y(), 0, 0};
    const Color color = color_of_texel(mesh.corner_colors[face][i]);
    return {color.red, color.green, color.blue, 0};
  };
  return CornerValues{at(0), at(1), at(2)};
}

// A ribbon that faces the camera. `pull` moves a point along its ray, so that the surface under
// the line does not eat it.
template <class Pull>
void add_ribbon(Frame& frame, const Projector& projector, Vec3 from, Vec3 to, double width,
                std::int32_t material, float opacity, const Pull& pull) {
  if (!projector.clip(from, to)) return;
  const Vec2 run = projector.to_picture(to) - projector.to_picture(from);
  if (run.squaredNorm() == 0) return;
  const Vec2 along = run.normalized() * width / 2;
  const Vec2 across(-along.y(), along.x());
  const auto corner = [&](Vec3 point, const Vec2& pixels) {
    const double depth = std::max(point.z() - pull(point), near_depth * 1.001);
    if (!projector.orthographic) point *= depth / point.z();
    return vertex_at(projector,
                     at_height(in_plan(point) + pixels / projector.pixels_per_metre(depth), depth));
  };
  const std::array<ScreenVertex, 4> quad{
      corner(from, across - along / 2), corner(from, -across - along / 2),
      corner(to, along / 2 - across), corner(to, along / 2 + across)};
  const Eigen::Array4f up(0, 0, 1, 0);
  const FaceLook look{.normals = {up, up, up}, .material = material, .opacity = opacity};
  add_object_triangle(frame, projector, {&quad[0], &quad[1], &quad[2]}, look);
  add_object_triangle(frame, projector, {&quad[0], &quad[2], &quad[3]}, look);
}

void add_seams(Frame& frame, const Projector& projector, const Placed& placed, const Mesh& mesh,
               const ObjectPass& pass) {
  const bool lines_only = mesh.triangles.empty();
  const double thinnest = lines_only ? pass.line_width : (pass.of_site ? 0.4 * pass.line_width : 0);
  const std::int32_t ink =
      packed_material(lines_only ? placed.ink.value_or(line_ink) : line_ink, Finish::photographed);
  for (const auto& seam : mesh.seams) {
    for (std::size_t i = 1; i < seam.size(); ++i) {
      const Vec3 from = projector.to_camera(placed.to_world * seam[i - 1]);
      const Vec3 to = projector.to_camera(placed.to_world * seam[i]);
      const double scale = projector.pixels_per_metre(std::max({from.z(), to.z(), near_depth}));
      const double width = std::clamp(seam_width * scale, thinnest, 2 * pass.line_width);
      if (width < 0.1) return;
      add_ribbon(frame, projector, from, to, width, ink, placed.opacity, [&](const Vec3& point) {
        return 0.003 + width / projector.pixels_per_metre(point.z());
      });
    }
  }
}

// GCC drops any call of a function that only prefetches.
template <class Item>
HWY_INLINE void prefetch_ahead(const std::vector<Item>& items, std::size_t first,
                               std::size_t count = 1) {
  for (std::size_t i = first; i < std::min(first + count, items.size()); ++i)
    hwy::Prefetch(&items[i]);
}

Vec3 eye_in_axes_of(const Placed& placed, const Projector& projector) {
  return placed.to_world.inverse(Eigen::Affine) * projector.eye;
}

// If the eye is `outside` a closed mesh, the faces that are turned away are left out.
void add_faces(Frame& frame, const Projector& projector, const Placed& placed,
               const ObjectPass& pass, bool outside) {
  const Transform to_camera = projector.camera_from(placed.to_world);
  const Mesh* const level = level_in_view(*placed.mesh, to_camera, projector, pass.tolerance);
  if (level == nullptr) return;
  const Mesh& mesh = *level;
  const Mat3 linear = to_camera.linear();
  const Vec3 origin = to_camera.translation();
  Eigen::Array<float, 4, 3> turn = Eigen::Array<float, 4, 3>::Zero();
  turn.topRows<3>() = placed.to_world.linear().colwise().normalized().cast<float>();
  const bool seen_from_outside =
      outside && mesh.closed && std::ranges::none_of(mesh.textures, &Texture::cut_out);

  // A site's meshes do not stay in the cache from one frame to the next.
  prefetch_ahead(mesh.triangles, 0, 64);
  prefetch_ahead(mesh.normals, 0, 32);
  prefetch_ahead(mesh.texture_coordinates, 0, 32);
  std::vector<ScreenVertex> vertices;
  vertices.reserve(mesh.points.size());
  for (const Vec3& point : mesh.points) {
    prefetch_ahead(mesh.points, vertices.size() + 32);
    vertices.push_back(vertex_at(projector, linear * point + origin));
  }

  const Material* last = nullptr;
  const auto first_texture = static_cast<std::int32_t>(frame.textures.size());
  for (const auto& texture : mesh.textures) frame.textures.push_back(texture.get());
  const std::int32_t untextured = mesh.corner_colors.empty() ? one_color : corner_colors;
  FaceLook look{.opacity = placed.opacity};
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    prefetch_ahead(mesh.triangles, face + 64);
    prefetch_ahead(mesh.normals, face + 32);
    prefetch_ahead(mesh.texture_coordinates, face + 32);
    const Triangle& corners = mesh.triangles[face];
    const ScreenTriangle triangle{&vertices[corners[0]], &vertices[corners[1]],
                                  &vertices[corners[2]]};
    if (all_outside(triangle)) continue;
    const Material& material = mesh.materials[mesh.material_of[face]];
    const bool front = faces_eye(projector, triangle);
    if (!front && (seen_from_outside || material.finish == Finish::glass)) continue;

    if (&material != last) look.material = packed_material(material.color, material.finish);
    last = &material;
    const bool textured =
        material.texture < mesh.textures.size() && !mesh.texture_coordinates.empty();
    look.normals = turned_normals(mesh.normals[face], turn, front);
    look.texture = textured ? first_texture + material.texture : untextured;
    if (look.texture != one_color) look.pattern = pattern_of(mesh, face, textured);
    add_object_triangle(frame, projector, triangle, look);
  }
  if (!pass.of_site || !frame.over_backdrop) add_seams(frame, projector, placed, mesh, pass);
}

}  // namespace

void add_mesh(Frame& frame, const Projector& projector, const Placed& placed,
              const ObjectPass& pass) {
  add_faces(frame, projector, placed, pass,
            !placed.mesh->bounds.contains(eye_in_axes_of(placed, projector)));
}

void add_pieces(Frame& frame, const Projector& projector, std::span<const Placed* const> pieces,
                const ObjectPass& pass) {
  int winding = 0;
  std::vector<std::pair<double, const Placed*>> by_distance;
  for (const Placed* piece : pieces) {
    const Vec3 eye = eye_in_axes_of(*piece, projector);
    if (piece->mesh->closed) winding += winding_number(*piece->mesh, eye);
    by_distance.emplace_back((piece->mesh->bounds.center() - eye).norm(), piece);
  }
  // An orthographic picture can start inside a shell wherever its eye is.
  const bool outside = winding == 0 && !projector.orthographic;
  // The nearest first, since what is already hidden is quick to scan.
  std::ranges::stable_sort(by_distance, {}, &std::pair<double, const Placed*>::first);
  for (const auto& [distance, piece] : by_distance)
    add_faces(frame, projector, *piece, pass, outside);
}

void add_polyline(Frame& frame, const Projector& projector, const Polyline& line,
                  const ObjectPass& pass, double precedence) {
  if (pass.of_site && frame.over_backdrop) return;
  // Far enough along its ray to rise a line's width, which clears ground seen at a graze.
  const auto pull = [&](const Vec3& point) {
    const double width = pass.line_width / projector.pixels_per_metre(point.z());
    return (1 + precedence) * width / std::max(0.02F, std::abs(to_eye(projector, point).z()));
  };
  // A trail is an annotation, which must show at night too.
  const std::int32_t ink = packed_material(line.color.value_or(line_ink),
                                           pass.of_site ? Finish::photographed : Finish::lamp);
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    add_ribbon(frame, projector, projector.to_camera(line.points[i - 1]),
               projector.to_camera(line.points[i]), pass.line_width, ink, 1, pull);
  }
}

}  // namespace crashreel::raster
