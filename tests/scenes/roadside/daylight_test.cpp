#include "crashreel/scenes/light/daylight.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "crashreel/scenes/light/sun.hpp"

namespace crashreel {
namespace {

Daylight daylight_at(double elevation, Sky sky = Sky::clear) {
  return daylight_of({.sun = toward_sun({0, radians(elevation)}, pi / 2), .sky = sky});
}

double level_lux(const Daylight& day) { return day.level_sun_lux + day.level_sky_lux; }

/// How a white level surface is shown, where 1 is white.
Rgb shown_white(const Daylight& day) {
  return level_illuminance(day) * day.exposure / static_cast<float>(pi);
}

TEST(Daylight, TheDefaultShowsALevelSurfaceInItsOwnColour) {
  EXPECT_LT((shown_white(daylight_of({})) - 1).abs().maxCoeff(), 0.04);
}

// The usual figures of the handbooks, which are good to a fifth or so.
TEST(Daylight, GivesTheKnownIlluminances) {
  EXPECT_NEAR(level_lux(daylight_at(60)), 100'000, 10'000);
  EXPECT_NEAR(level_lux(daylight_at(0)), 750, 100);
  EXPECT_NEAR(level_lux(daylight_at(-6)), 3.4, 0.4);
  EXPECT_NEAR(level_lux(daylight_at(-12)), 0.008, 0.002);
  EXPECT_NEAR(level_lux(daylight_at(-60)), 0.002, 0.001);
  EXPECT_NEAR(level_lux(daylight_at(30, Sky::overcast)), 10'000, 2000);
}

TEST(Daylight, BothTheLightAndThePictureDimAsTheSunSinks) {
  for (const Sky sky : {Sky::clear, Sky::overcast}) {
    Daylight higher = daylight_at(90, sky);
    for (int step = 359; step >= -360; --step) {
      const Daylight day = daylight_at(step / 4.0, sky);
      SCOPED_TRACE(step / 4.0);
      ASSERT_LE(level_lux(day), level_lux(higher) * 1.001);
      ASSERT_LE(luminance_of(shown_white(day)), luminance_of(shown_white(higher)) * 1.03);
      // There is no jump: twilight itself loses up to a quarter in each of these steps.
      ASSERT_GE(luminance_of(shown_white(day)), luminance_of(shown_white(higher)) * 0.75);
      ASSERT_GT(day.to_sun.z(), 0.017);
      ASSERT_TRUE((day.zenith + day.horizon + day.afterglow + day.aureole).isFinite().all());
      higher = day;
    }
    EXPECT_LT(luminance_of(shown_white(higher)), 0.05);
  }
}

TEST(Daylight, LampsAreLitAfterSunsetAndInFog) {
  EXPECT_FALSE(daylight_at(1).lamps_lit);
  EXPECT_TRUE(daylight_at(-1).lamps_lit);
  EXPECT_FALSE(daylight_at(-1).sun_shines);
  EXPECT_TRUE(daylight_of({.visibility = 200}).lamps_lit);
  EXPECT_FALSE(daylight_of({.visibility = 5000}).lamps_lit);
}

TEST(Daylight, FogLeavesATwentiethOfContrastAtTheVisibility) {
  EXPECT_NEAR(std::exp(-daylight_of({.visibility = 70}).extinction * 70), 0.05, 1e-6);
}

TEST(Daylight, AStopDoublesTheExposure) {
  EXPECT_FLOAT_EQ(daylight_of({.exposure = 1}).exposure, 2 * daylight_of({}).exposure);
}

}  // namespace
}  // namespace crashreel
