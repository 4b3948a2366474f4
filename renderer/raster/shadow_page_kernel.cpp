// Draws triangles into a shadow page. Each sample's value depends only on its own place, so every
// instruction set gives the same page.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crashreel/renderer/raster/shadow_page_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "crashreel/renderer/raster/shadow_page.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> wide;
constexpr hn::RebindToSigned<decltype(wide)> wide_ints;
constexpr hn::CappedTag<float, ShadowPage::block_side> narrow;
constexpr int wide_lanes = static_cast<int>(hn::MaxLanes(wide));
constexpr std::size_t narrow_lanes = hn::MaxLanes(narrow);
constexpr int block_side = ShadowPage::block_side;

// The samples of a run of texels. No two of one texel share a row or a column.
constexpr int samples = 4;
constexpr int run = 4;
alignas(64) constexpr std::array<float, 16> sample_x{
    -0.125F, 0.375F, 0.125F, -0.375F, 0.875F, 1.375F, 1.125F, 0.625F,
    1.875F,  2.375F, 2.125F, 1.625F,  2.875F, 3.375F, 3.125F, 2.625F};
alignas(64) constexpr std::array<float, 16> sample_y{
    -0.375F, -0.125F, 0.375F, 0.125F, -0.375F, -0.125F, 0.375F, 0.125F,
    -0.375F, -0.125F, 0.375F, 0.125F, -0.375F, -0.125F, 0.375F, 0.125F};

/// a·x + b·y + c
struct Linear {
  float a = 0;
  float b = 0;
  float c = 0;
};

/// The depth codes of every sample, texel by texel.
struct Samples {
  ShadowPage& page;
  float* codes;

  [[nodiscard]] float* at(int x, int y) const {
    return codes + (std::ptrdiff_t{y} * page.size.width + x) * samples;
  }
  [[nodiscard]] std::int32_t* blocks(int block_row) const {
    return page.blocks.data() + std::ptrdiff_t{block_row} * (page.size.width / block_side);
  }
};

// Two triangles that share an edge get exactly opposite functions, so no sample falls between.
HWY_INLINE Linear edge_from(const Eigen::Vector3f& from, const Eigen::Vector3f& to) {
  return {from.y() - to.y(), to.x() - from.x(),
          static_cast<float>(double{from.x()} * to.y() - double{to.x()} * from.y())};
}

// The texels whose samples may lie between two coordinates. It is empty if first > last.
HWY_INLINE std::pair<int, int> texels_between(float low, float high, int count) {
  const auto limit = static_cast<float>(count);
  return {static_cast<int>(std::clamp(low + 0.5F, 0.0F, limit)),
          static_cast<int>(std::clamp(high + 1.5F, 0.0F, limit)) - 1};
}

HWY_INLINE std::pair<int, int> span_in_row(const std::array<Linear, 3>& edges, float y, float left,
                                           float right, int width) {
  for (const Linear& edge : edges) {
    if (edge.a == 0) continue;
    const float crossing = -(edge.b * y + std::abs(edge.b) / 2 + edge.c) / edge.a;
    left = edge.a > 0 ? std::max(left, crossing) : left;
    right = edge.a < 0 ? std::min(right, crossing) : right;
  }
  return texels_between(left, right, width);
}

HWY_INLINE void draw_triangle(const Samples& target, PageTriangle corners) {
  auto& [p, q, r] = corners;
  float area = (q.x() - p.x()) * (r.y() - p.y()) - (q.y() - p.y()) * (r.x() - p.x());
  if (area < 0) std::swap(q, r);
  area = std::max(std::abs(area), 1e-12F);
  for (Eigen::Vector3f& corner : corners) corner.z() = target.page.code_of(corner.z());
  const Eigen::Vector3f low = p.cwiseMin(q).cwiseMin(r);
  const Eigen::Vector3f high = p.cwiseMax(q).cwiseMax(r);
  const std::array<Linear, 3> edges{edge_from(p, q), edge_from(q, r), edge_from(r, p)};
  const float per_x = (edges[2].a * (q.z() - p.z()) + edges[0].a * (r.z() - p.z())) / area;
  const float per_y = (edges[2].b * (q.z() - p.z()) + edges[0].b * (r.z() - p.z())) / area;
  const bool thin = area < 2 * std::max(high.x() - low.x(), high.y() - low.y());
  const Size size = target.page.size;
  const auto all = [](float value) HWY_ATTR { return hn::Set(wide, value); };
  const auto whole_span = texels_between(low.x(), high.x(), size.width);

  const auto [top, bottom] = texels_between(low.y(), high.y(), size.height);
  for (int row = top; row <= bottom; ++row) {
    const auto [first, last] =
        high.x() - low.x() < 3 * run
            ? whole_span
            : span_in_row(edges, static_cast<float>(row), low.x(), high.x(), size.width);
    if (first > last) continue;
    for (int block = first / block_side; thin && block <= last / block_side; ++block) {
      std::int32_t& nearest = target.blocks(row / block_side)[block];
      nearest = std::max(nearest, static_cast<std::int32_t>(high.z()));
    }
    for (int column = first / run * run; column <= last; column += run) {
      for (int i = 0; i < run * samples; i += wide_lanes) {
        const auto x = hn::Load(wide, sample_x.data() + i) + all(static_cast<float>(column));
        const auto y = hn::Load(wide, sample_y.data() + i) + all(static_cast<float>(row));
        const auto inside = [&](const Linear& edge) HWY_ATTR {
          return x * all(edge.a) + (y * all(edge.b) + all(edge.c));
        };
        const auto within = hn::Min(hn::Min(inside(edges[0]), inside(edges[1])), inside(edges[2]));
        const auto code =
            (x - all(p.x())) * all(per_x) + (y - all(p.y())) * all(per_y) + all(p.z());
        const auto kept = hn::Min(hn::Max(code, all(low.z())), all(high.z()));
        float* const codes = target.at(column, row) + i;
        hn::Store(hn::Max(hn::Load(wide, codes), hn::IfThenElseZero(within >= all(0), kept)), wide,
                  codes);
      }
    }
  }
}

// Packs a row's texels, and widens the ranges of their columns.
HWY_INLINE void resolve_row(const Samples& target, int row, float* nearest, float* farthest) {
  const int width = target.page.size.width;
  for (int column = 0; column < width; column += wide_lanes) {
    hn::Vec<decltype(wide)> a;
    hn::Vec<decltype(wide)> b;
    hn::Vec<decltype(wide)> c;
    hn::Vec<decltype(wide)> d;
    hn::LoadInterleaved4(wide, target.at(column, row), a, b, c, d);
    const auto near = hn::Max(hn::Max(a, b), hn::Max(c, d));
    const auto far = hn::Min(hn::Min(a, b), hn::Min(c, d));
    const auto zero = hn::Zero(wide);
    // Beside an empty sample, every other counts with the nearest.
    const auto middle = hn::IfThenElse(far > zero, (near + far) * hn::Set(wide, 0.5F),
                                       hn::Min(near, hn::Set(wide, 1)));
    const auto one = hn::Set(wide, 1);
    const auto count = hn::IfThenElseZero(a >= middle, one) + hn::IfThenElseZero(b >= middle, one) +
                       hn::IfThenElseZero(c >= middle, one) + hn::IfThenElseZero(d >= middle, one) -
                       one;
    hn::StoreU(hn::ShiftLeft<17>(hn::ConvertTo(wide_ints, near)) |
                   hn::ShiftLeft<2>(hn::ConvertTo(wide_ints, far)) |
                   hn::ConvertTo(wide_ints, count),
               wide_ints, target.page.texels.data() + std::ptrdiff_t{row} * width + column);
    hn::StoreU(hn::Max(near, hn::LoadU(wide, nearest + column)), wide, nearest + column);
    hn::StoreU(hn::Min(far, hn::LoadU(wide, farthest + column)), wide, farthest + column);
  }
}

HWY_INLINE void resolve(const Samples& target) {
  const Size size = target.page.size;
  std::vector<float> nearest;
  std::vector<float> farthest;
  for (int top = 0; top < size.height; top += block_side) {
    nearest.assign(static_cast<std::size_t>(size.width), 0);
    farthest.assign(nearest.size(), ShadowPage::last_code);
    for (int row = top; row <= std::min(top + block_side, size.height - 1); ++row)
      resolve_row(target, row, nearest.data(), farthest.data());
    std::int32_t* block = target.blocks(top / block_side);
    for (std::size_t left = 0; left < nearest.size(); left += block_side, ++block) {
      const std::size_t next = std::min(left + block_side, nearest.size() - 1);
      float near = nearest[next];
      float far = farthest[next];
      for (std::size_t i = 0; i < block_side; i += narrow_lanes) {
        near = std::max(near,
                        hn::GetLane(hn::MaxOfLanes(narrow, hn::LoadU(narrow, &nearest[left + i]))));
        far = std::min(far,
                       hn::GetLane(hn::MinOfLanes(narrow, hn::LoadU(narrow, &farthest[left + i]))));
      }
      *block =
          std::max(*block, static_cast<std::int32_t>(near)) << 16 | static_cast<std::int32_t>(far);
    }
  }
}

HWY_INLINE void make_quads(ShadowPage& page) {
  const auto all = [](int value) HWY_ATTR { return hn::Set(wide_ints, value); };
  const auto whole = all(ShadowPage::last_code);
  const int width = page.size.width;
  for (int at = 0; at < width * (page.size.height - 1); at += wide_lanes) {
    auto nearest = all(0);
    auto farthest = whole;
    auto covers = all(0);
    for (const int offset : {width + 1, width, 1, 0}) {
      const auto texel = hn::LoadU(wide_ints, page.texels.data() + at + offset);
      const auto near = hn::ShiftRight<17>(texel) & whole;
      const auto far = hn::ShiftRight<2>(texel) & whole;
      const auto full = far > all(0);
      const auto touched = near > all(0);
      nearest = hn::Max(nearest, near);
      farthest = hn::Min(farthest, hn::IfThenElse(full, far, hn::IfThenElse(touched, near, whole)));
      covers = hn::ShiftLeft<3>(covers) |
               hn::IfThenElse(full, all(samples),
                              hn::IfThenElseZero(touched, (texel & all(3)) + all(1)));
    }
    static_assert(ShadowPage::coarse_step == 1 << 5);
    hn::StoreU(hn::ShiftLeft<22>(hn::ShiftRight<5>(nearest)) |
                   hn::ShiftLeft<12>(hn::ShiftRight<5>(farthest)) | covers,
               wide_ints, page.quads.data() + at);
  }
}

void fill_shadow_page(ShadowPage& page, std::span<const PageTriangle> triangles) {
  constexpr std::size_t cache_line = 64;
  thread_local std::vector<float> memory;
  memory.assign(page.quads.size() * samples + cache_line / sizeof(float), 0);
  void* start = memory.data();
  std::size_t room = memory.size() * sizeof(float);
  const Samples target{page, static_cast<float*>(std::align(cache_line, 1, start, room))};
  for (const PageTriangle& triangle : triangles) draw_triangle(target, triangle);
  resolve(target);
  make_quads(page);
}

}  // namespace
}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crashreel::raster {

HWY_EXPORT(fill_shadow_page);

ShadowPage draw_shadow_page(Size size, std::span<const PageTriangle> triangles) {
  if (triangles.empty()) return {};
  float low = triangles[0][0].z();
  float high = low;
  for (const PageTriangle& triangle : triangles) {
    for (const Eigen::Vector3f& corner : triangle) {
      low = std::min(low, corner.z());
      high = std::max(high, corner.z());
    }
  }
  // The margin keeps every code above 1 and under the last, whatever the rounding.
  const float margin = 0.001F * (high - low) + 1e-5F * (std::abs(high) + 1);
  ShadowPage page{size, low - margin, ShadowPage::last_code / (high - low + 2 * margin)};
  page.quads.resize(static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height));
  page.texels.resize(page.quads.size() + 1);  // The last quad reads one more.
  page.blocks.resize(page.quads.size() / ShadowPage::block_side / ShadowPage::block_side);
  HWY_DYNAMIC_DISPATCH(fill_shadow_page)(page, triangles);
  return page;
}

}  // namespace crashreel::raster
#endif
