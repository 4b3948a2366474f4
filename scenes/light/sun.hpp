#pragma once

// Where the sun stands in the sky, and in a scene's axes.

#include <Eigen/Core>
#include <chrono>
#include <string>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// What a clock read, and how far ahead of UTC it was.
struct DateTime {
  std::chrono::year_month_day date{};
  std::chrono::duration<double> time_of_day{};
  std::chrono::minutes offset{};
};

/// Such as "2003-10-17 12:30:30 UTC-07:00".
std::string date_time_words(const DateTime& when);

struct SunPosition {
  double bearing = 0;    ///< Clockwise from north, from 0 to 2π.
  double elevation = 0;  ///< Of the disc's centre as it is seen, with refraction.
};

/// The years for which `sun_position` holds.
inline constexpr int first_sun_year = 1900;
inline constexpr int last_sun_year = 2099;

/// Within 0.01° above 5° of elevation. Lower than that, the weather changes the refraction, which
/// is taken at 1010 hPa and 10 °C.
SunPosition sun_position(const DateTime& when, double latitude, double longitude);

/// The light's sun, measured from the light's north.
SunPosition sun_position(const Light& light);

/// The unit vector toward the sun, in axes in which north is that far anticlockwise from +x.
Eigen::Vector3f toward_sun(const SunPosition& sun, double north);

}  // namespace crashreel
