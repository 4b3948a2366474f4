#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "crashreel/formats/lamps/ies_file.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/light/illuminance.hpp"
#include "deck_folder.hpp"

namespace crashreel::testing {
namespace {

const std::string dark_night = "units = \"m\"\n[light]\nsun = [0, -40]\n";
const std::string night_car = dark_night + "[[vehicle]]\ntape = \"run.tape\"\n";

Illuminance lux_at(const Deck& deck, const Vec3& place, double time = 0) {
  return illuminance_at(deck.scene, time, {&place, 1}).front();
}

std::string ies_text(int type, const std::vector<double>& vertical,
                     const std::vector<double>& horizontal, const std::vector<double>& candelas) {
  return fmt::format(
      "IESNA:LM-63-2002\n[TEST] made up\nTILT=NONE\n1 -1 1 {} {} {} 2 0 0 0\n1 1 50\n{}\n{}\n{}\n",
      vertical.size(), horizontal.size(), type, fmt::join(vertical, " "),
      fmt::join(horizontal, " "), fmt::join(candelas, " "));
}

PhotometricWeb web_of(const std::string& text, double tilt = 0) {
  const Scratch folder;
  return read_ies(folder.write("lamp.ies", text), {}, tilt).web;
}

Vec3 way_toward(double left_degrees, double up_degrees) {
  return attitude(0, radians(-up_degrees), radians(left_degrees)).col(0);
}

TEST(Lamps, ProbesFollowTheInverseSquareAndCosineLaws) {
  const Deck deck =
      DeckFolder().load(dark_night + "[[lamp]]\nat = [3, -2]\nheight = 6\nintensity = 900");
  // The first is inside the lamp's own post.
  for (const Vec3& place : {Vec3(3, -2, 0), Vec3(11, -2, 0), Vec3(-20, 9, 1.5), Vec3(3, -1, 4)}) {
    const Vec3 step = Vec3(3, -2, 6) - place;
    const Illuminance light = lux_at(deck, place);
    EXPECT_NEAR(light.lamps, 900 * step.z() / std::pow(step.norm(), 3), 1e-9);
    EXPECT_EQ(light.assumed, 0);
    EXPECT_LT(light.sun + light.sky, 0.01);
  }
  EXPECT_EQ(lux_at(deck, {0, 0, 7}).lamps, 0);
  EXPECT_TRUE(lux_at(deck, {0, 0, -1}).underground);
}

TEST(Lamps, FogAndWallsTakeLightFromProbes) {
  const std::string lamp = "[[lamp]]\nat = [0, 0, 6]\nintensity = 1000\n";
  const DeckFolder folder;
  EXPECT_NEAR(lux_at(folder.load(dark_night + "visibility = 10\n" + lamp), {8, 0, 0}).lamps,
              6 * 0.05, 1e-3);
  const std::string wall =
      "[[solid]]\noutline = [[5, -900], [6, -900], [6, 900], [5, 900]]\nheight = 4\n";
  const Deck walled = folder.load(dark_night + lamp + wall);
  EXPECT_EQ(lux_at(walled, {8, 0, 0}).lamps, 0);
  EXPECT_NEAR(lux_at(walled, {-8, 0, 0}).lamps, 6, 1e-9);

  // A long wall that rises to 45° hides (1 - cos 45°) / 2 of an even sky.
  const Deck day = folder.load("units = \"m\"\n[light]\nsun = [270, 30]\n" + wall);
  const Illuminance shaded = lux_at(day, {10, 0, 0});
  EXPECT_EQ(shaded.sun, 0);
  EXPECT_NEAR(shaded.sky / daylight_of(day.scene.site->light).level_sky_lux,
              (1 + std::sqrt(0.5)) / 2, 0.005);
  EXPECT_GT(lux_at(day, {0, 0, 0}).sun, 10'000);
}

TEST(Lamps, ProbesAreInTheDecksUnits) {
  const DeckFolder folder;
  const auto deck = folder.write(
      "feet.toml",
      "units = \"ft\"\n[light]\nsun = [0, -40]\n[[lamp]]\nat = [-10, 0, 20]\nintensity = 1000\n");
  const Outcome outcome =
      run_crashreel({"inspect", deck, "--probe", "-10,0,0", "--probe", "-10,0,10"});
  EXPECT_NE(outcome.out.find("(-3.048, 0.000, 0.000) m: 26.9 lux"), std::string::npos)
      << outcome.out << outcome.err;
  EXPECT_NE(outcome.out.find("(-3.048, 0.000, 3.048) m: 108 lux"), std::string::npos);
  EXPECT_EQ(folder.load(dark_night + "[output]\nprobes = [1, 2, 3]").output.probes.size(), 1);
  EXPECT_EQ(
      folder.load(dark_night + "[output]\nprobes = [[1, 2, 3], [4, 5, 6]]").output.probes.back(),
      Vec3(4, 5, 6));
}

TEST(Lamps, PostsStandOffTheRoad) {
  const Deck deck = DeckFolder().load(dark_night +
                                      "[[road]]\npath = [[-50, 0], [150, 0]]\n[[lamp]]\nalong = "
                                      "[[0, -2], [90, -2]]\n[[lamp]]\nat = [0, 20, 5]");
  const Site& site = *deck.scene.site;
  ASSERT_EQ(site.lamps.size(), 5);
  ASSERT_EQ(site.objects.size(), 4);
  EXPECT_TRUE(site.lamps[1].to_world.translation().isApprox(Vec3(30, -2, 8)));
  EXPECT_NEAR(site.lamps[1].to_world.linear()(1, 0), 1, 1e-9);
  for (const Vec2& corner : site.objects[1].footprint.outline) {
    EXPECT_NEAR(corner.x(), 30, 0.2);
    EXPECT_NEAR(corner.y(), -4.9, 0.6);
  }
}

TEST(Lamps, HeadlampsFollowTheChannelThenTheKeyThenTheDusk) {
  const DeckFolder folder;
  const auto lit = [&](const std::string& text, double time = 0) {
    return lux_at(folder.load(text), {10 * time + 15, 0, 0}, time).vehicles;
  };
  const double night = lit(night_car);
  EXPECT_GT(night, 1);
  EXPECT_EQ(lit(one_car), 0);
  EXPECT_EQ(lit(night_car + "headlamps = false"), 0);
  EXPECT_DOUBLE_EQ(lit(one_car + "headlamps = true"), night);
  EXPECT_DOUBLE_EQ(
      lit(night_car + "[[vehicle]]\nname = \"again\"\ntape = \"run.tape\"\nghost = false"), night);
  EXPECT_EQ(lit(night_car + "ghost = true"), 0);
  folder.write("run.tape", "time [s],x [m],y [m],headlamps\n0,0,0,Off\n1,10,0,On\n2,20,0,On\n");
  EXPECT_EQ(lit(night_car + "headlamps = true", 0.5), 0);
  EXPECT_NEAR(lit(night_car + "headlamps = false", 1.5), night, 0.01);
}

TEST(Lamps, EachKindOfRoadUserHasItsLampsAtItsEnds) {
  const DeckFolder folder;
  for (const auto& [type, heads, tails] : {std::tuple("sedan", 2, 2),
                                           {"pickup", 2, 2},
                                           {"bus", 2, 2},
                                           {"box-truck", 2, 2},
                                           {"tractor", 2, 2},
                                           {"trailer", 0, 2},
                                           {"motorcycle", 1, 1},
                                           {"cyclist", 1, 1},
                                           {"pedestrian", 0, 0}}) {
    const Deck deck = folder.load(night_car + fmt::format("type = \"{}\"", type));
    const std::vector<Lamp> lamps = moment_at(deck.scene, 0).lamps;
    EXPECT_EQ(std::ranges::count(lamps, LampKind::head, &Lamp::kind), heads) << type;
    EXPECT_EQ(std::ranges::count(lamps, LampKind::tail, &Lamp::kind), tails) << type;
    const Dimensions& size = deck.scene.vehicles[0].dimensions;
    for (const Lamp& lamp : lamps) {
      EXPECT_NEAR(lamp.to_world.translation().x(),
                  lamp.kind == LampKind::head ? size.front() : size.rear(), 0.65)
          << type;
    }
  }
}

TEST(Lamps, TheLowBeamIsWithinTheRegulationsLimits) {
  struct TestPoint {
    double right, up, least, most;
  };
  for (const auto [right, up, least, most] : {TestPoint{-3.43, 0.57, 0, 350},
                                              {2.5, 1, 0, 1750},
                                              {1.15, -0.57, 10'100, 1e9},
                                              {-3.43, -0.57, 0, 10'600},
                                              {-3.43, -0.86, 0, 13'200},
                                              {1.72, -0.86, 10'100, 1e9},
                                              {0, -0.86, 5100, 1e9},
                                              {-9, -1.72, 1700, 1e9},
                                              {9, -1.72, 1700, 1e9},
                                              {0, 0, 0, 625}}) {
    const double candelas = low_beam(Traffic::right)->candelas(way_toward(-right, up));
    EXPECT_GE(candelas, least) << right << ' ' << up;
    EXPECT_LE(candelas, most) << right << ' ' << up;
    EXPECT_NEAR(low_beam(Traffic::left)->candelas(way_toward(right, up)), candelas, 1e-6);
  }
}

TEST(Lamps, NoDirectionInABoxIsBrighterThanItsPeak) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> any(-1, 1);
  const auto draw = [&] { return Eigen::Vector3f{any(random), any(random), any(random)}; };
  for (const BeamPtr& beam : {low_beam(Traffic::right), street_beam(), lens_beam()}) {
    for (int trial = 0; trial < 3000; ++trial) {
      const Eigen::Vector3f middle = draw().cwiseProduct(Eigen::Vector3f(30, 10, 3));
      const Eigen::Vector3f half = draw().cwiseAbs2();
      const Vec3 inside = (middle + half.cwiseProduct(draw())).cast<double>();
      ASSERT_LE(beam->candelas(inside.normalized()),
                1.02 * beam->table().peak_toward(middle - half, middle + half) + 1e-6)
          << trial;
    }
  }
}

TEST(IesFile, EachSymmetryRepeatsItsPlanes) {
  const auto level = [](const std::vector<double>& planes, double left) {
    std::vector<double> candelas;
    for (const double plane : planes) candelas.insert(candelas.end(), {0, 1000 + plane});
    return web_of(ies_text(1, {0, 90}, planes, candelas)).toward(way_toward(left, -45)) * 2 - 1000;
  };
  EXPECT_NEAR(level({0}, 123), 0, 1e-6);
  EXPECT_NEAR(level({0, 90}, 200), 20, 1e-6);
  EXPECT_NEAR(level({0, 90, 180}, 200), 160, 1e-6);
  EXPECT_NEAR(level({90, 180, 270}, 20), 160, 1e-6);
  EXPECT_NEAR(level({90, 180, 270}, -20), 200, 1e-6);
  EXPECT_NEAR(level({0, 180, 360}, 290), 290, 1e-6);
  EXPECT_NEAR(level({0, 120, 240}, 330), 60, 1e-6);
  EXPECT_EQ(web_of(ies_text(1, {0, 90}, {0}, {5, 5})).toward(way_toward(0, 1)), 0);
}

TEST(IesFile, TypesAAndBHaveTheirOwnPoles) {
  // The intensity is 1000 + 10 * horizontal + vertical.
  const auto web = [](int type) {
    return web_of(ies_text(type, {-60, 60}, {-60, 60}, {340, 460, 1540, 1660}));
  };
  EXPECT_NEAR(web(3).toward(way_toward(-40, 30)), 1430, 1e-6);
  EXPECT_NEAR(web(2).toward(attitude(0, radians(-30), 0) * way_toward(-40, 0)), 1430, 1e-6);
  EXPECT_EQ(web(3).toward(-Vec3::UnitX()), 0);
  EXPECT_NEAR(web_of(ies_text(2, {-9, 9}, {0, 20}, {0, 0, 8, 8})).toward(way_toward(10, 0)), 4,
              1e-6);
}

TEST(IesFile, MultipliersDependOnTheEdition) {
  const std::string body =
      "TILT = INCLUDE\r\n1\r\n2\r\n0, 90\r\n1, .5\r\n1 9000 2 2 1 1 1 0 0 0\r\n0.9 1.1 50\r\n0 90 "
      "0\r\n100\r\n100\r\n\x1a";
  EXPECT_NEAR(web_of("A lamp of 1986\r\n" + body).candelas[0], 198, 1e-9);
  EXPECT_NEAR(web_of("IESNA91\r\n" + body, radians(45)).candelas[0], 198 * 0.75, 1e-9);
  EXPECT_NEAR(web_of("\xef\xbb\xbfIES:LM-63-2019\r\n[MORE] TILT=5\r\n" + body).candelas[0], 180,
              1e-9);
}

TEST(IesFile, FaultsNameTheirLine) {
  const DeckFolder folder;
  const auto complaint = [&](const std::string& text) {
    remove(folder / "lamp.ies");
    folder.write("lamp.ies", text);
    try {
      read_ies(folder / "lamp.ies", {});
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  const std::string good = ies_text(1, {0, 45, 90}, {0}, {9, 8, 7});
  EXPECT_EQ(complaint(good), "");
  for (std::size_t size = 0; size + 1 < good.size(); ++size) {
    EXPECT_NE(complaint(good.substr(0, size)).find("lamp.ies"), std::string::npos) << size;
  }
  EXPECT_NE(complaint(ies_text(1, {0, 95, 90}, {0}, {9, 8, 7})).find("lamp.ies:6: "),
            std::string::npos);
  EXPECT_NE(complaint(good + "6\n").find("lamp.ies:9: there are more"), std::string::npos);
  EXPECT_NE(complaint(ies_text(4, {0, 90}, {0}, {9, 8})).find("lamp.ies:4: the photometric type"),
            std::string::npos);
}

}  // namespace
}  // namespace crashreel::testing
