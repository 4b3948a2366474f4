#include <gtest/gtest.h>
#include <tbb/parallel_for_each.h>

#include <random>

#include "crashreel/scenes/motion/dimension_fields.hpp"
#include "crashreel/scenes/vehicles/shaping/parts.hpp"
#include "specimens.hpp"

namespace crashreel::testing {
namespace {

using Type = VehicleType;
constexpr std::array road_types{Type::sedan,   Type::hatchback, Type::suv, Type::pickup,
                                Type::van,     Type::box_truck, Type::bus, Type::tractor,
                                Type::trailer, Type::box};

// Positive when the faces of a closed mesh look outward.
double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    volume += mesh.points[a].dot(mesh.points[b].cross(mesh.points[c])) / 6;
  }
  return volume;
}

void expect_sound_body(const Vehicle& vehicle) {
  const Dimensions& size = vehicle.dimensions;
  const MeshPtr body = body_at(vehicle, 0);
  for (const Mesh* mesh = body.get(); mesh != nullptr; mesh = mesh->coarser.get()) {
    Box3 used;
    for (const Triangle& triangle : mesh->triangles) {
      for (const std::uint32_t corner : triangle) used.extend(mesh->points[corner]);
    }
    EXPECT_NEAR(used.max().x(), size.front(), 1e-5);
    EXPECT_NEAR(used.min().x(), size.rear(), 1e-5);
    EXPECT_NEAR(used.max().y(), size.width / 2, 1e-5);
    EXPECT_NEAR(used.min().y(), -size.width / 2, 1e-5);
    EXPECT_NEAR(used.max().z(), size.height - size.ride_height(), 1e-5);
    EXPECT_GT(used.min().z(), -size.ride_height());
    EXPECT_TRUE(mesh->closed) << mesh->triangles.size() << " triangles";
    EXPECT_GT(volume_of(*mesh), 0.1 * used.volume());
    EXPECT_TRUE(std::ranges::all_of(mesh->normals, [](const auto& normals) {
      return std::abs(normals[0].norm() - 1) < 1e-3F;
    }));
  }
}

// The finishes of the faces that a ray passes through.
std::vector<Finish> finishes_along(const Mesh& mesh, const Vec3& from, const Vec3& way) {
  std::vector<Finish> finishes;
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    const Vec3& a = mesh.points[mesh.triangles[face][0]];
    Mat3 sides;
    sides << mesh.points[mesh.triangles[face][1]] - a, mesh.points[mesh.triangles[face][2]] - a,
        -way;
    const Vec3 hit = sides.inverse() * (from - a);
    if (hit.minCoeff() >= 0 && hit.x() + hit.y() <= 1) {
      finishes.push_back(mesh.materials[mesh.material_of[face]].finish);
    }
  }
  return finishes;
}

TEST(Bodies, AreClosedAndFillTheirDimensions) {
  for (const Type type : road_types) {
    SCOPED_TRACE(name_of(type));
    expect_sound_body(prepared({parked(type)}).vehicles[0]);
  }
}

TEST(Bodies, StaySoundForOddDimensions) {
  constexpr unsigned seed = 1969;
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> stretch(-0.6, 0.6);
  for (std::size_t trial = 0; trial < 30; ++trial) {
    Dimensions size = typical_dimensions(road_types[trial % road_types.size()]);
    const double scale = std::exp(3 * stretch(random));
    for (const DimensionField& field : dimension_fields) {
      size.*field.member *= scale * std::exp(stretch(random));
    }
    SCOPED_TRACE(::testing::Message() << "seed " << seed << ", trial " << trial);
    expect_sound_body(prepared({parked(size)}).vehicles[0]);
  }
}

TEST(Bodies, CoarserLevelsKeepTheOutlineWithinTheirError) {
  for (const Type type : road_types) {
    const MeshPtr finest = body_at(prepared({parked(type)}).vehicles[0], 0);
    for (const Mesh* mesh = finest.get(); mesh->coarser; mesh = mesh->coarser.get()) {
      EXPECT_LE(mesh->coarser->triangles.size(), mesh->triangles.size());
      double worst = 0;
      for (int turn = 0; turn < 24; ++turn) {
        const Vec3 way = attitude(0, -0.25 * (turn % 6), 0.27 * turn).col(0);
        const auto reach = [&](const Mesh& level) {
          double most = 0;
          for (const MeshEdge& edge : level.edges) {
            const double* p = level.points[edge.ends[0]].data();
            most =
                std::max(most, p[0] * way.data()[0] + p[1] * way.data()[1] + p[2] * way.data()[2]);
          }
          return most;
        };
        worst = std::max(worst, std::abs(reach(*finest) - reach(*mesh->coarser)));
      }
      EXPECT_LE(worst, mesh->coarser_error) << name_of(type);
    }
  }
}

TEST(Bodies, LetTheDriverSeeAheadThroughOneWindscreen) {
  for (const Type type : {Type::sedan, Type::hatchback, Type::suv, Type::pickup, Type::van,
                          Type::box_truck, Type::bus, Type::tractor}) {
    const Vehicle vehicle = prepared({parked(type)}).vehicles[0];
    const Vec3 eye = driver_eye(vehicle.dimensions);
    const Vec3 road_ahead(20, 0, -vehicle.dimensions.ride_height());
    EXPECT_EQ(finishes_along(*body_at(vehicle, 0)->coarser->coarser, eye, road_ahead - eye),
              std::vector{Finish::glass})
        << name_of(type);
  }
}

TEST(Bodies, APickupsBedIsOpen) {
  const Vehicle pickup = prepared({parked(Type::pickup)}).vehicles[0];
  const double x = -pickup.dimensions.cg_to_rear_axle - 0.7;
  const MeshPtr body = body_at(pickup, 0);
  const double rail = reach_in_slice(*body, 2, 1, 0, x);
  EXPECT_TRUE(finishes_along(*body, {x, 0.1, rail - 0.3}, Vec3::UnitZ()).empty());
  EXPECT_FALSE(finishes_along(*body, {x, 0.1, rail - 0.3}, Vec3::UnitY()).empty());
}

TEST(Bodies, AreSharedByVehiclesThatLookAlike) {
  Vehicle red = parked(Type::sedan);
  red.color = rgb(0xff0000);
  const Scene scene = prepared({parked(Type::sedan), red, parked(Type::sedan)});
  EXPECT_EQ(body_at(scene.vehicles[0], 0), body_at(scene.vehicles[2], 0));
  EXPECT_NE(body_at(scene.vehicles[0], 0), body_at(scene.vehicles[1], 0));
}

TEST(Bodies, InACrowdKeepTheirOwnSizeAndColour) {
  std::vector<Vehicle> crowd;
  for (std::uint32_t i = 0; i < 24; ++i) {
    Dimensions size = typical_dimensions(Type::sedan);
    size.length += i < 16 ? 0 : 0.01 * i;
    crowd.push_back(parked(size));
    crowd.back().color = rgb(i);
  }
  const Vehicle last = prepared(crowd).vehicles.back();
  expect_sound_body(last);
  EXPECT_EQ(std::ranges::count(body_at(last, 0)->materials, Material{rgb(23), Finish::paint}), 1);
}

TEST(Bodies, OfACrowdAreTheSameWhicheverThreadAsksFirst) {
  std::vector<Vehicle> crowd;
  for (std::uint32_t i = 0; i < 40; ++i) {
    crowd.push_back(parked(i % 2 == 0 ? Type::van : Type::suv));
    crowd.back().color = rgb(i);
  }
  const Scene scene = prepared(crowd);
  std::array<Moment, 8> moments;
  tbb::parallel_for_each(moments, [&](Moment& moment) { moment = moment_at(scene, 1); });
  for (const Moment& moment : moments) {
    EXPECT_TRUE(
        std::ranges::equal(moment.meshes, moments[0].meshes, {}, &Placed::mesh, &Placed::mesh));
  }
}

TEST(Bodies, PeopleStandOnTheGroundAtTheirHeight) {
  for (const Type type : {Type::pedestrian, Type::cyclist}) {
    const Scene scene = prepared({parked(type)});
    Box3 bounds;
    for (const Placed& part : moment_at(scene, 1).meshes) {
      for (const Vec3& point : part.mesh->points) bounds.extend(part.to_world * point);
    }
    EXPECT_NEAR(bounds.min().z(), 0, 0.01);
    EXPECT_NEAR(bounds.max().z(), scene.vehicles[0].dimensions.height, 0.01);
  }
}

TEST(OwnModel, OfLinesAloneIsStretchedToTheDimensions) {
  Vehicle vehicle = parked(Type::sedan);
  vehicle.model = std::make_shared<Mesh>(finish_mesh({.seams = {{{0, 0, 0}, {90, 40, 30}}}}));
  const Scene scene = prepared({vehicle});
  const std::vector<Vec3>& line = body_at(scene.vehicles[0], 0)->seams.at(0);
  EXPECT_NEAR(line[1].x() - line[0].x(), 4.75, 1e-9);
  EXPECT_TRUE(line[1].isApprox(Vec3(1.2 + 0.92, 0.91, 1.45 - 0.55)));
  EXPECT_GE(moment_at(scene, 0).meshes.size(), 5U);
}

TEST(OwnModel, KeepsItsWheelsUnderItsOwnArches) {
  Mesh model;
  add_block(model, {-20, -8, 2}, {20, 8, 10}, {});
  for (const double x : {-9, 12}) {
    add_block(model, {x - 1, -8.5, 5}, {x + 1, 8.5, 6}, {white});
    for (const double y : {-7, 7}) add_rod(model, {x, y - 1, 2}, {x, y + 1, 2}, 2, 12, {});
  }
  Vehicle vehicle = parked(Type::sedan);
  vehicle.model = std::make_shared<Mesh>(finish_mesh(model));
  const Scene scene = prepared({vehicle});
  EXPECT_EQ(moment_at(scene, 0).meshes.size(), 5U);
  const MeshPtr body = body_at(scene.vehicles[0], 0);
  const Dimensions& size = vehicle.dimensions;
  EXPECT_NEAR(body->bounds.min().z(), size.wheel_radius - size.ride_height(), 1e-6);
  Box3 arches;
  for (std::size_t face = 0; face < body->triangles.size(); ++face) {
    if (body->materials[body->material_of[face]].color != white) continue;
    for (const std::uint32_t corner : body->triangles[face]) arches.extend(body->points[corner]);
  }
  EXPECT_NEAR(arches.max().x(), size.cg_to_front_axle + size.wheel_radius / 2, 1e-6);
  EXPECT_NEAR(arches.min().x(), -size.cg_to_rear_axle - size.wheel_radius / 2, 1e-6);
}

TEST(OwnModel, WithWheelsJoinedToItGetsNoOthers) {
  Mesh model;
  add_block(model, {-20, -8, 2}, {20, 8, 10}, {});
  for (const double x : {-14, 10}) {
    for (const double y : {-8, 6}) add_block(model, {x, y, 0}, {x + 4, y + 2, 2}, {});
  }
  Vehicle vehicle = parked(Type::sedan);
  vehicle.model = std::make_shared<Mesh>(finish_mesh(model));
  const Moment moment = moment_at(prepared({vehicle}), 0);
  ASSERT_EQ(moment.meshes.size(), 1U);
  EXPECT_NEAR(moment.meshes[0].bounds().min().z(), 0, 1e-9);
}

TEST(OwnModel, ThatIsEmptyIsRefused) {
  Vehicle vehicle = parked(Type::sedan);
  vehicle.model = std::make_shared<Mesh>();
  EXPECT_THROW(prepared({vehicle}), Error);
}

}  // namespace
}  // namespace crashreel::testing
