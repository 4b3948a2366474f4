#include "crashreel/scenes/light/sun.hpp"

#include <erfa.h>
#include <erfam.h>
#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

namespace crashreel {
namespace {

// Terrestrial time less universal time in the 2020s. An error of a minute moves the sun by 0.001°.
constexpr double delta_t_seconds = 69;

// Sæmundsson's formula, in degrees, which NREL's Solar Position Algorithm also uses. Like that
// algorithm, it leaves the sun alone once the whole disc has set.
double refraction_degrees(double true_elevation) {
  if (true_elevation < -0.8333) return 0;
  return 1.02 / 60 / std::tan(radians(true_elevation + 10.3 / (true_elevation + 5.11)));
}

// From the earth's centre to where the sun appears, in metres, in the axes that turn with the
// earth. NOLINTBEGIN(*-avoid-c-arrays): ERFA takes C arrays.
Vec3 sun_in_earth_axes(double days_from_2000) {
  const double terrestrial = days_from_2000 + delta_t_seconds / ERFA_DAYSEC;
  double from_sun[2][3];
  double from_barycentre[2][3];
  eraEpv00(ERFA_DJ00, terrestrial, from_sun, from_barycentre);
  const Vec3 geometric = -Vec3(from_sun[0]);
  Vec3 direction = geometric.normalized();
  Vec3 velocity = Vec3(from_barycentre[1]) / ERFA_DC;
  Vec3 apparent;
  eraAb(direction.data(), velocity.data(), geometric.norm(), std::sqrt(1 - velocity.squaredNorm()),
        apparent.data());
  double to_earth_axes[3][3];
  eraC2t00b(ERFA_DJ00, terrestrial, ERFA_DJ00, days_from_2000, 0, 0, to_earth_axes);
  Vec3 turned;
  eraRxp(to_earth_axes, apparent.data(), turned.data());
  return turned * geometric.norm() * ERFA_DAU;
}
// NOLINTEND(*-avoid-c-arrays)

}  // namespace

std::string date_time_words(const DateTime& when) {
  const auto seconds = static_cast<int>(when.time_of_day.count());
  const auto offset = static_cast<int>(when.offset.count());
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}{} UTC{}", static_cast<int>(when.date.year()),
                     static_cast<unsigned>(when.date.month()),
                     static_cast<unsigned>(when.date.day()), seconds / 3600, seconds / 60 % 60,
                     seconds % 60 == 0 ? "" : fmt::format(":{:02}", seconds % 60),
                     offset == 0 ? ""
                                 : fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+',
                                               std::abs(offset) / 60, std::abs(offset) % 60));
}

SunPosition sun_position(const DateTime& when, double latitude, double longitude) {
  namespace chrono = std::chrono;
  const auto noon_2000 = chrono::sys_days(chrono::year(2000) / 1 / 1) + chrono::hours(12);
  const chrono::duration<double, chrono::days::period> days =
      chrono::sys_days(when.date) - noon_2000 + when.time_of_day - when.offset;
  Vec3 observer;
  eraGd2gc(ERFA_WGS84, longitude, latitude, 0, observer.data());
  const Vec3 sun = sun_in_earth_axes(days.count()) - observer;
  SunPosition position;
  eraHd2ae(longitude - std::atan2(sun.y(), sun.x()), std::asin(sun.normalized().z()), latitude,
           &position.bearing, &position.elevation);
  position.elevation += radians(refraction_degrees(degrees(position.elevation)));
  return position;
}

SunPosition sun_position(const Light& light) {
  const Vec3 sun = light.sun.cast<double>();
  return {eraAnp(light.north - std::atan2(sun.y(), sun.x())),
          std::atan2(sun.z(), in_plan(sun).norm())};
}

Eigen::Vector3f toward_sun(const SunPosition& sun, double north) {
  const Vec2 level = Eigen::Rotation2Dd(north - sun.bearing) * Vec2(std::cos(sun.elevation), 0);
  return at_height(level, std::sin(sun.elevation)).cast<float>();
}

}  // namespace crashreel
