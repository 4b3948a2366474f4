// The deck's `[light]`: the sun against published and independent answers, and north on a map grid.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/scenes/light/sun.hpp"
#include "deck_folder.hpp"

namespace crashreel {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

class DeckLight : public ::testing::Test {
 protected:
  static constexpr const char* nrel = "when = 2003-10-17T12:30:30-07:00\n";
  static constexpr const char* golden = "place = [39.742476, -105.1786]\n";

  Light light(const std::string& keys, const std::vector<Setting>& settings = {}) const {
    return folder_.load(testing::one_car + "[light]\n" + keys, settings).scene.site->light;
  }
  std::string fault(const std::string& keys) const {
    return folder_.complaint(testing::one_car + "[light]\n" + keys);
  }
  static void expect_sun(const Light& light, double bearing, double elevation) {
    EXPECT_NEAR(degrees(sun_position(light).bearing), bearing, 0.01);
    EXPECT_NEAR(degrees(sun_position(light).elevation), elevation, 0.01);
  }
  /// Clockwise from +y, whatever the light takes for north.
  static double bearing_on_grid(const Light& light) {
    return std::fmod(degrees(std::atan2(light.sun.x(), light.sun.y())) + 360, 360);
  }

  testing::DeckFolder folder_;
};

TEST_F(DeckLight, AgreesWithTheExampleOfNrel) {
  const Light found = light(std::string(nrel) + golden);
  expect_sun(found, 194.340, 39.888);
  EXPECT_NEAR(bearing_on_grid(found), 194.340, 0.01);
  EXPECT_EQ(found.when, "2003-10-17 12:30:30 UTC-07:00");
}

// The answers are PyEphem's, which uses another theory of the sun and another of refraction.
TEST_F(DeckLight, AgreesWithAnotherEphemerisAllOverTheEarth) {
  const auto at = [&](const char* when, double latitude, double longitude) {
    return light(fmt::format("when = {}\nplace = [{}, {}]\n", when, latitude, longitude));
  };
  expect_sun(at("2024-06-21T12:00:00+10:00", -33.8688, 151.2093), 359.1808, 32.7118);
  expect_sun(at("2019-12-21T14:10:00Z", 51.5074, -0.1278), 210.3556, 9.776);
  expect_sun(at("2021-06-21T00:45:00+02:00", 69.6492, 18.9553), 359.7902, 3.3071);
  expect_sun(at("1975-03-02T08:45:00+05:30", 28.6139, 77.209), 114.0651, 24.2446);
  expect_sun(at("2024-11-05T22:41:00-05:00", 40.7128, -74.006), 328.4449, -62.3106);
  expect_sun(at("2060-02-29T15:00:00-05:00", -0.18, -78.47), 258.3589, 50.9716);
}

TEST_F(DeckLight, TakesTheTimeAsPeopleWriteIt) {
  const Light exact = light(std::string("when = 2003-10-17T12:30:00-07:00\n") + golden);
  for (const char* when :
       {"2003-10-17 12:30:00-07:00", "2003-10-17T12:30-07:00", "2003-10-17 12:30 −07:00",
        "2003-10-17 12:30 UTC-07:00", "2003-10-17 12:30:00 -0700", "2003-10-17T19:30Z",
        "2003-10-17 19:30 UTC"}) {
    EXPECT_EQ(light(golden, {{"light.when", when, "--set"}}).sun, exact.sun) << when;
  }
}

TEST_F(DeckLight, SaysWhatIsWrongAndWhere) {
  EXPECT_THAT(fault(std::string("when = 2003-10-17T12:30:30\n") + golden),
              AllOf(HasSubstr("deck.toml:5"), HasSubstr("offset from UTC"), HasSubstr("-05:00")));
  for (const char* when :
       {"2003-10-17", "12:30:30", "'17/10/2003 12:30'", "3", "[1]", "''", "'2003-02-30T12:00Z'"}) {
    EXPECT_THAT(fault(fmt::format("when = {}\n{}", when, golden)), HasSubstr("a date and a time"));
  }
  EXPECT_THAT(fault(std::string("when = 1850-10-17T12:30:30Z\n") + golden), HasSubstr("1900"));
  EXPECT_THAT(fault(nrel), HasSubstr("needs a place"));
  EXPECT_THAT(fault(std::string(nrel) + "place = [-105.2, 39.7]\n"), HasSubstr("latitude first"));
  EXPECT_THAT(fault("sun = [20, 250]\n"), HasSubstr("bearing first"));
  EXPECT_THAT(fault(std::string(nrel) + golden + "sun = [0, 9]\n"), HasSubstr("sun"));
  EXPECT_THAT(fault("visibility = 0\n"), HasSubstr("1 m or more"));
  EXPECT_THAT(fault("sky = 'rain'\n"), HasSubstr("overcast"));
}

TEST_F(DeckLight, VisibilityIsInTheDecksUnits) {
  EXPECT_NEAR(*light("visibility = 200\n", {{"units", "ft", "--set"}}).visibility, 60.96, 1e-9);
}

TEST_F(DeckLight, TheSunTurnsWithTheNorthOfPlans) {
  const Light turned = light("sun = [90, 30]\n[figure]\nnorth = 0\n");
  EXPECT_TRUE(turned.sun.isApprox(Eigen::Vector3f(0, -std::sqrt(0.75F), 0.5F)));
  expect_sun(turned, 90, 30);
  EXPECT_EQ(light("sun = [90, 30]\n", {{"figure.north", "0", "--set"}}).sun, turned.sun);
}

// The place is 2.5° west of its zone's meridian. The convergence is atan(tan 2.5° sin 39.74°).
TEST_F(DeckLight, AMapGridGivesThePlaceAndTurnsTheSun) {
  const std::string top = std::string("units = 'm'\ncrs = 'EPSG:32613'\n[light]\n") + nrel;
  folder_.write("utm.tape", "time [s],x [m],y [m]\n0,285788.7,4402164.1\n1,285798.7,4402164.1\n");
  for (const char* rest : {"[[vehicle]]\ntape = 'utm.tape'\n",
                           "[[road]]\npath = [[285788.7, 4402164.1], [285888.7, 4402164.1]]\n"}) {
    const Deck deck = folder_.load(top + rest);
    const Light& found = deck.scene.site->light;
    expect_sun(found, 191.3919, 40.2886);
    EXPECT_NEAR(bearing_on_grid(found), 191.3919 + 1.5990, 0.01);
    EXPECT_NEAR(degrees(deck.figure.north), 90 - 1.5990, 0.002);
  }
}

TEST_F(DeckLight, ATapeInDegreesGivesThePlace) {
  folder_.write("run.tape",
                "time [s],latitude [deg],longitude [deg]\n0,39.742476,-105.1786\n"
                "1,39.742576,-105.1786\n");
  expect_sun(light(nrel), 194.340, 39.888);
}

TEST_F(DeckLight, ShadedPicturesStateTheTimeAndThatDimLightIsIllustrative) {
  const auto notices = [&](const std::string& keys, Style style = Style::shaded) {
    const Deck deck = folder_.load(testing::one_car + "[light]\n" + keys);
    return words_for(notices_of(deck.scene, 0, style));
  };
  const auto exposure = Contains(HasSubstr("exposure illustrative"));
  EXPECT_THAT(notices(std::string(nrel) + golden),
              AllOf(Contains(HasSubstr("2003-10-17 12:30:30 UTC-07:00")),
                    Contains("sun at bearing 194°, 39.9° above the horizon"), Not(exposure)));
  for (const char* dim : {"sun = [270, -3]\n", "sun = [0, -40]\n", "visibility = 80\n"}) {
    EXPECT_THAT(notices(dim), exposure);
    EXPECT_THAT(notices(dim, Style::hidden_line), Not(exposure));
  }
  EXPECT_THAT(notices(""), Not(Contains(HasSubstr("sun"))));
}

}  // namespace
}  // namespace crashreel
