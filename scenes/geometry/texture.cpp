#include "crashreel/scenes/geometry/texture.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

// Averages pixels in linear light. Holes add no colour, unless there is nothing else.
class TexelMean {
 public:
  void add(Pixel pixel) {
    const std::uint32_t alpha = pixel >> 24U;
    const std::uint32_t weight = std::max(alpha * 16, 1U);
    for (unsigned part = 0; part < 3; ++part) {
      sums_[part] += std::uint64_t{weight} * tables.linear[pixel >> (8 * part) & 255U];
    }
    weight_ += weight;
    alpha_ += alpha;
    ++count_;
  }

  [[nodiscard]] Pixel pixel() const {
    Pixel mean = (alpha_ + count_ / 2) / count_ << 24U;
    for (unsigned part = 0; part < 3; ++part) {
      mean |= Pixel{tables.encoded[(sums_[part] + weight_ / 2) / weight_]} << (8 * part);
    }
    return mean;
  }

 private:
  // Integers, so that every machine rounds alike. 13 bits tell all 256 codes apart.
  struct Tables {
    std::array<std::uint16_t, 256> linear{};
    std::array<std::uint8_t, 8192> encoded{};

    Tables() noexcept {
      for (std::size_t code = 0; code < linear.size(); ++code) {
        linear[code] = static_cast<std::uint16_t>(
            std::lround(8191 * to_linear(static_cast<float>(code) / 255)));
      }
      std::size_t code = 0;
      for (std::size_t light = 0; light < encoded.size(); ++light) {
        if (code < 255 && 2 * light > std::size_t{linear[code]} + linear[code + 1]) ++code;
        encoded[light] = static_cast<std::uint8_t>(code);
      }
    }
  };
  static inline const Tables tables;

  std::array<std::uint64_t, 3> sums_{};
  std::uint32_t weight_ = 0;
  std::uint32_t alpha_ = 0;
  std::uint32_t count_ = 0;
};

// Where a side is odd, a pixel covers three of the finer level's, so that none is left out.
void fill_mip_level(Pixel* pixels, const TextureLevel& fine, const TextureLevel& coarse) {
  const auto covered = [](int at, int coarse_side, int fine_side) {
    return std::pair(at * fine_side / coarse_side,
                     ((at + 1) * fine_side + coarse_side - 1) / coarse_side);
  };
  std::vector<std::pair<int, int>> columns;
  for (int x = 0; x < coarse.width; ++x) columns.push_back(covered(x, coarse.width, fine.width));
  tbb::parallel_for(0, coarse.height, [&](int y) {
    const auto [top, bottom] = covered(y, coarse.height, fine.height);
    Pixel* out = pixels + coarse.start + std::ptrdiff_t{y} * coarse.width;
    for (const auto& [left, right] : columns) {
      TexelMean mean;
      for (int row = top; row < bottom; ++row) {
        const Pixel* in = pixels + fine.start + std::ptrdiff_t{row} * fine.width;
        for (int column = left; column < right; ++column) mean.add(in[column]);
      }
      *out++ = mean.pixel();
    }
  });
}

int wrapped_texel(float coordinate, int side, Wrap wrap) {
  if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
  if (wrap == Wrap::mirror) coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
  if (!(coordinate > 0)) return 0;
  return std::min(static_cast<int>(std::min(coordinate, 1.0F) * static_cast<float>(side)),
                  side - 1);
}

}  // namespace

Texture make_texture(Image image, std::array<Wrap, 2> wrap, float alpha_cutoff) {
  Texture texture{.pixels = std::move(image.pixels), .wrap = wrap};
  const auto least_alpha =
      static_cast<Pixel>(std::ceil(std::clamp(alpha_cutoff, 0.0F, 1.0F) * 255));
  for (Pixel& pixel : texture.pixels) {
    const bool hole = pixel >> 24U < least_alpha;
    pixel = hole ? pixel & 0xffffffU : pixel | 0xff000000U;
    texture.cut_out |= hole;
  }
  texture.levels = {{0, image.size.width, image.size.height}};
  for (TextureLevel level = texture.levels[0]; level.width > 1 || level.height > 1;) {
    level = {level.start + level.width * level.height, std::max(level.width / 2, 1),
             std::max(level.height / 2, 1)};
    texture.levels.push_back(level);
  }
  const auto total = static_cast<std::size_t>(texture.levels.back().start) + 1;
  texture.pixels.reserve(total);
  texture.pixels.resize(total);
  for (std::size_t i = 1; i < texture.levels.size(); ++i) {
    fill_mip_level(texture.pixels.data(), texture.levels[i - 1], texture.levels[i]);
  }
  texture.mean = color_of_texel(texture.pixels.back());
  return texture;
}

const TextureLevel& finest_level_within(const Texture& texture, int pixels) {
  return *std::ranges::find_if(texture.levels, [&](const TextureLevel& level) {
    return level.width * level.height <= pixels;
  });
}

Pixel texel_at(const Texture& texture, const Eigen::Vector2f& coordinates, std::size_t level) {
  const auto [start, width, height] = texture.levels[level];
  const int at = start + wrapped_texel(coordinates.y(), height, texture.wrap[1]) * width +
                 wrapped_texel(coordinates.x(), width, texture.wrap[0]);
  return texture.pixels[static_cast<std::size_t>(at)];
}

Pixel mean_over(const Texture& texture, const std::array<Eigen::Vector2f, 3>& corners) {
  const Eigen::Vector2f along = corners[1] - corners[0];
  const Eigen::Vector2f across = corners[2] - corners[0];
  const float texels = std::abs(along.x() * across.y() - along.y() * across.x()) / 2 *
                       static_cast<float>(texture.levels[0].width * texture.levels[0].height);
  // The triangle is cut into equal parts, each read from a level whose pixels are no larger than
  // it.
  const int cuts = texels > 256 ? 4 : 2;
  std::size_t level = 0;
  for (float share = texels / static_cast<float>(cuts * cuts);
       share >= 16 && level + 1 < texture.levels.size(); share /= 4) {
    ++level;
  }
  TexelMean mean;
  const auto sample = [&](int i, int j, float offset) {
    const Eigen::Vector2f step =
        (static_cast<float>(i) + offset) * along + (static_cast<float>(j) + offset) * across;
    mean.add(texel_at(texture, corners[0] + step / static_cast<float>(cuts), level));
  };
  for (int i = 0; i < cuts; ++i) {
    for (int j = 0; i + j < cuts; ++j) {
      sample(i, j, 1.0F / 3);
      if (i + j + 1 < cuts) sample(i, j, 2.0F / 3);
    }
  }
  return mean.pixel();
}

Pixel opaque_pixel(Color color) {
  const auto code = [](float part) {
    return static_cast<Pixel>(std::lround(255 * (part > 0 ? std::min(part, 1.0F) : 0)));
  };
  return 0xff000000U | code(color.red) << 16U | code(color.green) << 8U | code(color.blue);
}

}  // namespace crashreel
