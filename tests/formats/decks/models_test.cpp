#include "crashreel/scenes/roadside/models.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "deck_folder.hpp"

namespace crashreel::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

// A grey road 40 m long that climbs 1 in 50, under a red deck 4 m up, beside a blue wall.
std::string bridge_site_obj(const std::function<Vec3(const Vec3&)>& to_file) {
  std::string text;
  const auto add = [&](const Vec3& start, const Vec3& along, const Vec3& across,
                       const char* color) {
    for (const Vec3& corner :
         {start, Vec3(start + along), Vec3(start + along + across), Vec3(start + across)}) {
      const Vec3 point = to_file(corner + Vec3(0, 0, corner.x() / 50));
      text += fmt::format("v {:.4f} {:.4f} {:.4f} {}\n", point.x(), point.y(), point.z(), color);
    }
    text += "f -4 -3 -2 -1\n";
  };
  add({-10, -5, 0}, {40, 0, 0}, {0, 10, 0}, "0.4 0.4 0.4");
  add({8, -5, 4}, {4, 0, 0}, {0, 10, 0}, "1 0 0");
  add({15.003, 3, 0}, {5, 0, 0}, {0, 0, 3}, "0 0 1");
  return text;
}

void expect_bridge_site(const Deck& deck, const Vec3& origin) {
  const Site& site = *deck.scene.site;
  const Vec2 under_deck = in_plan(origin) + Vec2(10, 0);
  EXPECT_NEAR(site.ground.height(under_deck), origin.z() + 0.2, 0.01);
  ASSERT_TRUE(site.aerial);
  const Eigen::Vector2i pixel = (site.aerial->to_pixels * under_deck).cast<int>();
  EXPECT_EQ(site.aerial->image.row(pixel.y())[pixel.x()], 0xff666666);
  ASSERT_EQ(site.objects.size(), 1U);
  EXPECT_EQ(site.objects[0].parts.at(0).mesh->triangles.size(), 4U);
  EXPECT_NEAR(site.objects[0].bounds.max().x() - origin.x(), 20.003, 1e-4);
  const Sight sight(site);
  EXPECT_TRUE(sight.clear(origin + Vec3(0, 0, 1), origin + Vec3(25, 0, 1.5)));
  EXPECT_FALSE(sight.clear(origin + Vec3(17, 0, 1), origin + Vec3(17, 4, 1)));
}

TEST(SiteMesh, InMapCoordinatesCarriesVehiclesUnderItsBridge) {
  const DeckFolder folder;
  const Vec3 origin(512'000, 5'403'000, 210);
  folder.write("site.obj",
               bridge_site_obj([&](const Vec3& point) { return Vec3(point + origin); }));
  const Deck deck =
      folder.load(one_car + "offset = [512000, 5403000]\n[terrain]\nfile = \"site.obj\"\n");
  expect_bridge_site(deck, origin);
  const Vehicle& car = deck.scene.vehicles[0];
  EXPECT_NEAR(car.motion.at(1)->position.z() - car.dimensions.ride_height(), 210.2, 0.02);
}

TEST(SiteMesh, WithYUpTakesItsOffsetFromTheDeckOrASideFile) {
  const std::string obj =
      bridge_site_obj([](const Vec3& point) { return Vec3(point.x(), point.z(), -point.y()); });
  const std::vector<std::array<std::string, 3>> ways{
      {"other.txt", "", "offset = [512000, 5403000, 210]"},
      {"site_offset.xyz", "512000.000 5403000.000 210.000\r\n", ""},
      {"metadata.xml",
       "<ModelMetadata><SRS>LOCAL</SRS><SRSOrigin>512000,5403000,210</SRSOrigin></ModelMetadata>",
       ""}};
  for (const auto& [name, text, key] : ways) {
    SCOPED_TRACE(name);
    const DeckFolder folder;
    folder.write("site.obj", obj);
    const auto side_file = folder.write(name, text);
    const Deck deck = folder.load("units = \"m\"\n[[model]]\nfile = \"site.obj\"\n" + key);
    expect_bridge_site(deck, {512'000, 5'403'000, 210});
    EXPECT_EQ(std::ranges::count(deck.files, side_file), key.empty() ? 1 : 0);
  }
}

TEST(SiteMesh, ThatIsNotTheGroundStaysWhole) {
  const DeckFolder folder;
  folder.write("site.obj", bridge_site_obj([](const Vec3& point) { return point; }));
  const Deck deck = folder.load(
      one_car + "[[model]]\nfile = \"site.obj\"\nphotographed = true\nground = false\n");
  EXPECT_FALSE(deck.scene.site->aerial);
  const Mesh& piece = *deck.scene.site->objects.at(0).parts.at(0).mesh;
  EXPECT_EQ(piece.triangles.size(), 6U);
  EXPECT_TRUE(is_photographed(piece));
  EXPECT_TRUE(is_photographed_site(deck.scene.site->objects[0]));
}

// One that was taken for a photographed site would cast no shadow.
TEST(SiteMesh, IsNotAPlainUprightSheet) {
  const DeckFolder folder;
  folder.write("board.obj", "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nf 1 2 3 4\n");
  const Deck deck = folder.load("units = \"m\"\n[[model]]\nfile = \"board.obj\"\n");
  EXPECT_FALSE(is_photographed_site(deck.scene.site->objects.at(0)));
}

TEST(SiteMesh, IsToldFromASurveyByItsPropertiesAndNotItsComments) {
  const auto site_of = [](const char* comment, const char* properties, const char* color) {
    const DeckFolder folder;
    folder.write("site.ply",
                 fmt::format("ply\nformat ascii 1.0\ncomment {0}\nelement vertex 4\n"
                             "property double x\nproperty double y\nproperty double z\n{1}"
                             "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                             "0 0 0{2}\n30 0 0{2}\n30 9 0{2}\n0 9 0{2}\n4 0 1 2 3\n",
                             comment, properties, color));
    return folder.load("units = \"m\"\n[terrain]\nfile = \"site.ply\"\n").scene.site;
  };
  const auto survey = site_of("heights are reduced levels", "", "");
  EXPECT_FALSE(survey->aerial);
  EXPECT_FALSE(survey->ground_filtered);
  const char* const short_names = "property uchar r\nproperty uchar g\nproperty uchar b\n";
  EXPECT_TRUE(site_of("from photographs", short_names, " 90 80 70")->aerial);
}

TEST(DeckModels, OfOneFileEachKeepTheirOwnOffset) {
  const DeckFolder folder;
  folder.write("post.obj", "v 0 0 0\nv 2 0 0\nv 2 1 1\nf 1 2 3\n");
  const std::string model = "[[model]]\nfile = \"post.obj\"\n";
  const Deck deck =
      folder.load("units = \"m\"\n" + model + "offset = [10, 0]\n" + model + "offset = [30, 5]\n");
  const std::vector<SiteObject>& objects = deck.scene.site->objects;
  EXPECT_NEAR(objects.at(0).bounds.min().x(), 10, 1e-9);
  EXPECT_NEAR(objects.at(1).bounds.min().x(), 30, 1e-9);
}

TEST(DeckModels, SayInThePictureThatATextureIsMissing) {
  const DeckFolder folder;
  folder.write("a.mtl", "newmtl skin\nmap_Kd gone.png\n");
  folder.write("a.obj",
               "mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 1\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n");
  for (const std::string use : {"model = \"a.obj\"", "[[model]]\nfile = \"a.obj\""}) {
    const Deck deck = folder.load(one_car + use);
    EXPECT_THAT(deck.notes, Contains(HasSubstr("gone.png")));
    EXPECT_THAT(words_for(notices_of(deck.scene, 0, Style::shaded)),
                Contains(HasSubstr("texture is missing")));
  }
}

TEST(DeckModels, LetLinesOfSightThroughTheHolesOfATexture) {
  Image image({2, 1}, 0xff000000);
  image.pixels[1] = 0;
  Mesh fence{.points = {{0, 0, 0}, {0, 8, 0}, {0, 0, 8}},
             .triangles = {{0, 1, 2}},
             .materials = {{black, Finish::matte, 0}},
             .material_of = {0},
             .textures = {std::make_shared<Texture>(make_texture(image, {}, 0.5))},
             .texture_coordinates = {{Eigen::Vector2f(0, 0), {1, 0}, {0, 1}}}};
  const Site site{.objects = {{.kind = ObjectKind::model,
                               .parts = {{std::make_shared<Mesh>(finish_mesh(fence))}}}}};
  const std::vector<Vec3> targets{{1, 3.6, 1}, {1, 4.4, 1}};
  EXPECT_EQ(Sight(site).first_seen({-1, 4, 1}, targets, 0), targets[1]);
}

// Each of the pose's wheels has one mesh that stands on the ground, and there is no other wheel.
void expect_own_wheels(const Deck& deck, double time) {
  const Vehicle& vehicle = deck.scene.vehicles[0];
  Pose pose = vehicle.motion.at(time).value();
  vehicle.motion.roll_wheels(time, pose);
  const Moment moment = moment_at(deck.scene, time);
  for (const WheelPose& wheel : pose.wheels) {
    const auto is_there = [&](const Placed& part) {
      return (part.to_world.translation() - wheel.center).norm() < 1e-9;
    };
    ASSERT_EQ(std::ranges::count_if(moment.meshes, is_there), 1);
    const Placed& part = *std::ranges::find_if(moment.meshes, is_there);
    EXPECT_FALSE(part.mesh->textures.empty());
    EXPECT_NEAR(part.mesh->bounds.sizes().z(), 2 * vehicle.dimensions.wheel_radius, 1e-6);
    EXPECT_TRUE(part.to_world.linear().isApprox(wheel.rotation * attitude(0, wheel.spin, 0)));
  }
  EXPECT_GT(moment.meshes[0].mesh->bounds.min().z(), 0.02 - vehicle.dimensions.ride_height());
}

TEST(DeckModels, TheExampleVanHasItsOwnWheelsAndListsItsTexture) {
  const Deck deck = load_deck({project_file("examples/decks/van.toml")});
  expect_own_wheels(deck, 4.5);
  EXPECT_EQ(moment_at(deck.scene, 4.5).meshes.size(), 5U);
  EXPECT_THAT(deck.files, Contains(project_file("examples/decks/van.png")));
}

TEST(DeckModels, KeepTheirTexturesWhenCrushed) {
  const Deck deck = DeckFolder().load(
      one_car +
      fmt::format(
          "model = \"{}\"\n[[vehicle.crush]]\nside = \"front\"\ntime = 1\ndepths = [0.4, 0.2]\n",
          project_file("examples/decks/van.obj").string()));
  const auto texture_area = [&](double time) {
    const MeshPtr body = moment_at(deck.scene, time).meshes[0].mesh;
    double area = 0;
    for (const auto& [a, b, c] : body->texture_coordinates) {
      area += std::abs((b - a).x() * (c - a).y() - (b - a).y() * (c - a).x()) / 2;
    }
    return std::pair(area, body->triangles.size());
  };
  EXPECT_GT(texture_area(2).second, texture_area(0).second);
  EXPECT_NEAR(texture_area(2).first, texture_area(0).first, 1e-4);
}

TEST(DeckModels, OfOtherPeopleHaveTheirWheelsFound) {
  for (const auto& [name, type] : {std::pair("CesiumMilkTruck.glb", "van"),
                                   std::pair("kenney/vehicle-truck-red.glb", "pickup"),
                                   std::pair("kenney/vehicle-motorcycle.glb", "motorcycle")}) {
    const auto file = public_file(std::string("models/") + name);
    if (!std::filesystem::exists(file)) GTEST_SKIP();
    SCOPED_TRACE(name);
    expect_own_wheels(DeckFolder().load(one_car + fmt::format("model = \"{}\"\ntype = \"{}\"",
                                                              file.string(), type)),
                      1);
  }
}

}  // namespace
}  // namespace crashreel::testing
