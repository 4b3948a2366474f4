#include "crashreel/scenes/light/beam.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace crashreel {
namespace {

constexpr BeamGrid headlamp_grid{.columns = 257, .rows = 257, .across = 0.2F, .up = 0.08F};

struct AngleSpan {
  std::size_t before = 0;
  std::size_t after = 0;
  double share = 0;
};

std::optional<AngleSpan> span_holding(const std::vector<double>& angles, double angle) {
  constexpr double slack = 1e-6;
  if (angle < angles.front() - slack || angle > angles.back() + slack) return {};
  if (angles.size() == 1) return AngleSpan{};
  const auto after = static_cast<std::size_t>(
      std::upper_bound(angles.begin() + 1, angles.end() - 1, angle) - angles.begin());
  const double share = (angle - angles[after - 1]) / (angles[after] - angles[after - 1]);
  return AngleSpan{after - 1, after, std::clamp(share, 0.0, 1.0)};
}

// `angle` is from -180 to 180. The first and last angles say which symmetry the web has.
std::optional<AngleSpan> c_plane_span(const std::vector<double>& angles, double angle) {
  const double first = angles.front();
  const double last = angles.back();
  if (angles.size() == 1) return AngleSpan{};
  if (first == 0 && last == 90) return span_holding(angles, 90 - std::abs(90 - std::abs(angle)));
  if (first == 0 && last == 180) return span_holding(angles, std::abs(angle));
  if (std::abs(first) == 90 && last == first + 180) {
    const double in_front = std::abs(angle) <= 90 ? angle : std::copysign(180.0, angle) - angle;
    return span_holding(angles, first < 0 ? in_front : 180 - in_front);
  }
  const double turned = angle - 360 * std::floor((angle - first) / 360);
  if (turned <= last) return span_holding(angles, turned);
  return AngleSpan{angles.size() - 1, 0, (turned - last) / (first + 360 - last)};
}

double bell(double offset, double width) { return std::exp(-offset * offset / (width * width)); }

// For right-hand traffic. Angles are in degrees.
double low_beam_candelas(const Vec3& way) {
  if (way.x() <= 0) return 0;
  const double right = degrees(std::atan2(-way.y(), way.x()));
  const double up = degrees(std::atan2(way.z(), in_plan(way).norm()));
  // The cut-off is level at 1% down, and rises at 15° on the near side.
  const double cut_off = -0.57 + std::clamp(right * std::tan(radians(15)), 0.0, 1.0);
  const double below = 1 / (1 + std::exp(std::min((up - cut_off) / 0.12, 50.0)));
  const double hot_spot = 16'000 * bell(right - 1.5, 3.5) * bell(up + 0.9, 1.1);
  const double spread = 8000 * bell(right, 16) * bell(up + 1.2, 2.3);
  const double foreground = 2200 * bell(right, 22) * bell(up, 14) / (1 + std::pow((up + 2) / 5, 2));
  const double stray = 320 * bell(right, 28) * bell(up, 30) / (1 + std::pow(up / 6, 2));
  return std::lerp(stray, hot_spot + spread + foreground, below) * std::min(1.0, 4 * way.x());
}

}  // namespace

double PhotometricWeb::toward(const Vec3& direction) const {
  const double x = direction.x();
  const double y = direction.y();
  const double z = direction.z();
  std::optional<AngleSpan> rows;
  std::optional<AngleSpan> columns;
  if (type == PhotometricType::c) {
    rows = span_holding(vertical, degrees(std::atan2(std::hypot(x, y), -z)));
    columns = c_plane_span(horizontal, degrees(std::atan2(y, x)));
  } else {
    const bool upright = type == PhotometricType::a;
    const double up = degrees(std::atan2(z, upright ? std::hypot(x, y) : x));
    const double right = degrees(std::atan2(-y, upright ? x : std::hypot(x, z)));
    rows = span_holding(vertical, vertical.front() == 0 ? std::abs(up) : up);
    columns = span_holding(horizontal, horizontal.front() == 0 ? std::abs(right) : right);
  }
  if (!rows || !columns) return 0;
  const auto in_column = [&](std::size_t column) {
    const std::size_t start = column * vertical.size();
    return std::lerp(candelas[start + rows->before], candelas[start + rows->after], rows->share);
  };
  return std::lerp(in_column(columns->before), in_column(columns->after), columns->share);
}

BeamPtr beam_of(PhotometricWeb web, double tilt) {
  BeamGrid grid{.columns = 361, .rows = 361};
  if (web.type == PhotometricType::c && web.horizontal.size() == 1 && tilt == 0) {
    grid = {.columns = 1, .rows = 1441};
  } else if (std::abs(tilt - (web.type == PhotometricType::c ? pi / 2 : 0)) < radians(5)) {
    grid = headlamp_grid;
  }
  return std::make_shared<const Beam>(
      [web = std::move(web), lower = attitude(0, tilt, 0)](const Vec3& direction) {
        return web.toward(lower * direction);
      },
      grid);
}

const BeamPtr& low_beam(Traffic traffic) {
  static const BeamPtr right = std::make_shared<const Beam>(low_beam_candelas, headlamp_grid);
  static const BeamPtr left = std::make_shared<const Beam>(
      [](const Vec3& way) {
        return low_beam_candelas({way.x(), -way.y(), way.z()});
      },
      headlamp_grid);
  return traffic == Traffic::right ? right : left;
}

const BeamPtr& street_beam() {
  static const BeamPtr beam = beam_of({.vertical = {0, 20, 40, 55, 65, 72, 80, 88, 90},
                                       .horizontal = {0},
                                       .candelas = {700, 740, 900, 1100, 1100, 750, 180, 20, 0}});
  return beam;
}

const BeamPtr& lens_beam() {
  static const BeamPtr beam = std::make_shared<const Beam>(
      [](const Vec3& way) {
        const double ahead = std::max(way.x(), 0.0);
        return 0.8 * std::pow(ahead, 12) + 0.2 * ahead * ahead;
      },
      BeamGrid{.columns = 129, .rows = 65});
  return beam;
}

bool is_assumed(const Lamp& lamp) {
  return lamp.beam == street_beam() || lamp.beam == lens_beam() ||
         lamp.beam == low_beam(Traffic::right) || lamp.beam == low_beam(Traffic::left);
}

double candelas_toward(const Lamp& lamp, const Vec3& direction) {
  if (!lamp.beam) return lamp.intensity;
  return lamp.intensity * lamp.beam->candelas(lamp.to_world.linear().transpose() * direction);
}

}  // namespace crashreel
