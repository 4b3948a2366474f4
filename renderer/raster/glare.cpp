#include "crashreel/renderer/raster/glare.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crashreel/scenes/light/beam.hpp"

namespace crashreel::raster {
namespace {

constexpr std::size_t source_samples = 32;
constexpr double glare_lens_radius = 0.09;
// A lamp's own housing is this near, and does not hide it.
constexpr double glare_housing_depth = 0.45;

// The disc on the picture that gives a halo. It is sampled widely enough that a post which passes
// in front dims it gradually.
struct GlareSource {
  Halo halo{};
  Halo fog_glow{};
  double disc = 0;
  float hidden_above = 0;  ///< An inverse depth.
  std::array<float, source_samples> seen{};
};

const std::array<Vec2, source_samples>& disc_samples() {
  static const auto samples = [] {
    std::array<Vec2, source_samples> points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto count = static_cast<double>(i);
      points[i] = Eigen::Rotation2Dd(count * pi * (3 - std::sqrt(5.0))) *
                  Vec2(std::sqrt((count + 0.5) / source_samples), 0);
    }
    return points;
  }();
  return samples;
}

Vec2 sample_place(const GlareSource& source, std::size_t sample) {
  return Vec2(source.halo.middle[0], source.halo.middle[1]) + source.disc * disc_samples()[sample];
}

Halo halo_of(const Vec2& middle, double core, double radius, const Rgb& color, double peak) {
  const Rgb scaled = color * static_cast<float>(peak) / std::max(color.maxCoeff(), 1e-6F);
  return {{static_cast<float>(middle.x()), static_cast<float>(middle.y())},
          static_cast<float>(core),
          static_cast<float>(radius),
          {scaled[0], scaled[1], scaled[2]}};
}

bool is_visible(const Halo& halo) {
  return std::max({halo.color.red, halo.color.green, halo.color.blue}) > 1e-4F;
}

std::optional<GlareSource> glare_of_lamp(const Lamp& lamp, const Daylight& day, Size size,
                                         const Projector& projector) {
  const Vec3 camera = projector.to_camera(lamp.to_world.translation());
  if (camera.z() < 2 * glare_housing_depth || projector.outcode(camera) != 0) return {};
  const double distance = camera.norm();
  const double lux =
      candelas_toward(lamp, (projector.eye - lamp.to_world.translation()) / distance) /
      (distance * distance);
  const bool white_light = lamp.kind == LampKind::street || lamp.kind == LampKind::head;
  // The halo grows far more slowly than the light, so that near lamps do not fill the picture.
  const auto halo_for = [&](double light, double widening, double peak) {
    const double core = std::min(
        0.017 * std::pow(light * day.exposure / pi, 0.27) * projector.scale, 0.014 * size.height);
    // One that is smaller than a pixel would twinkle, so it is dimmed instead.
    const double drawn = std::max(core * widening, 1.0);
    const double share = std::clamp((core * core - 0.01) / 0.99, 0.0, 1.0);
    return halo_of(projector.to_picture(camera), drawn, 14 * drawn / std::sqrt(widening),
                   to_linear(lamp.color), peak * share);
  };
  // Fog that is lit glows most when about a third of the light comes through.
  const double depth = day.extinction * distance;
  const Halo halo = halo_for(lux * std::exp(-depth), white_light ? 1 : 1.5, white_light ? 3 : 1.2);
  const Halo glow = halo_for(lux, 6, 0.5 * depth * std::exp(-depth));
  if (!is_visible(halo) && !is_visible(glow)) return {};
  return GlareSource{
      .halo = halo,
      .fog_glow = glow,
      .disc = std::max(glare_lens_radius * projector.pixels_per_metre(camera.z()), 1.5),
      .hidden_above = static_cast<float>(1 / (camera.z() - glare_housing_depth))};
}

std::optional<GlareSource> glare_of_sun(const Daylight& day, const Projector& projector) {
  const Vec3 camera = projector.rotation * day.to_sun.cast<double>();
  const double lowness = std::min((0.5 - day.to_sun.z()) / 0.25, 1.0);
  if (!day.sun_shines || lowness <= 0 || projector.outcode(camera * 1000) != 0) return {};
  const double strength = std::min(luminance_of(day.sun) * day.exposure / pi, 1.0);
  return GlareSource{.halo = halo_of(projector.to_picture(camera), 0.075 * projector.scale,
                                     0.9 * projector.scale, day.sun, lowness * strength),
                     .disc = std::max(0.012 * projector.scale, 1.5)};
}

void hide_behind(const Primitive& primitive, float opacity, GlareSource& source) {
  const auto [x, y] = source.halo.middle;
  if (x + source.disc < primitive.left || x - source.disc > primitive.right + 1 ||
      y + source.disc < primitive.top || y - source.disc > primitive.bottom + 1) {
    return;
  }
  const Slope& slope = primitive.inverse_depth;
  const auto inverse_depth_at = [&](double right, double down) {
    return slope.at_corner + slope.per_x * (right - primitive.left - 0.5) +
           slope.per_y * (down - primitive.top - 0.5);
  };
  const auto leaves_disc_out = [&](const EdgeFunction& edge) {
    const double reach = (std::abs(edge.a) + std::abs(edge.b)) * (source.disc + 1);
    return (edge.a * double{source.halo.middle[0]} + edge.b * double{source.halo.middle[1]} +
            reach) *
                   subpixels +
               static_cast<double>(edge.c) <
           0;
  };
  const double nearest =
      inverse_depth_at(x, y) + (std::abs(slope.per_x) + std::abs(slope.per_y)) * source.disc;
  if (nearest <= source.hidden_above || std::ranges::any_of(primitive.edges, leaves_disc_out))
    return;
  for (std::size_t i = 0; i < source_samples; ++i) {
    const Vec2 place = sample_place(source, i);
    const auto sub_x = static_cast<std::int64_t>(place.x() * subpixels);
    const auto sub_y = static_cast<std::int64_t>(place.y() * subpixels);
    const auto inside = [&](const EdgeFunction& edge) {
      return edge.a * sub_x + edge.b * sub_y + edge.c >= 0;
    };
    if (std::ranges::all_of(primitive.edges, inside) &&
        inverse_depth_at(place.x(), place.y()) > source.hidden_above) {
      source.seen[i] = std::min(source.seen[i], 1 - opacity);
    }
  }
}

// Sources are sorted into tiles, so that most primitives are dismissed at one look.
void find_hidden_samples(const Frame& frame, std::vector<GlareSource>& sources) {
  const int columns = (frame.size.width - 1) / tile_width + 1;
  const int rows = (frame.size.height - 1) / tile_height + 1;
  std::vector<std::vector<GlareSource*>> tiles(static_cast<std::size_t>(columns * rows));
  const auto for_each_tile = [&](int left, int top, int right, int bottom, const auto& visit) {
    for (int row = std::max(top, 0) / tile_height; row <= std::min(bottom / tile_height, rows - 1);
         ++row) {
      for (int column = std::max(left, 0) / tile_width;
           column <= std::min(right / tile_width, columns - 1); ++column) {
        visit(tiles.begin()[std::ptrdiff_t{row} * columns + column]);
      }
    }
  };
  const Box2 picture(Vec2::Zero(), Vec2(frame.size.width, frame.size.height));
  for (GlareSource& source : sources) {
    for (std::size_t i = 0; i < source_samples; ++i) {
      source.seen[i] = picture.contains(sample_place(source, i)) ? 1 : 0;
    }
    const auto x = static_cast<int>(source.halo.middle[0]);
    const auto y = static_cast<int>(source.halo.middle[1]);
    const int disc = static_cast<int>(source.disc) + 1;
    for_each_tile(x - disc, y - disc, x + disc, y + disc,
                  [&](auto& tile) { tile.push_back(&source); });
  }
  const auto hide = [&](const Primitive& primitive, float opacity) {
    const int area = (primitive.right - primitive.left) * (primitive.bottom - primitive.top);
    if (area / tile_pixels > std::ssize(sources)) {
      for (GlareSource& source : sources) hide_behind(primitive, opacity, source);
      return;
    }
    for_each_tile(primitive.left, primitive.top, primitive.right, primitive.bottom,
                  [&](const auto& tile) {
                    for (GlareSource* source : tile) hide_behind(primitive, opacity, *source);
                  });
  };
  for (const GroundPrimitive& primitive : frame.ground) hide(primitive, 1);
  for (const ObjectPrimitive& primitive : frame.objects) hide(primitive, primitive.opacity);
}

void add_to_bands(const Halo& halo, Glare& glare) {
  const int last = static_cast<int>(glare.bands.size()) - 1;
  const auto band_of = [&](float y) {
    return std::clamp(static_cast<int>(y) / tile_height, 0, last);
  };
  for (int band = band_of(halo.middle[1] - halo.radius);
       band <= band_of(halo.middle[1] + halo.radius); ++band) {
    glare.bands[static_cast<std::size_t>(band)].push_back(halo);
  }
}

}  // namespace

Glare find_glare(const Frame& frame, std::span<const Lamp* const> lamps, const Daylight& day,
                 const Projector& projector) {
  if (frame.orthographic || frame.over_backdrop) return {};
  std::vector<GlareSource> sources;
  if (const auto sun = glare_of_sun(day, projector)) sources.push_back(*sun);
  for (const Lamp* lamp : lamps) {
    if (const auto source = glare_of_lamp(*lamp, day, frame.size, projector)) {
      sources.push_back(*source);
    }
  }
  if (sources.empty()) return {};
  find_hidden_samples(frame, sources);
  Glare glare;
  glare.bands.resize(static_cast<std::size_t>(frame.size.height - 1) / tile_height + 1);
  for (const GlareSource& source : sources) {
    const float seen =
        std::accumulate(source.seen.begin(), source.seen.end(), 0.0F) / source_samples;
    for (Halo halo : {source.halo, source.fog_glow}) {
      halo.color = halo.color * seen;
      if (is_visible(halo)) add_to_bands(halo, glare);
    }
  }
  return glare;
}

}  // namespace crashreel::raster
