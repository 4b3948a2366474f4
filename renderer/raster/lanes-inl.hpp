// The vector types and small steps that every part of the tile kernel uses.
#if defined(CRASHREEL_RASTER_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LANES_INL
#undef CRASHREEL_RASTER_LANES_INL
#else
#define CRASHREEL_RASTER_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "crashreel/renderer/raster/frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Mask = hn::Mask<decltype(floats)>;

/// The inverse depth of the sky.
constexpr float nowhere = -1e30F;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Ints all(std::int32_t value) { return hn::Set(ints, value); }
HWY_INLINE Mask no_lanes() { return all(0.0F) > all(1.0F); }
HWY_INLINE Floats to_floats(Ints value) { return hn::ConvertTo(floats, value); }
HWY_INLINE Ints truncated(Floats value) { return hn::ConvertTo(ints, value); }
HWY_INLINE Floats between(Floats value, float low, float high) {
  return hn::Min(hn::Max(value, all(low)), all(high));
}
HWY_INLINE Floats blend(Floats from, Floats to, Floats share) { return from + (to - from) * share; }
/// Loaded, since Highway's own Iota is put together a lane at a time.
HWY_INLINE Ints counting_from(int first) {
  alignas(64) static constexpr std::int32_t counts[]{0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
  return hn::Load(ints, counts) + all(first);
}
HWY_INLINE float least(Floats value) { return hn::GetLane(hn::MinOfLanes(floats, value)); }
HWY_INLINE float most(Floats value) { return hn::GetLane(hn::MaxOfLanes(floats, value)); }

/// A bit for each lane.
HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(floats, mask, bytes.data());
  return bytes[0] + bytes[1] * 256U;
}

/// One number for each pixel of a tile, row after row.
template <class Number>
struct TileBuffer {
  // Padded, or one pixel's numbers in many buffers would all fall in the same sets of the cache.
  alignas(64) Number values[tile_pixels + 48];

  HWY_INLINE auto operator[](int pixel) const {
    return hn::Load(hn::Rebind<Number, decltype(floats)>(), values + pixel);
  }
  template <class Vector>
  HWY_INLINE void set(int pixel, Vector value) {
    hn::Store(value, hn::DFromV<Vector>(), values + pixel);
  }
  HWY_INLINE void fill(Number value, int pixels = tile_pixels) {
    for (int pixel = 0; pixel < pixels; pixel += lanes) set(pixel, all(value));
  }
};

using PixelBuffer = TileBuffer<std::int32_t>;

struct Colors {
  Floats red;
  Floats green;
  Floats blue;

  HWY_INLINE Colors operator+(const Colors& other) const {
    return {red + other.red, green + other.green, blue + other.blue};
  }
  HWY_INLINE Colors operator-(const Colors& other) const {
    return {red - other.red, green - other.green, blue - other.blue};
  }
  HWY_INLINE Colors operator*(const Colors& other) const {
    return {red * other.red, green * other.green, blue * other.blue};
  }
};

HWY_INLINE Colors all(Color color) { return {all(color.red), all(color.green), all(color.blue)}; }
HWY_INLINE Colors blend(const Colors& from, const Colors& to, Floats share) {
  return {blend(from.red, to.red, share), blend(from.green, to.green, share),
          blend(from.blue, to.blue, share)};
}
HWY_INLINE Colors scaled(const Colors& colors, Floats gain) {
  return {colors.red * gain, colors.green * gain, colors.blue * gain};
}
HWY_INLINE Colors chosen(Mask mask, const Colors& yes, const Colors& no) {
  return {hn::IfThenElse(mask, yes.red, no.red), hn::IfThenElse(mask, yes.green, no.green),
          hn::IfThenElse(mask, yes.blue, no.blue)};
}

template <int shift>
HWY_INLINE Floats byte_of(Ints words) {
  return to_floats(hn::ShiftRight<shift>(words) & all(255));
}

HWY_INLINE Colors unpacked(Ints pixels) {
  return scaled({byte_of<16>(pixels), byte_of<8>(pixels), byte_of<0>(pixels)}, all(1.0F / 255));
}

constexpr auto opaque = static_cast<std::int32_t>(0xff000000);

/// From 0 to 255. No part may be negative.
HWY_INLINE Colors in_levels(const Colors& colors) {
  const Floats one = all(1.0F);
  return scaled({hn::Min(colors.red, one), hn::Min(colors.green, one), hn::Min(colors.blue, one)},
                all(255.0F));
}

HWY_INLINE Ints packed_levels(const Colors& levels) {
  return hn::ShiftLeft<16>(hn::NearestInt(levels.red)) |
         hn::ShiftLeft<8>(hn::NearestInt(levels.green)) | hn::NearestInt(levels.blue) | all(opaque);
}

HWY_INLINE Ints packed(const Colors& colors) { return packed_levels(in_levels(colors)); }

struct ColorBuffer {
  TileBuffer<float> red;
  TileBuffer<float> green;
  TileBuffer<float> blue;

  HWY_INLINE Colors operator[](int pixel) const { return {red[pixel], green[pixel], blue[pixel]}; }
  HWY_INLINE void set(int pixel, const Colors& colors) {
    red.set(pixel, colors.red);
    green.set(pixel, colors.green);
    blue.set(pixel, colors.blue);
  }
};

/// `x` and `y` count pixels from the corner of the slope's primitive.
HWY_INLINE Floats value_at(const Slope& slope, Floats x, Floats y) {
  return all(slope.at_corner) + all(slope.per_y) * y + all(slope.per_x) * x;
}

inline float in_pixels(int subpixel_count) {
  return static_cast<float>(subpixel_count) / subpixels;
}
HWY_INLINE Floats in_pixels(Ints subpixel_count) {
  return to_floats(subpixel_count) * all(1.0F / subpixels);
}

struct Points {
  Floats x;
  Floats y;
  Floats z;
};

HWY_INLINE Points all(const Float3& point) { return {all(point[0]), all(point[1]), all(point[2])}; }
HWY_INLINE Floats dot(const Points& a, const Points& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Points scaled(const Points& points, Floats gain) {
  return {points.x * gain, points.y * gain, points.z * gain};
}
HWY_INLINE Points normalized(const Points& points) {
  return scaled(points, all(1.0F) / hn::Sqrt(dot(points, points) + all(1e-30F)));
}

/// Four numbers for each lane.
struct Quads {
  Floats first;
  Floats second;
  Floats third;
  Floats fourth;
};

HWY_INLINE Quads all(const Float4& values) {
  return {all(values[0]), all(values[1]), all(values[2]), all(values[3])};
}

HWY_INLINE Quads values_at(const Varyings& varyings, Floats x, Floats y) {
  const auto value = [&](std::size_t i) HWY_ATTR {
    return value_at({varyings.at_corner[i], varyings.per_x[i], varyings.per_y[i]}, x, y);
  };
  return {value(0), value(1), value(2), value(3)};
}

/// Reads a lane's four after another's.
HWY_INLINE Quads quads_from(const Float4* values) {
  Quads quads;
  hn::LoadInterleaved4(floats, values->data(), quads.first, quads.second, quads.third,
                       quads.fourth);
  return quads;
}

/// Points that are to be lit, in world axes.
struct SurfacePoints {
  Points place;       ///< From the eye.
  Points normal;      ///< Unit, on the side that is seen.
  Points to_eye;      ///< Unit.
  Floats distance;    ///< Through the air, so 0 in an orthographic view.
  Floats pixel_size;  ///< In metres, across the line of sight.
};

/// Where pixels look, less the frame's `ahead`. `x` and `y` count from the picture's corner.
HWY_INLINE Points off_axis(const Frame& frame, Floats x, Floats y) {
  const Floats right = x + all(0.5F - 0.5F * static_cast<float>(frame.size.width));
  const Floats down = y + all(0.5F - 0.5F * static_cast<float>(frame.size.height));
  return {right * all(frame.right[0]) + down * all(frame.down[0]),
          right * all(frame.right[1]) + down * all(frame.down[1]),
          right * all(frame.right[2]) + down * all(frame.down[2])};
}

HWY_INLINE Floats depth_of(const Frame& frame, Floats inverse_depth) {
  return frame.orthographic ? hn::Neg(inverse_depth) : all(1.0F) / inverse_depth;
}

/// The places that pixels show at these depths, from the eye.
HWY_INLINE Points places_at(const Frame& frame, const Points& off, Floats depth) {
  const Floats spread = frame.orthographic ? all(1.0F) : depth;
  return {off.x * spread + all(frame.ahead[0]) * depth,
          off.y * spread + all(frame.ahead[1]) * depth,
          off.z * spread + all(frame.ahead[2]) * depth};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
