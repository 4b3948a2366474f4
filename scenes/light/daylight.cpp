#include "crashreel/scenes/light/daylight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace crashreel {
namespace {

// All elevations in this file are in degrees.
constexpr double sunset_elevation = -0.27;  // The disc's top is on the horizon.
constexpr double starlight_lux = 0.002;
constexpr double fog_depth = 120;

// Kasten and Young (1989).
double air_mass(double elevation) {
  const double above = std::max(elevation, 0.0);
  return 1 / (std::sin(radians(above)) + 0.50572 * std::pow(above + 6.07995, -1.6364));
}

// Lux on level ground under a clear sky after sunset: the fits in the Explanatory Supplement to
// the Astronomical Almanac (1992), section 9.34.
double twilight_lux(double elevation) {
  const double x = std::clamp(elevation, -18.0, 0.0) / 90;
  const auto fit = [x](double a, double b, double c, double d) {
    return std::pow(10.0, a + x * (b + x * (c + x * d)));
  };
  if (elevation > -5) return fit(2.88, 21.81, -258.11, -858.36);
  if (elevation > -12) return fit(2.70, 12.17, -431.69, -1899.83);
  return fit(13.84, 262.72, 1447.42, 2797.93);
}

// By day, these two are the IES's fits of daylight availability (RP-21).
double sun_lux(double elevation, Sky sky) {
  if (sky == Sky::overcast) return 0;
  const double disc_seen = std::clamp(0.5 - elevation / (2 * sunset_elevation), 0.0, 1.0);
  return disc_seen * 127'500 * std::exp(-0.21 * air_mass(elevation));
}

double sky_lux(double elevation, Sky sky) {
  const double sine = std::sin(radians(std::max(elevation, 0.0)));
  const double day = sky == Sky::clear ? 800 + 15'500 * std::sqrt(sine) : 300 + 21'000 * sine;
  return std::max(day * twilight_lux(elevation) / twilight_lux(0), starlight_lux);
}

// The lux on a white surface that is shown as white. It falls more slowly than the light does, so
// that dusk looks dim, and it stops at what suits street lamps and headlamps.
double white_lux(double level_lux) {
  constexpr std::array<std::array<double, 2>, 7> steps{{{0.05, 24},
                                                        {3.4, 44},
                                                        {100, 420},
                                                        {800, 1900},
                                                        {6000, 10'500},
                                                        {25'000, 31'000},
                                                        {70'000, 70'000}}};
  if (level_lux <= steps.front()[0]) return steps.front()[1];
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const auto [from, from_white] = steps[i - 1];
    const auto [to, to_white] = steps[i];
    if (level_lux > to) continue;
    return from_white *
           std::pow(to_white / from_white, std::log(level_lux / from) / std::log(to / from));
  }
  return level_lux;
}

// The sky as it is shown at one elevation of the sun. These colours are chosen by eye.
struct SkyPalette {
  double elevation = 0;
  Color zenith{};
  Color horizon{};
  Color afterglow{};
  Color aureole{};
  Color tint{};  // Of the light that the sky gives.
};

constexpr std::array<SkyPalette, 8> clear_palettes{{
    {-18, rgb(0x060911), rgb(0x141a28), black, black, rgb(0xc0d4ff)},
    {-12, rgb(0x070e1e), rgb(0x182238), rgb(0x142024), black, rgb(0xbcd2ff)},
    {-6, rgb(0x0c2248), rgb(0x34496a), rgb(0x785c20), black, rgb(0xbcd4ff)},
    {-3, rgb(0x183e74), rgb(0x667a98), rgb(0xc0882c), rgb(0x302400), rgb(0xccdeff)},
    {0, rgb(0x2c609e), rgb(0xa0a6b0), rgb(0xd89c28), rgb(0x906820), rgb(0xe0eaff)},
    {5, rgb(0x427cbc), rgb(0xc8c8c4), rgb(0xb89438), rgb(0xb09458), rgb(0xe0eeff)},
    {15, rgb(0x4e8acc), rgb(0xd4dee4), rgb(0x70643c), rgb(0x989078), rgb(0xe0eeff)},
    {35, rgb(0x5290d6), rgb(0xd6e4f0), rgb(0x303028), rgb(0x84847c), rgb(0xe0ecff)},
}};

constexpr std::array<SkyPalette, 6> overcast_palettes{{
    {-12, rgb(0x0b0d12), rgb(0x16181f), black, black, rgb(0xccd8ff)},
    {-6, rgb(0x262e40), rgb(0x303748), black, black, rgb(0xc8d6ff)},
    {-3, rgb(0x4a556c), rgb(0x586074), black, black, rgb(0xd4e0ff)},
    {0, rgb(0x7c8698), rgb(0x8c919e), black, black, rgb(0xe4ecff)},
    {8, rgb(0xb0b7c0), rgb(0xc0c3c8), black, black, rgb(0xf4f8ff)},
    {30, rgb(0xc4cad2), rgb(0xd8dbde), black, black, rgb(0xfafcff)},
}};

SkyPalette blend_palettes(const SkyPalette& from, const SkyPalette& to, double share) {
  const auto part = static_cast<float>(std::clamp(share, 0.0, 1.0));
  return {from.elevation,
          mix(from.zenith, to.zenith, part),
          mix(from.horizon, to.horizon, part),
          mix(from.afterglow, to.afterglow, part),
          mix(from.aureole, to.aureole, part),
          mix(from.tint, to.tint, part)};
}

template <std::size_t Count>
SkyPalette palette_at(const std::array<SkyPalette, Count>& palettes, double elevation) {
  std::size_t above = 1;
  while (above + 1 < Count && palettes[above].elevation < elevation) ++above;
  const SkyPalette& from = palettes[above - 1];
  const SkyPalette& to = palettes[above];
  return blend_palettes(from, to, (elevation - from.elevation) / (to.elevation - from.elevation));
}

// `veil` is the share of the sky that fog hides.
SkyPalette sky_palette(double elevation, Sky sky, double veil) {
  SkyPalette grey = palette_at(overcast_palettes, elevation);
  grey.zenith = mix(grey.zenith, grey.horizon, static_cast<float>(veil));
  return sky == Sky::overcast ? grey
                              : blend_palettes(palette_at(clear_palettes, elevation), grey, veil);
}

Rgb light_of(const Rgb& color, double amount) {
  return color * (static_cast<float>(amount) / luminance_of(color));
}

// Air scatters blue most, so a low sun is orange. A high one is just warm enough to make white
// with the sky's blue.
Rgb sun_color(double elevation) {
  const auto more_air = static_cast<float>(std::min(air_mass(elevation), 20.0) - 1.17);
  return {1.045F * std::exp(0.042F * more_air), 1, 0.925F * std::exp(-0.085F * more_air)};
}

Eigen::Vector3f raised_sun(const Eigen::Vector3f& sun) {
  const auto least = static_cast<float>(std::sin(radians(1)));
  if (sun.z() >= least) return sun;
  const float bearing = std::atan2(sun.y(), sun.x());
  const float level = std::sqrt(1 - least * least);
  return {level * std::cos(bearing), level * std::sin(bearing), least};
}

}  // namespace

Daylight daylight_of(const Light& light) {
  const double sine = std::clamp<double>(light.sun.z(), -1, 1);
  const double elevation = degrees(std::asin(sine));
  const double extinction = light.visibility ? -std::log(0.05) / *light.visibility : 0;

  // A layer of fog turns most of the sunlight that it stops into light from the whole sky.
  const double above_fog = sun_lux(elevation, light.sky);
  const double through_fog = std::exp(-extinction * fog_depth * air_mass(elevation));
  const double sun = above_fog * through_fog;
  Daylight day{.to_sun = raised_sun(light.sun), .extinction = static_cast<float>(extinction)};
  day.level_sun_lux = sun * std::max(sine, 0.0);
  day.level_sky_lux = sky_lux(elevation, light.sky) + 0.6 * (above_fog - sun) * std::max(sine, 0.0);

  const double lit = day.level_sun_lux + day.level_sky_lux;
  const double filled = day.level_sky_lux + 0.18 * day.level_sun_lux;
  const double white_level = white_lux(day.level_sun_lux + filled);
  const SkyPalette palette =
      sky_palette(elevation, light.sky, 1 - std::exp(-extinction * 10 * fog_depth));
  day.sun_shines = sun > 0.02 * lit;
  if (day.sun_shines) day.sun = light_of(sun_color(elevation), sun);
  day.sky = light_of(to_linear(palette.tint), std::max(filled, 0.04 * white_level));
  day.bounce = level_illuminance(day) * Rgb(0.29F, 0.29F, 0.26F);

  const auto white_luminance = static_cast<float>(white_level / pi);
  day.zenith = to_linear(palette.zenith) * white_luminance;
  day.horizon = to_linear(palette.horizon) * white_luminance;
  day.afterglow = to_linear(palette.afterglow) * white_luminance;
  day.aureole = to_linear(palette.aureole) * white_luminance;
  day.exposure = static_cast<float>(std::exp2(light.exposure)) / white_luminance;
  day.lamps_lit = elevation < sunset_elevation || is_foggy(light);
  day.dim = day.lamps_lit || light.visibility || elevation < 3;
  return day;
}

}  // namespace crashreel
