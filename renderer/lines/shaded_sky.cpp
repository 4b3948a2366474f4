#include "crashreel/renderer/lines/shaded_sky.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/renderer/lines/bands.hpp"
#include "crashreel/renderer/look.hpp"
#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel::lines {
namespace {

constexpr double haze_step = 0.02;

Color sky_behind(const Vec3& camera, const Stage& stage) {
  const Vec3 toward =
      -(stage.projector.rotation.transpose() * stage.projector.toward_eye(camera).normalized());
  return sky_color(stage.lighting, toward.cast<float>());
}

std::vector<Color> sky_column(double x, const Stage& stage) {
  constexpr int intervals = 32;
  const Projector& projector = stage.projector;
  std::vector<Color> stops;
  for (int stop = 0; stop <= intervals; ++stop) {
    const Vec2 pixel(x, 2 * projector.centre.y() * stop / intervals);
    stops.push_back(sky_behind(at_height((pixel - projector.centre) / projector.scale, 1), stage));
  }
  return stops;
}

bool looks_the_same(Color a, Color b) {
  return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green),
                   std::abs(a.blue - b.blue)}) < 1.5F / 255;
}

}  // namespace

// A gradient changes along one line only, so the glow round the sun takes several upright strips.
void add_sky(std::vector<Mark>& marks, const Stage& stage) {
  constexpr int most_strips = 96;
  const Vec2 size = 2 * stage.projector.centre;
  const double width = size.x() / most_strips;
  std::vector<Gradient> strips;
  for (int strip = 0; strip < most_strips; ++strip) {
    std::vector<Color> stops = sky_column((strip + 0.5) * width, stage);
    if (strips.empty() || !std::ranges::equal(stops, strips.back().stops, looks_the_same)) {
      strips.push_back(
          {{Vec2(strip * width, 0), size}, Vec2::Zero(), {0, size.y()}, std::move(stops)});
    }
    // Each runs on under the next, so that no hairline shows between them.
    strips.back().area.max().x() = std::min((strip + 2) * width, size.x());
  }
  marks.insert(marks.end(), strips.begin(), strips.end());
}

// Haze mixes in linear light, but a drawing's layers mix in sRGB. The depth of each layer is the
// one at which the two agree for ground of a usual colour.
void add_haze(std::vector<Mark>& marks, const Stage& stage,
              const std::vector<FaceFragment>& ground) {
  const double density = stage.lighting.haze;
  if (density == 0) return;
  const Vec3 ahead(std::cos(stage.view.azimuth), std::sin(stage.view.azimuth), 0);
  const Color air = sky_color(stage.lighting, ahead.cast<float>());
  const float land = shade_ground(stage.lighting, {0.45F, 0.45F, 0.45F}, 1).green;
  const float bright = std::max(air.green, land + 0.01F);
  std::vector<double> thresholds;
  for (int level = 0; (level + 1) * haze_step < 1; ++level) {
    const float seen = std::lerp(land, bright, static_cast<float>((level + 0.5) * haze_step));
    const double share =
        (to_linear(seen) - to_linear(land)) / (to_linear(bright) - to_linear(land));
    thresholds.push_back(-density * std::sqrt((1 - share) / share));
  }
  Bands bands(std::move(thresholds));
  for (const FaceFragment& fragment : ground) {
    Piece piece = fragment.piece;
    for (Vec3& corner : piece) corner.z() = -corner.z();
    bands.add(piece);
  }
  double clear = 1;
  for (Band& band : bands.stack(0.25)) {
    const double before = std::exchange(clear, 1 - band.level * haze_step);
    if (band.level == 0) continue;
    marks.emplace_back(
        Shape{std::move(band.paths), air, {}, static_cast<float>(1 - clear / before)});
  }
}

Color through_haze(Color color, const Vec3& camera, const Stage& stage) {
  if (stage.lighting.haze == 0) return color;
  const Vec3 offset = stage.projector.rotation.transpose() * camera;
  return through_air(stage.lighting, color, offset.cast<float>());
}

}  // namespace crashreel::lines
