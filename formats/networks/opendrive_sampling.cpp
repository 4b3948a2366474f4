#include "crashreel/formats/networks/opendrive_sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace crashreel::opendrive {
namespace {

constexpr double shortest_step = 0.02;
/// A record is evaluated this far inside its ends, so that its neighbour is not taken for it.
constexpr double inside_record = 1e-7;
/// Stations are dropped only where that adds no more than this share of the tolerances.
constexpr double negligible_share = 0.2;
constexpr std::size_t most_dropped_in_a_row = 32;

/// How far `middle` is from the chords, as a share of the tolerances.
double sag(const Station& from, const Station& to, const Station& middle) {
  const double share = (middle.s - from.s) / (to.s - from.s);
  const Vec2 left = in_plan(middle.across);
  const Vec2 bank = left * middle.across.z() / std::max(left.squaredNorm(), 0.01);
  double worst = 0;
  for (std::size_t index = 0; index < middle.points.size(); ++index) {
    const Vec3 chord = to.points[index] - from.points[index];
    const Vec3 offset = middle.points[index] - from.points[index];
    const double run = in_plan(chord).squaredNorm();
    const double along =
        run > 1e-12 ? std::clamp(in_plan(offset).dot(in_plan(chord)) / run, 0.0, 1.0) : share;
    const Vec3 miss = offset - chord * along;
    worst = std::max({worst, in_plan(miss).norm() / plan_tolerance,
                      std::abs(miss.z() - bank.dot(in_plan(miss))) / height_tolerance});
  }
  return worst;
}

/// How far a strip's middle is from either diagonal, as a share of the height tolerance.
double twist(const Station& from, const Station& to) {
  double worst = 0;
  for (std::size_t index = 1; index < from.points.size(); ++index) {
    const Vec3 &a = from.points[index - 1], &b = from.points[index];
    const Vec3 &c = to.points[index - 1], &d = to.points[index];
    const Vec3 normal = (d - a).cross(c - b);
    const double level = std::max({std::abs(normal.z()), 0.2 * normal.norm(), 1e-9});
    worst = std::max(worst, std::abs((a + d - b - c).dot(normal)) / 4 / level);
  }
  return worst / height_tolerance;
}

struct Sampler {
  Document& file;
  Node node;
  const std::function<Station(double)>& station_at;
  std::vector<Station> stations{};

  Station checked(double s) {
    Station station = station_at(s);
    file.count_points(static_cast<double>(station.points.size()), node);
    for (const Vec3& point : station.points) {
      if (point.allFinite() && in_plan(point).norm() < 1e8 && std::abs(point.z()) < 1e5 &&
          (point - station.points.front()).norm() < 2000) {
        continue;
      }
      file.refuse(node,
                  fmt::format("at s = {:.6g} the road's place, height or width is out of range", s),
                  "Check the coefficients of its geometry, elevation and lanes.");
    }
    return station;
  }

  /// Adds stations after the last one, up to and including `to`.
  void advance(Station to) {
    const Station& from = stations.back();
    const double start = from.s;
    const double length = to.s - start;
    double parts = 1;
    if (length > 2 * shortest_step) {
      // Sag falls with the square of the step, and twist in proportion to it.
      parts = twist(from, to);
      for (const double share : {0.21, 0.5, 0.79}) {
        parts = std::max(parts, std::sqrt(sag(from, to, checked(start + length * share))));
      }
      parts = std::min({std::ceil(parts), std::floor(length / shortest_step), 16.0});
    }
    if (parts <= 1) return stations.push_back(std::move(to));
    for (int part = 1; part < parts; ++part) advance(checked(start + length * part / parts));
    advance(std::move(to));
  }
};

bool coincide(const Station& a, const Station& b) {
  return std::ranges::equal(a.points, b.points, [](const Vec3& one, const Vec3& other) {
    return (one - other).norm() < height_tolerance / 2;
  });
}

/// Drops stations on straight stretches, where files often start a new record for nothing.
std::vector<Station> without_needless(std::vector<Station> stations) {
  std::vector<Station> kept{stations.front()};
  std::size_t first_dropped = 1;
  for (std::size_t index = 1; index < stations.size(); ++index) {
    const auto dropped = std::span(stations).subspan(first_dropped, index + 1 - first_dropped);
    if (index + 1 < stations.size() && dropped.size() <= most_dropped_in_a_row) {
      const Station& next = stations[index + 1];
      const auto on_chords = [&](const Station& station) {
        return sag(kept.back(), next, station) < negligible_share;
      };
      if (std::ranges::all_of(dropped, on_chords) && twist(kept.back(), next) < 1) continue;
    }
    kept.push_back(std::move(stations[index]));
    first_dropped = index + 1;
  }
  return kept;
}

}  // namespace

std::vector<Station> sample_stations(Document& file, Node node, std::vector<double> breaks,
                                     const std::function<Station(double)>& station_at) {
  std::ranges::sort(breaks);
  Sampler sampler{file, node, station_at};
  std::vector<Station>& stations = sampler.stations;
  for (std::size_t index = 1; index < breaks.size(); ++index) {
    if (breaks[index] - breaks[index - 1] < 10 * inside_record) continue;
    Station first = sampler.checked(breaks[index - 1] + inside_record);
    if (stations.empty() || !coincide(stations.back(), first)) stations.push_back(std::move(first));
    sampler.advance(sampler.checked(breaks[index] - inside_record));
  }
  return stations.empty() ? stations : without_needless(std::move(stations));
}

}  // namespace crashreel::opendrive
