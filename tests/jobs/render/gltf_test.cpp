#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "crashreel/jobs/provenance.hpp"
#include "crashreel/jobs/render.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "glb_reader.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

// On a map grid, a car spins over a ridge and is crushed, and a van arrives late.
class Gltf : public ::testing::Test {
 protected:
  Gltf() {
    scratch_.write("ridge.csv",
                   "x,y,z\n500000,4400000,100\n500000,4400040,100\n500020,4400000,101\n"
                   "500020,4400040,101\n500040,4400000,100\n500040,4400040,100\n");
    std::string car = "time [s],x [m],y [m],yaw [deg]\n";
    for (int row = 0; row <= 40; ++row) {
      const double time = row / 20.0;
      car +=
          fmt::format("{},{},4400020,{}\n", 10 + time, 500005 + time * (18 - 3 * time), 40 * time);
    }
    scratch_.write("car.tape", car);
    scratch_.write("van.tape", "time [s],x [m],y [m]\n11,500005,4400030\n11.5,500010,4400030\n");
    deck_ = load_deck({scratch_.write("case.toml", R"(
      units = "m"
      terrain.file = "ridge.csv"
      output.fps = 10
      camera.witness = {at = [500010, 4400005, 103], look_at = "car", focal = 50}
      [[area]]
      outline = [[500010, 4400010], [500030, 4400012], [500030, 4400017], [500010, 4400015]]
      [[solid]]
      outline = [[500002, 4400002], [500004, 4400002], [500004, 4400004]]
      height = 2
      name = "kiosk"
      appears = 11
      [[vehicle]]
      tape = "car.tape"
      crush = [{side = "front", time = [11, 11.4], depths = [0.4, 0.4]}]
      [[vehicle]]
      tape = "van.tape"
    )")});
  }

  testing::GlbReader written() {
    notes_ = render(deck_, Studio(deck_.scene.site), file_);
    return testing::GlbReader(file_);
  }

  /// The corners of whichever nodes of that name are shown.
  static std::vector<Vec3> shown(const testing::GlbReader& glb, const std::string& name,
                                 double time) {
    std::vector<Vec3> all;
    for (const std::size_t node : glb.named(name)) {
      if (!glb.is_shown(node, time)) continue;
      const std::vector<Vec3> corners = glb.corners(node, time);
      all.insert(all.end(), corners.begin(), corners.end());
    }
    return all;
  }

  testing::Scratch scratch_;
  std::filesystem::path file_ = scratch_ / "scene.glb";
  Deck deck_;
  Notes notes_;
};

TEST_F(Gltf, VehiclesAndWheelsAreWhereTheSceneHasThemAtEveryFrame) {
  const testing::GlbReader glb = written();
  const std::size_t car = glb.named("car").at(0);
  EXPECT_THAT(glb.json["scenes"][0]["nodes"], Contains(car));
  for (int frame = 0; frame <= 20; ++frame) {
    const Pose pose = *deck_.scene.vehicles[0].motion.at(10 + frame / 10.0);
    const Eigen::Affine3d body = glb.to_site(car, frame / 10.0);
    EXPECT_LT((body.translation() - pose.position).norm(), 1e-4);
    EXPECT_LT((body.linear() * Vec3::UnitX() - pose.rotation.col(0)).norm(), 1e-5);
    EXPECT_LT((body.linear() * Vec3::UnitY() - pose.rotation.col(2)).norm(), 1e-5);
    for (std::size_t i = 0; i < 4; ++i) {
      const std::size_t wheel = glb.named("car wheel " + wheel_name(pose, i)).at(0);
      EXPECT_LT((glb.to_site(wheel, frame / 10.0).translation() - pose.wheels[i].center).norm(),
                1e-4);
    }
  }
  EXPECT_EQ(glb.json["nodes"][glb.named("car wheel front_left").at(0)]["mesh"],
            glb.json["nodes"][glb.named("van wheel rear_right").at(0)]["mesh"]);
}

TEST_F(Gltf, ThingsAreShownOnlyWhileTheyAreThere) {
  const testing::GlbReader glb = written();
  for (int frame = 0; frame <= 20; ++frame) {
    EXPECT_EQ(glb.is_shown(glb.named("van").at(0), frame / 10.0), frame >= 10 && frame <= 15);
    EXPECT_EQ(glb.is_shown(glb.named("kiosk").back(), frame / 10.0), frame >= 10);
  }
}

TEST_F(Gltf, CrushGrowsAsItDoesInTheScene) {
  const testing::GlbReader glb = written();
  const Vehicle& car = deck_.scene.vehicles[0];
  for (const double time : {0.5, 1.2, 2.0}) {
    const Transform to_body = car.motion.at(10 + time)->to_world().inverse();
    double front = -1;
    for (const Vec3& corner : shown(glb, "car body", time)) {
      front = std::max(front, (to_body * corner).x());
    }
    EXPECT_NEAR(front, body_at(car, 10 + time)->bounds.max().x(), 0.002) << time;
  }
  EXPECT_LT(body_at(car, 12)->bounds.max().x(), car.dimensions.front() - 0.3);
}

TEST_F(Gltf, PaintKeepsItsAreaAndFollowsTheRidge) {
  const std::vector<Vec3> corners = shown(written(), "paint", 0);
  double area = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    area += (corners[i + 1] - corners[i]).cross(corners[i + 2] - corners[i]).z() / 2;
    const Vec3 middle = (corners[i] + corners[i + 1] + corners[i + 2]) / 3;
    EXPECT_NEAR(middle.z(), 101.004 - std::abs(middle.x() - 500020) / 20, 1e-4);
  }
  EXPECT_NEAR(area, 100, 1e-3);
}

TEST_F(Gltf, TyreMarksNeverRunAheadOfTheVehicle) {
  const testing::GlbReader glb = written();
  EXPECT_TRUE(shown(glb, "tyre mark", 0).empty());
  const std::vector<Vec3> early = shown(glb, "tyre mark", 1.2);
  ASSERT_FALSE(early.empty());
  EXPECT_GT(shown(glb, "tyre mark", 2).size(), early.size());
  const double car = deck_.scene.vehicles[0].motion.at(11.2)->position.x();
  for (const Vec3& corner : early) EXPECT_LT(corner.x(), car + 2);
}

TEST_F(Gltf, ACameraLooksAlongMinusZAtItsTarget) {
  const testing::GlbReader glb = written();
  const Eigen::Affine3d camera = glb.to_site(glb.named("witness camera").at(0), 1);
  const Vec3 eye(500010, 4400005, 103);
  EXPECT_LT((camera.translation() - eye).norm(), 1e-4);
  const Vec3 to_car = (deck_.scene.vehicles[0].motion.at(11)->position - eye).normalized();
  EXPECT_GT(-camera.linear().col(2).dot(to_car), 0.995);
  EXPECT_GT(camera.linear()(2, 1), 0.9);
  EXPECT_NEAR(glb.json["cameras"][0]["perspective"]["yfov"], 2 * std::atan(10.125 / 50), 1e-9);
}

TEST_F(Gltf, HoldsItsNoticesAndAProvenanceThatFindsChanges) {
  EXPECT_THAT(written().json["scenes"][0]["extras"]["notices"],
              Contains("crush folds illustrative"));
  EXPECT_THAT(notes_, Contains(HasSubstr("crush folds illustrative")));
  EXPECT_EQ(checked_provenance(file_)["verified"], true);
  std::string bytes = testing::read_text(file_);
  bytes[bytes.size() - 9] ^= 1;
  EXPECT_EQ(checked_provenance(scratch_.write("changed.glb", bytes))["verified"], false);
  EXPECT_THROW(checked_provenance(scratch_.write("cut.glb", bytes.substr(0, 99))), Error);
}

TEST_F(Gltf, PassesTheValidatorOfKhronos) {
  if (testing::run({"sh", "-c", R"x(node -e "require('gltf-validator')")x"}).status != 0) {
    GTEST_SKIP() << "npm's gltf-validator is not on NODE_PATH";
  }
  // The site also gets an aerial image, a line and a texture with holes.
  auto site = std::make_shared<Site>(*deck_.scene.site);
  site->aerial = std::make_shared<AerialImage>(
      AerialImage{Image({4, 4}, 0xff336699), Eigen::Affine2d(Eigen::Translation2d(-5e5, -44e5))});
  site->polylines.push_back({{{500001, 4400001, 101}, {500009, 4400001, 101}}});
  Mesh leaf;
  leaf.add_face({{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {.texture = 0});
  leaf.textures = {std::make_shared<Texture>(make_texture(Image({2, 2}, 0x10ffffff), {}, 0.5F))};
  leaf.texture_coordinates = {{{{0, 0}, {1, 0}, {0, 1}}}};
  site->objects.push_back(
      {.name = "bad \xff name",
       .parts = {{std::make_shared<Mesh>(finish_mesh(leaf)), placement({500001, 4400001, 101})}}});
  deck_.scene.site = site;
  EXPECT_EQ(written().json["images"].size(), 2);
  const testing::Outcome report = testing::run(
      {"node", "-e",
       "require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync("
       "process.argv[1]))).then((report) => console.log(JSON.stringify(report.issues)))",
       file_});
  const auto issues = nlohmann::json::parse(report.out);
  EXPECT_EQ(issues["numErrors"], 0) << report.out;
  EXPECT_EQ(issues["numWarnings"], 0) << report.out;
}

}  // namespace
}  // namespace crashreel
