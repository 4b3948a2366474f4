#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/terrain/mesh_ground.hpp"

namespace crashreel {
namespace {

constexpr int orthophoto_band_rows = 32;

// How many of its texture's pixels a face shows. Colours at its corners need a few.
double texels_of(const Mesh& mesh, std::size_t face) {
  const std::uint16_t texture = mesh.materials[mesh.material_of[face]].texture;
  if (texture == no_texture) return 4;
  const auto& [a, b, c] = mesh.texture_coordinates[face];
  const TextureLevel& level = mesh.textures[texture]->levels[0];
  const Eigen::Vector2f along = b - a;
  const Eigen::Vector2f across = c - a;
  return std::abs(along.x() * across.y() - along.y() * across.x()) / 2.0 * level.width *
         level.height;
}

double ground_texel_size(std::span<const SiteMesh> meshes) {
  double area = 0;
  double texels = 1;
  for (const SiteMesh& one : meshes) {
    for (std::size_t face = 0; face < one.on_ground.size(); ++face) {
      if (!one.on_ground[face]) continue;
      area += area_normal(one.points, one.mesh->triangles[face]).norm() / 2;
      texels += texels_of(*one.mesh, face);
    }
  }
  return std::clamp(std::sqrt(area / texels), 0.005, 0.05);
}

Box2 turned_bounds(std::span<const SiteMesh> meshes, const Eigen::Matrix2d& turn,
                   std::size_t most) {
  Box2 box;
  for (const SiteMesh& one : meshes) {
    const std::size_t step = one.points.size() / most + 1;
    for (std::size_t i = 0; i < one.points.size(); i += step)
      box.extend(turn * in_plan(one.points[i]));
  }
  return box;
}

// It is turned to lie along the site, so that a road at an angle wastes few pixels.
AerialImage blank_orthophoto(std::span<const SiteMesh> meshes) {
  constexpr double most_pixels = 64e6;
  constexpr double longest_side = 32000;
  Eigen::Matrix2d turn;
  double least = HUGE_VAL;
  for (int angle = 0; angle < 90; ++angle) {
    const Eigen::Matrix2d tried =
        Vec2(1, -1).asDiagonal() * Eigen::Rotation2Dd(radians(angle)).toRotationMatrix();
    const double area = turned_bounds(meshes, tried, 10'000).volume();
    if (area < least) std::tie(least, turn) = std::pair(area, tried);
  }
  // Its rows run across the site, as a driver's pixels do, which keeps their reads in the cache.
  const Vec2 rough = turned_bounds(meshes, turn, 10'000).sizes();
  if (rough.x() > rough.y()) turn = (Eigen::Matrix2d{{0, -1}, {1, 0}} * turn).eval();
  const Box2 box = turned_bounds(meshes, turn, SIZE_MAX);
  const double pixel = std::max({ground_texel_size(meshes), std::sqrt(box.volume() / most_pixels),
                                 box.sizes().maxCoeff() / longest_side});
  const Eigen::Vector2i size = (box.sizes() / pixel).cast<int>().array() + 1;
  return {Image({size.x(), size.y()}),
          Eigen::Scaling(1 / pixel) * Eigen::Translation2d(-box.min()) * Eigen::Affine2d(turn)};
}

// `share` is out of 256.
Pixel blended_texels(Pixel from, Pixel to, Pixel share) {
  const auto pair = [&](unsigned shift) {
    const Pixel sum =
        (from >> shift & 0xff00ffU) * (256 - share) + (to >> shift & 0xff00ffU) * share;
    return ((sum + 0x800080U) >> 8U & 0xff00ffU) << shift;
  };
  return pair(0) | pair(8);
}

Pixel bilinear_texel(const Texture& texture, Eigen::Vector2f coordinates, std::size_t level) {
  const auto [start, width, height] = texture.levels[level];
  if (texture.wrap == std::array{Wrap::repeat, Wrap::repeat}) {
    coordinates -= coordinates.array().floor().matrix();
  }
  const float x = coordinates.x() * static_cast<float>(width) - 0.5F;
  const float y = coordinates.y() * static_cast<float>(height) - 0.5F;
  if (!(x >= 0 && y >= 0 && x < static_cast<float>(width - 1) &&
        y < static_cast<float>(height - 1))) {
    return texel_at(texture, coordinates, level);
  }
  const auto across = static_cast<int>(x * 256);
  const auto down = static_cast<int>(y * 256);
  const Pixel* const at =
      texture.pixels.data() + start + std::ptrdiff_t{down / 256} * width + across / 256;
  const auto share = static_cast<Pixel>(across % 256);
  return blended_texels(blended_texels(at[0], at[1], share),
                        blended_texels(at[width], at[width + 1], share),
                        static_cast<Pixel>(down % 256));
}

// Some rows of the photograph, with the height of what each pixel shows.
class OrthophotoBand {
 public:
  OrthophotoBand(AerialImage& photo, int top)
      : photo_(photo),
        top_(top),
        bottom_(std::min(top + orthophoto_band_rows, photo.image.size.height)),
        heights_(Eigen::ArrayXXf::Constant(photo.image.size.width, bottom_ - top, -HUGE_VALF)) {}

  void paint(const SiteMesh& one, std::uint32_t face) {
    const Mesh& mesh = *one.mesh;
    const auto corner = [&](std::size_t i) -> const Vec3& {
      return one.points[mesh.triangles[face][i]];
    };
    const auto pixel = [&](std::size_t i) -> Vec2 { return photo_.to_pixels * in_plan(corner(i)); };
    const Vec2 first = pixel(0);
    Eigen::Matrix2d sides;
    sides << pixel(1) - first, pixel(2) - first;
    const double pixels = std::abs(sides.determinant()) / 2;
    if (pixels < 1e-9) return;
    const Eigen::Matrix2d to_shares = sides.inverse();
    const Box2 box = Box2(first).extend(pixel(1)).extend(pixel(2));
    const Material& material = mesh.materials[mesh.material_of[face]];
    const Texture* texture =
        material.texture != no_texture ? mesh.textures[material.texture].get() : nullptr;
    std::size_t level = 0;
    for (double ratio = texels_of(mesh, face) / pixels;
         texture != nullptr && ratio > 3 && level + 1 < texture->levels.size(); ratio /= 4) {
      ++level;
    }
    const auto color_at = [&](float a, float b, float c) {
      if (texture != nullptr) {
        const auto& at = mesh.texture_coordinates[face];
        return bilinear_texel(*texture, a * at[0] + b * at[1] + c * at[2], level);
      }
      if (mesh.corner_colors.empty()) return opaque_pixel(material.color);
      const auto& at = mesh.corner_colors[face];
      const Color edge =
          mix(color_of_texel(at[0]), color_of_texel(at[1]), b / std::max(a + b, 1e-9F));
      return opaque_pixel(mix(edge, color_of_texel(at[2]), c));
    };
    // The pixels whose centres are in the box.
    const Eigen::Vector2i low =
        (box.min().array() - 0.5).ceil().cast<int>().max(Eigen::Array2i(0, top_));
    const Eigen::Vector2i high = (box.max().array() - 0.5)
                                     .floor()
                                     .cast<int>()
                                     .min(Eigen::Array2i(photo_.image.size.width - 1, bottom_ - 1));
    const bool on_ground = one.on_ground[face];
    for (int y = low.y(); y <= high.y(); ++y) {
      Pixel* const row = photo_.image.canvas().row(y);
      for (int x = low.x(); x <= high.x(); ++x) {
        const Vec2 share = to_shares * (Vec2(x + 0.5, y + 0.5) - first);
        const double rest = 1 - share.sum();
        if (std::min({share.x(), share.y(), rest}) < -1e-6) continue;
        const float height =
            on_ground ? HUGE_VALF
                      : static_cast<float>(rest * corner(0).z() + share.x() * corner(1).z() +
                                           share.y() * corner(2).z());
        if (height <= heights_(x, y - top_)) continue;
        const Pixel color = color_at(static_cast<float>(rest), static_cast<float>(share.x()),
                                     static_cast<float>(share.y()));
        if (color < 0x80000000U) continue;
        heights_(x, y - top_) = height;
        row[x] = color | 0xff000000U;
      }
    }
  }

 private:
  AerialImage& photo_;
  int top_;
  int bottom_;
  Eigen::ArrayXXf heights_;
};

}  // namespace

AerialImage orthophoto(std::span<const SiteMesh> meshes) {
  AerialImage photo = blank_orthophoto(meshes);
  const auto last_row = static_cast<double>(photo.image.size.height - 1);
  const auto band_at = [&](double row) {
    return static_cast<std::size_t>(std::clamp(row, 0.0, last_row)) / orthophoto_band_rows;
  };
  // Each band's faces, by the numbers of their mesh and of themselves.
  std::vector<std::vector<std::array<std::uint32_t, 2>>> bands(band_at(last_row) + 1);
  for (std::uint32_t mesh = 0; mesh < meshes.size(); ++mesh) {
    const SiteMesh& one = meshes[mesh];
    for (std::uint32_t face = 0; face < one.on_ground.size(); ++face) {
      const auto row = [&](std::size_t i) {
        return (photo.to_pixels * in_plan(one.points[one.mesh->triangles[face][i]])).y();
      };
      const auto [top, bottom] = std::minmax({row(0), row(1), row(2)});
      for (std::size_t band = band_at(top); band <= band_at(bottom); ++band) {
        bands[band].push_back({mesh, face});
      }
    }
  }
  tbb::parallel_for(std::size_t{0}, bands.size(), [&](std::size_t i) {
    OrthophotoBand band(photo, static_cast<int>(i) * orthophoto_band_rows);
    for (const auto& [mesh, face] : bands[i]) band.paint(meshes[mesh], face);
  });
  return photo;
}

}  // namespace crashreel
