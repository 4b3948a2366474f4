#include "crashreel/renderer/raster/surface_textures.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numeric>
#include <random>

namespace crashreel::raster {
namespace {

constexpr int surface_side = 1 << surface_side_bits;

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

std::size_t wrapped_texel(int x, int y, int side) {
  return static_cast<std::size_t>(std::ptrdiff_t{y & (side - 1)} * side + (x & (side - 1)));
}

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
        float& texel = field[wrapped_texel(x, y, surface_side)];
        texel += dabs.solid ? (value + dabs.dome * inside - texel) * std::min(3 * inside, 1.0F)
                            : value * inside;
      }
    }
  }
}

// With a tent of four texels each way, which leaves much less to crawl than a box of two does.
std::vector<float> halved_field(const std::vector<float>& field, int side) {
  const int half = side / 2;
  std::vector<float> coarser(field.size() / 4);
  for (int y = 0; y < half; ++y) {
    for (int x = 0; x < half; ++x) {
      const auto row = [&](int down) {
        const auto at = [&](int right) {
          return field[wrapped_texel(2 * x + right, 2 * y + down, side)];
        };
        return at(-1) + 3 * (at(0) + at(1)) + at(2);
      };
      coarser[wrapped_texel(x, y, half)] = (row(-1) + 3 * (row(0) + row(1)) + row(2)) / 64;
    }
  }
  return coarser;
}

std::vector<std::int32_t> packed_field(const std::vector<float>& field, int side, float mean) {
  std::vector<std::uint8_t> bytes(field.size());
  std::ranges::transform(field, bytes.begin(), [&](float value) {
    return static_cast<std::uint8_t>(std::clamp(128.5F + 256 * (value - mean), 0.0F, 255.0F));
  });
  std::vector<std::int32_t> words(field.size());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto at = [&](int right, int down) -> std::uint32_t {
        return bytes[wrapped_texel(x + right, y + down, side)];
      };
      words[wrapped_texel(x, y, side)] =
          static_cast<std::int32_t>(at(0, 0) | at(1, 0) << 8U | at(0, 1) << 16U | at(1, 1) << 24U);
    }
  }
  return words;
}

SurfaceTexture texture_from(std::initializer_list<Dabs> layers) {
  std::minstd_rand random(static_cast<std::uint32_t>(layers.size()));
  std::vector<float> field(std::size_t{surface_side} * surface_side);
  for (const Dabs& dabs : layers) scatter_dabs(field, dabs, random);
  const auto mean = static_cast<float>(std::accumulate(field.begin(), field.end(), 0.0) /
                                       static_cast<double>(field.size()));
  SurfaceTexture texture;
  int side = surface_side;
  for (std::vector<std::int32_t>& level : texture) {
    level = packed_field(field, side, mean);
    field = halved_field(field, side);
    side /= 2;
  }
  return texture;
}

}  // namespace

const SurfaceTexture* texture_of(SurfaceKind kind) {
  switch (kind) {
    case SurfaceKind::asphalt:
    case SurfaceKind::paint: {  // It is thin, and wears as the road under it does.
      static const SurfaceTexture asphalt = texture_from(
          {{0.022, 0.017, 0.5, 0.12F}, {0.06, 0.05, 0.8, 0.035F}, {0.2, 0.16, 1, 0.016F}});
      return &asphalt;
    }
    case SurfaceKind::concrete: {
      static const SurfaceTexture concrete =
          texture_from({{0.02, 0.02, 0.25, 0.045F}, {0.16, 0.13, 1.5, 0.014F}});
      return &concrete;
    }
    case SurfaceKind::gravel: {
      static const SurfaceTexture gravel =
          texture_from({{0.045, 0.032, 1.6, 0.17F, true, 0.22F}, {0.2, 0.16, 1, 0.04F}});
      return &gravel;
    }
    case SurfaceKind::soil: {
      static const SurfaceTexture soil = texture_from({{0.045, 0.035, 0.2, 0.1F, true, 0.08F},
                                                       {0.1, 0.07, 1, 0.06F},
                                                       {0.35, 0.25, 1.5, 0.04F}});
      return &soil;
    }
    case SurfaceKind::grass: {
      static const SurfaceTexture grass = texture_from(
          {{0.09, 0.014, 0.8, 0.17F, true}, {0.13, 0.09, 1, 0.08F}, {0.36, 0.28, 1, 0.04F}});
      return &grass;
    }
    case SurfaceKind::water: {
      static const SurfaceTexture water = texture_from({{0.6, 0.16, 2, 0.035F}});
      return &water;
    }
    case SurfaceKind::plain:
      break;
  }
  return nullptr;
}

}  // namespace crashreel::raster
