#include "crashreel/scenes/roads/surface_grain.hpp"

#include <algorithm>
#include <initializer_list>
#include <numeric>
#include <random>
#include <utility>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

// Ellipses that are scattered at random, each lighter or darker than the mean. None is large or
// strong enough to be taken for a mark on the road.
struct Dabs {
  double length = 0;  // In metres.
  double width = 0;
  double cover = 1;    // How many lie on a place, on average.
  float contrast = 0;  // The most that one changes the brightness.
  bool solid = false;  // It hides what is under it, as a stone does. Otherwise it is soft.
  float dome = 0;      // How much darker its rim is than its middle.
};

void scatter_dabs(std::vector<float>& field, const Dabs& dabs, std::minstd_rand& random) {
  const auto share = [&] { return static_cast<float>(random() >> 7U) * 0x1p-24F; };
  const double area = pi / 4 * dabs.length * dabs.width / (surface_texel * surface_texel);
  const auto count = static_cast<int>(dabs.cover * static_cast<double>(field.size()) / area);
  for (int dab = 0; dab < count; ++dab) {
    const float middle_x = share() * surface_side;
    const float middle_y = share() * surface_side;
    const float size = (0.3F + 0.4F * share()) / static_cast<float>(surface_texel);
    const float value = (2 * share() - 1) * dabs.contrast;
    const float way_x = share() - 0.5F;
    const Eigen::Vector2f way = Eigen::Vector2f(way_x, share() - 0.5F + 0x1p-25F).normalized();
    const float half_length = size * static_cast<float>(dabs.length);
    const float half_width = size * static_cast<float>(dabs.width);
    const Eigen::Vector2f along = way / half_length;
    const Eigen::Vector2f across = way.unitOrthogonal() / half_width;
    const float reach_x = Eigen::Vector2f(way.x() * half_length, way.y() * half_width).norm();
    const float reach_y = Eigen::Vector2f(way.y() * half_length, way.x() * half_width).norm();
    const auto last_x = static_cast<int>(middle_x + reach_x);
    const auto last_y = static_cast<int>(middle_y + reach_y);
    for (auto y = static_cast<int>(middle_y - reach_y); y <= last_y; ++y) {
      for (auto x = static_cast<int>(middle_x - reach_x); x <= last_x; ++x) {
        const float off_x = static_cast<float>(x) - middle_x;
        const float off_y = static_cast<float>(y) - middle_y;
        const float u = off_x * along.x() + off_y * along.y();
        const float v = off_x * across.x() + off_y * across.y();
        const float inside = std::max(1 - u * u - v * v, 0.0F);
        float& texel = field[repeated_texel(x, y, surface_side)];
        texel += dabs.solid ? (value + dabs.dome * inside - texel) * std::min(3 * inside, 1.0F)
                            : value * inside;
      }
    }
  }
}

SurfaceGrain grain_from(std::initializer_list<Dabs> layers) {
  std::minstd_rand random(static_cast<std::uint32_t>(layers.size()));
  std::vector<float> field(std::size_t{surface_side} * surface_side);
  for (const Dabs& dabs : layers) scatter_dabs(field, dabs, random);
  const auto mean = static_cast<float>(std::accumulate(field.begin(), field.end(), 0.0) /
                                       static_cast<double>(field.size()));
  return {std::move(field), mean};
}

}  // namespace

SurfaceGrain grain_of(SurfaceKind kind) {
  switch (kind) {
    case SurfaceKind::asphalt:
    case SurfaceKind::paint:  // It is thin, and wears as the road under it does.
      return grain_from(
          {{0.022, 0.017, 0.5, 0.12F}, {0.06, 0.05, 0.8, 0.035F}, {0.2, 0.16, 1, 0.016F}});
    case SurfaceKind::concrete:
      return grain_from({{0.02, 0.02, 0.25, 0.045F}, {0.16, 0.13, 1.5, 0.014F}});
    case SurfaceKind::gravel:
      return grain_from({{0.045, 0.032, 1.6, 0.17F, true, 0.22F}, {0.2, 0.16, 1, 0.04F}});
    case SurfaceKind::soil:
      return grain_from({{0.045, 0.035, 0.2, 0.1F, true, 0.08F},
                         {0.1, 0.07, 1, 0.06F},
                         {0.35, 0.25, 1.5, 0.04F}});
    case SurfaceKind::grass:
      return grain_from(
          {{0.09, 0.014, 0.8, 0.17F, true}, {0.13, 0.09, 1, 0.08F}, {0.36, 0.28, 1, 0.04F}});
    case SurfaceKind::water:
      return grain_from({{0.6, 0.16, 2, 0.035F}});
    case SurfaceKind::plain:
      break;
  }
  return grain_from({});
}

Texture grain_texture(const SurfaceGrain& grain, Color color) {
  // At full size it would look sharper than the ground, whose filter is softer than a mesh's.
  constexpr int side = surface_side / 2;
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      float sum = 0;
      for (int i = 0; i < 4; ++i)
        sum += grain.field[repeated_texel(2 * x + i % 2, 2 * y + i / 2, surface_side)];
      image.pixels[repeated_texel(x, y, side)] = opaque_pixel(color * (1 + sum / 4 - grain.mean));
    }
  }
  return make_texture(std::move(image));
}

}  // namespace crashreel
