// Each point is shared among its four nearest texels, and gaps are filled from coarser levels:
// the pull-push method of Gortler and others, "The Lumigraph" (1996).

#include "crashreel/renderer/clouds/ground_photo.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace crashreel::clouds {
namespace {

// Gaps are filled from texels up to this wide, or as wide as the points' spacing calls for.
constexpr double widest_filling_texel = 0.25;
constexpr std::size_t page_texels = std::size_t{PhotoPage::stride} * PhotoPage::stride;

// Blue, green, red and alpha, from 0 to 255 and premultiplied.
using Texel = float __attribute__((vector_size(16)));
using WholeTexel = std::int32_t __attribute__((vector_size(16)));

// Each part is left in its place until it is a float, which takes no shift by lanes.
inline Texel texel_of(Pixel pixel) {
  const auto whole = static_cast<std::int32_t>(pixel);
  const WholeTexel parts =
      WholeTexel{whole, whole, whole, whole >> 8} & WholeTexel{0xff, 0xff00, 0xff0000, 0xff0000};
  return __builtin_convertvector(parts, Texel) * Texel{1, 0x1p-8F, 0x1p-16F, 0x1p-16F};
}

inline Pixel pixel_of(Texel texel) {
  const WholeTexel parts = __builtin_convertvector(texel + 0.5F, WholeTexel);
  return static_cast<Pixel>(parts[0] | parts[1] << 8 | parts[2] << 16 | parts[3] << 24);
}

// With its alpha multiplied, but to no more than opaque.
inline Texel strengthened(Texel texel, float gain) {
  return texel * (255 / std::max(float{texel[3]}, 255 / gain));
}

std::size_t texel_index(int x, int y) {
  return static_cast<std::size_t>(y) * PhotoPage::stride + static_cast<std::size_t>(x);
}

struct GroundBlock {
  const Selection* points = nullptr;
  Eigen::AlignedBox2d bounds{};  // In the finest texels.
  double area = 0;               // Of the ground that its points lie on, in square metres.

  [[nodiscard]] double spacing() const {
    return std::sqrt(area / static_cast<double>(points->count));
  }
};

GroundBlock ground_block(const Selection& points) {
  const Box3& box = points.block->bounds;
  const auto texels = [](const Vec3& place) {
    return Vec2(PhotoPage::texels_of(place.x()), PhotoPage::texels_of(place.y()));
  };
  // A few points say little of how far apart they are, so they are given their whole chunk.
  const double area = points.block->size() < 16
                          ? 16
                          : std::max(box.sizes().x(), 0.05) * std::max(box.sizes().y(), 0.05);
  return {&points, {texels(box.min()), texels(box.max())}, area};
}

Box2 texels_within(const PhotoPage& page) {
  const double width = PhotoPage::side << page.level;
  const Vec2 corner = Vec2(page.x, page.y) * width;
  // Short of its far edges by less than a step.
  return {corner, corner + Vec2::Constant(width - 0.01)};
}

void deposit_points(std::span<const GroundBlock> blocks, PhotoPage& page) {
  std::vector<Texel> sums(page_texels);
  const int shift = PhotoPage::finest_bits + page.level;
  const std::int64_t width = std::int64_t{PhotoPage::side} << shift;
  const float unit = 1 / static_cast<float>(1 << shift);
  for (const GroundBlock& ground : blocks) {
    const auto& [block, chosen, count] = *ground.points;
    const std::int64_t left =
        std::int64_t{block->chunk[0]} * cloud_grid::chunk_steps - page.x * width;
    const std::int64_t low =
        std::int64_t{block->chunk[1]} * cloud_grid::chunk_steps - page.y * width;
    for (std::size_t i = 0; i < block->size(); ++i) {
      if (!chosen[i]) continue;
      const cloud_grid::Index steps = cloud_grid::steps_of(block->points[i]);
      const std::int64_t x = left + steps[0];
      const std::int64_t y = low + steps[1];
      if (((x | y) & -width) != 0) continue;
      const Texel color = texel_of(cloud_grid::color_of(block->points[i]) | 0xff000000U);
      const Texel upper = color * (static_cast<float>(y & ((1 << shift) - 1)) * unit);
      const Texel lower = color - upper;
      const float across = static_cast<float>(x & ((1 << shift) - 1)) * unit;
      Texel* const sum =
          &sums[texel_index(static_cast<int>(x >> shift), static_cast<int>(y >> shift))];
      sum[0] += lower * (1 - across);
      sum[1] += lower * across;
      sum[PhotoPage::stride] += upper * (1 - across);
      sum[PhotoPage::stride + 1] += upper * across;
    }
  }
  for (std::size_t i = 0; i < page_texels; ++i)
    page.texels[i] = pixel_of(strengthened(sums[i], 1.5F));
}

void pull_from_children(PhotoPage& page) {
  constexpr int half = PhotoPage::side / 2;
  std::vector<Texel> sums(page_texels);
  std::array<Texel, PhotoPage::stride + 2> row;
  row.front() = row.back() = Texel{};
  for (int quarter = 0; quarter < 4; ++quarter) {
    const auto& child = page.children[static_cast<std::size_t>(quarter)];
    for (int y = 0; child && y <= PhotoPage::side; ++y) {
      std::ranges::transform(std::span(child->texels).subspan(texel_index(0, y), PhotoPage::stride),
                             row.begin() + 1, texel_of);
      Texel* const near = &sums[texel_index(quarter % 2 * half, quarter / 2 * half + y / 2)];
      Texel* const far = near + std::ptrdiff_t{y % 2} * PhotoPage::stride;
      for (std::size_t x = 0; x <= half; ++x) {
        const Texel share = (row[2 * x] + row[2 * x + 2]) * 0.25F + row[2 * x + 1] * 0.5F;
        near[x] += share;
        far[x] += share;
      }
    }
  }
  for (std::size_t i = 0; i < page_texels; ++i)
    page.texels[i] = pixel_of(strengthened(sums[i], 0.75F));
}

// False if the page has no points.
bool pull_page(std::span<const GroundBlock> nearby, PhotoPage& page) {
  std::vector<GroundBlock> blocks;
  const Box2 within = texels_within(page);
  double area = 0;
  double count = 0;
  bool denser = false;
  for (const GroundBlock& block : nearby) {
    if (!block.bounds.intersects(within)) continue;
    blocks.push_back(block);
    area += block.area;
    count += static_cast<double>(block.points->count);
    denser = denser || block.spacing() < 1.1 * PhotoPage::texel_size(page.level);
  }
  if (blocks.empty()) return false;
  page.texels.resize(page_texels);
  page.fills_gaps = PhotoPage::texel_size(page.level) <=
                    std::max(widest_filling_texel, 4 * std::sqrt(area / count));
  if (page.level == 0 || (page.fills_gaps && !denser)) {
    deposit_points(blocks, page);
    return true;
  }
  tbb::parallel_for(0, 4, [&](int quarter) {
    auto child = std::make_unique<PhotoPage>();
    child->level = page.level - 1;
    child->x = 2 * page.x + quarter % 2;
    child->y = 2 * page.y + quarter / 2;
    if (pull_page(blocks, *child))
      page.children[static_cast<std::size_t>(quarter)] = std::move(child);
  });
  pull_from_children(page);
  return true;
}

void push_into(const PhotoPage& page, int quarter, PhotoPage& child) {
  constexpr int half = PhotoPage::side / 2;
  std::array<Texel, half + 1> row;
  for (int y = 0; y <= PhotoPage::side; ++y) {
    const Pixel* const near =
        &page.texels[texel_index(quarter % 2 * half, quarter / 2 * half + y / 2)];
    const Pixel* const far = near + std::ptrdiff_t{y % 2} * PhotoPage::stride;
    for (std::size_t x = 0; x <= half; ++x) row[x] = (texel_of(near[x]) + texel_of(far[x])) * 0.25F;
    Pixel* const texels = &child.texels[texel_index(0, y)];
    for (std::size_t x = 0; x <= PhotoPage::side; ++x) {
      const Texel own = texel_of(texels[x]);
      texels[x] = pixel_of(own + (row[x / 2] + row[(x + 1) / 2]) * (1 - own[3] * (1.0F / 255)));
    }
  }
}

void push_down(PhotoPage& page) {
  tbb::parallel_for(0, 4, [&](int quarter) {
    const auto& child = page.children[static_cast<std::size_t>(quarter)];
    if (!child) return;
    if (page.fills_gaps) push_into(page, quarter, *child);
    push_down(*child);
  });
}

}  // namespace

GroundPhoto::GroundPhoto(std::span<const Selection> points) {
  constexpr int chunks_bits =
      PhotoPage::finest_bits + PhotoPage::top_level + PhotoPage::bits - cloud_grid::chunk_bits;
  std::map<std::pair<std::int32_t, std::int32_t>, std::vector<GroundBlock>> groups;
  for (const Selection& selection : points) {
    const cloud_grid::Index& chunk = selection.block->chunk;
    const Vec2 margin = Vec2::Constant(1 + 8 * ground_block(selection).spacing());
    bounds_.extend(in_plan(selection.block->bounds.min()) - margin)
        .extend(in_plan(selection.block->bounds.max()) + margin);
    groups[{chunk[0] >> chunks_bits, chunk[1] >> chunks_bits}].push_back(ground_block(selection));
  }
  for (const auto& [place, blocks] : groups) {
    PhotoPage& top = *(tops_[place] = std::make_unique<PhotoPage>());
    top.level = PhotoPage::top_level;
    top.x = place.first;
    top.y = place.second;
    pull_page(blocks, top);
    push_down(top);
  }
}

const PhotoPage* GroundPhoto::page_at(int level, std::int32_t x, std::int32_t y) const {
  int shift = PhotoPage::top_level - level;
  const auto top = tops_.find({x >> shift, y >> shift});
  if (top == tops_.end()) return nullptr;
  const PhotoPage* page = top->second.get();
  while (shift-- > 0) {
    const auto& child =
        page->children[static_cast<std::size_t>((x >> shift & 1) | (y >> shift & 1) << 1)];
    if (!child) return page->fills_gaps ? page : nullptr;
    page = child.get();
  }
  return page;
}

Pixel GroundPhoto::color_at(const Vec2& place, double width) const {
  const int level =
      std::clamp(std::ilogb(width / PhotoPage::texel_size(0)), 0, PhotoPage::top_level);
  const Vec2 finest(PhotoPage::texels_of(place.x()), PhotoPage::texels_of(place.y()));
  const Eigen::Vector2i index = (finest / (PhotoPage::side << level)).array().floor().cast<int>();
  const PhotoPage* const page = page_at(level, index.x(), index.y());
  if (page == nullptr) return 0;
  const Vec2 at = (finest - texels_within(*page).min()) / (1 << page->level);
  const Eigen::Vector2i whole = at.cast<int>().cwiseMin(PhotoPage::side - 1);
  const Eigen::Vector2f share = (at - whole.cast<double>()).cast<float>();
  const auto along_row = [&](int y) -> Texel {
    const Pixel* const pair = &page->texels[texel_index(whole.x(), y)];
    return texel_of(pair[0]) * (1 - share.x()) + texel_of(pair[1]) * share.x();
  };
  return pixel_of(along_row(whole.y()) * (1 - share.y()) + along_row(whole.y() + 1) * share.y());
}

}  // namespace crashreel::clouds
