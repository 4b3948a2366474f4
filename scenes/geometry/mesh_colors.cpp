#include "crashreel/scenes/geometry/mesh_colors.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_mean_colors = 4096;

// Rounds each channel to this many bits, so that black and white stay as they are.
Pixel rounded_to_bits(Pixel pixel, unsigned bits) {
  const unsigned top = (1U << bits) - 1;
  Pixel rounded = 0;
  for (unsigned shift = 0; shift < 24; shift += 8) {
    rounded |= ((pixel >> shift & 255U) * top + 127) / 255 * 255 / top << shift;
  }
  return rounded;
}

// False if that takes over `most` materials.
bool assign_mean_colors(Mesh& mesh, const std::vector<Pixel>& means, unsigned bits,
                        std::size_t most) {
  std::unordered_map<std::uint64_t, std::uint16_t> indices;
  std::vector<Material> materials;
  std::vector<std::uint16_t> material_of;
  material_of.reserve(means.size());
  for (std::size_t face = 0; face < means.size(); ++face) {
    Material material = mesh.materials[mesh.material_of[face]];
    const bool plain = material.texture == no_texture && mesh.corner_colors.empty();
    const Pixel color = rounded_to_bits(means[face], plain ? 8 : bits);
    material.color = color_of_texel(color);
    const std::uint64_t key = std::uint64_t{material.texture} << 32U |
                              static_cast<std::uint64_t>(material.finish) << 24U | color;
    const auto [entry, added] =
        indices.try_emplace(key, static_cast<std::uint16_t>(materials.size()));
    if (added && materials.size() == most) return false;
    if (added) materials.push_back(material);
    material_of.push_back(entry->second);
  }
  mesh.materials = std::move(materials);
  mesh.material_of = std::move(material_of);
  return true;
}

Eigen::Vector3f channels_of(Color color) { return {color.red, color.green, color.blue}; }

// Moves the colours that are lighter or darker shades of one to the same shades of another.
struct Recoloring {
  Eigen::Vector3f from{};
  Color to{};

  [[nodiscard]] Color operator()(Color color) const {
    // The added grey keeps black from having no hue.
    const Eigen::Vector3f main = from.array() + 0.05F;
    const Eigen::Vector3f own = channels_of(color).array() + 0.05F;
    const float shade = own.norm() / main.norm();
    const float unlike =
        std::max((own.normalized() - main.normalized()).norm() / 0.2F, std::abs(shade - 1) / 0.45F);
    return mix(color, to * shade, std::clamp(3 * (1 - unlike), 0.0F, 1.0F));
  }

  [[nodiscard]] Pixel operator()(Pixel pixel) const {
    return opaque_pixel((*this)(color_of_texel(pixel))) & (pixel | 0xffffffU);
  }
};

struct ColorShare {
  double area = 0;
  Vec3 sum = Vec3::Zero();
  std::uint16_t material = 0;  // One of those that have it.
};

// Varied colours count together if they are about alike, and each plain material counts alone.
ColorShare main_color(const Mesh& mesh) {
  std::map<std::pair<int, Pixel>, ColorShare> shares;
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    const std::uint16_t index = mesh.material_of[face];
    const Material& material = mesh.materials[index];
    const bool plain = material.texture == no_texture && mesh.corner_colors.empty();
    ColorShare& share =
        shares[plain ? std::pair(int{index}, Pixel{0})
                     : std::pair(-1, rounded_to_bits(opaque_pixel(material.color), 2))];
    const Vec3 normal = area_normal(mesh.points, mesh.triangles[face]);
    // An underside is wide, but is seldom of the paint's colour.
    const double area = normal.norm() * (normal.z() < -0.9 * normal.norm() ? 0.01 : 1);
    share = {share.area + area, share.sum + area * channels_of(material.color).cast<double>(),
             index};
  }
  return std::ranges::max_element(shares, {}, [](const auto& one) { return one.second.area; })
      ->second;
}

}  // namespace

void pad_face_arrays(Mesh& mesh, bool coordinates, bool colors, bool parts) {
  const std::size_t faces = mesh.triangles.size();
  if (coordinates || !mesh.texture_coordinates.empty()) {
    const Eigen::Vector2f zero = Eigen::Vector2f::Zero();
    mesh.texture_coordinates.resize(faces, {zero, zero, zero});
  }
  if (colors || !mesh.corner_colors.empty()) {
    for (std::size_t face = mesh.corner_colors.size(); face < faces; ++face) {
      mesh.corner_colors.emplace_back().fill(
          opaque_pixel(mesh.materials[mesh.material_of[face]].color));
    }
  }
  if ((parts || !mesh.part_of.empty()) && mesh.part_of.size() < faces) {
    auto unnamed = std::ranges::find(mesh.part_names, "");
    if (unnamed == mesh.part_names.end()) unnamed = mesh.part_names.emplace(unnamed);
    mesh.part_of.resize(faces, static_cast<std::uint16_t>(unnamed - mesh.part_names.begin()));
  }
}

Color face_color(const Mesh& mesh, std::size_t face) {
  const Material& material = mesh.materials[mesh.material_of[face]];
  if (material.texture != no_texture) {
    return color_of_texel(
        mean_over(*mesh.textures[material.texture], mesh.texture_coordinates[face]));
  }
  if (mesh.corner_colors.empty()) return material.color;
  const auto& [a, b, c] = mesh.corner_colors[face];
  return mix(mix(color_of_texel(a), color_of_texel(b), 0.5F), color_of_texel(c), 1.0F / 3);
}

void set_mean_colors(Mesh& mesh) {
  if (mesh.texture_coordinates.empty() && mesh.corner_colors.empty()) return;
  std::vector<Pixel> means(mesh.triangles.size());
  tbb::parallel_for(std::size_t{0}, means.size(),
                    [&](std::size_t face) { means[face] = opaque_pixel(face_color(mesh, face)); });
  for (const unsigned bits : {8U, 6U, 5U, 4U, 3U}) {
    if (assign_mean_colors(mesh, means, bits, bits > 4 ? most_mean_colors : 60'000)) return;
  }
}

void repaint_main_color(Mesh& mesh, Color color) {
  if (mesh.triangles.empty()) return;
  const ColorShare main = main_color(mesh);
  if (mesh.materials[main.material].texture == no_texture && mesh.corner_colors.empty()) {
    mesh.materials[main.material] = {color, Finish::paint};
    return;
  }
  const Recoloring recolored{(main.sum / main.area).cast<float>(), color};
  for (auto& corners : mesh.corner_colors)
    std::ranges::transform(corners, corners.begin(), recolored);
  for (std::shared_ptr<const Texture>& texture : mesh.textures) {
    Texture changed = *texture;
    tbb::parallel_for(std::size_t{0}, changed.pixels.size(),
                      [&](std::size_t i) { changed.pixels[i] = recolored(changed.pixels[i]); });
    changed.mean = color_of_texel(changed.pixels.back());
    texture = std::make_shared<const Texture>(std::move(changed));
  }
  set_mean_colors(mesh);
}

bool has_missing_texture(const Mesh& mesh) {
  return std::ranges::any_of(mesh.textures, [](const auto& texture) { return texture->missing; });
}

Mesh submesh(const Mesh& mesh, std::span<const std::uint32_t> faces) {
  Mesh part{.materials = mesh.materials, .textures = mesh.textures};
  std::unordered_map<std::uint32_t, std::uint32_t> new_index;
  for (const std::uint32_t face : faces) {
    for (std::uint32_t& corner : part.triangles.emplace_back(mesh.triangles[face])) {
      const auto [entry, added] =
          new_index.try_emplace(corner, static_cast<std::uint32_t>(part.points.size()));
      if (added) part.points.push_back(mesh.points[corner]);
      corner = entry->second;
    }
    part.material_of.push_back(mesh.material_of[face]);
    if (!mesh.texture_coordinates.empty()) {
      part.texture_coordinates.push_back(mesh.texture_coordinates[face]);
    }
    if (!mesh.corner_colors.empty()) part.corner_colors.push_back(mesh.corner_colors[face]);
  }
  return part;
}

}  // namespace crashreel
