#include "crashreel/formats/models/mesh_import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/geometry/index_in.hpp"

namespace crashreel {
namespace {

template <class Item>
std::uint16_t add_once(std::vector<Item>& list, const Item& item, std::string_view kind,
                       const Source& file) {
  const std::uint16_t index = index_in(list, item);
  if (list.size() > max_model_materials) {
    throw Error(file, fmt::format("the model has over {} {}", max_model_materials, kind),
                "Merge them, and export it again.");
  }
  return index;
}

}  // namespace

std::uint16_t ImportedMesh::add_texture(const TextureSource& texture, const Source& file) {
  return add_once(textures, texture, "textures", file);
}

std::uint16_t ImportedMesh::add_material(const Material& material, const Source& file) {
  return add_once(mesh.materials, material, "materials", file);
}

void check_face_count(std::size_t faces, const Source& file) {
  if (faces <= max_model_faces) return;
  throw Error(file, fmt::format("the model has over {} faces", max_model_faces),
              "Crop or simplify it, as with Blender's Decimate.");
}

void check_single_precision(const Box3& bounds, const Source& file) {
  const double distance = bounds.center().norm();
  if (bounds.isEmpty() || !(distance > 1e5 && distance > 100 * bounds.sizes().norm())) return;
  throw Error(file,
              fmt::format("the model lies {:.0f} units from its origin, where single precision "
                          "rounds its points by up to {:.2g}",
                          distance, std::ldexp(distance, -24)),
              "Export it as OBJ, or about a nearby origin that you then give as `offset`.");
}

Finish finish_of(const SurfaceDescription& surface) {
  const std::string name = folded(surface.name);
  const auto named = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  if (surface.opacity < 0.9F || name == "glass" || named("windscreen") || named("windshield")) {
    return Finish::glass;
  }
  if (name.starts_with("tire") || named("tyre") || named("rubber")) return Finish::rubber;
  if (named("paint")) return Finish::paint;
  // A file that says nothing of a surface makes it wholly metallic and wholly rough.
  if (surface.metallic >= 0.5F && surface.roughness < 0.9F) return Finish::metal;
  return surface.roughness <= 0.5F ? Finish::paint : Finish::matte;
}

void triangulate_face(const std::vector<Vec3>& points, std::span<const std::uint32_t> corners,
                      std::vector<Triangle>& triangles) {
  triangles.clear();
  const auto count = static_cast<std::uint32_t>(corners.size());
  const auto corner = [&](std::uint32_t i) -> Vec3 {
    return points[corners[i]] - points[corners[0]];
  };
  for (std::uint32_t i = 2; i < count; ++i) triangles.push_back({0, i - 1, i});
  if (count < 4) return;
  Vec3 normal = Vec3::Zero();
  for (const auto& [a, b, c] : triangles) normal += corner(b).cross(corner(c));
  const auto is_turned = [&](const Triangle& triangle) {
    return corner(triangle[1]).cross(corner(triangle[2])).dot(normal) < 0;
  };
  if (!normal.allFinite() || std::ranges::none_of(triangles, is_turned)) return;
  const Vec3 across = normal.unitOrthogonal();
  const Vec3 along = normal.normalized().cross(across);
  Polygon flat;
  for (std::uint32_t i = 0; i < count; ++i) {
    flat.outline.emplace_back(corner(i).dot(across), corner(i).dot(along));
  }
  triangles = triangulate(flat);
}

}  // namespace crashreel
