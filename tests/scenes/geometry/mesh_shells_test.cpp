#include "crashreel/scenes/geometry/mesh_shells.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

// Four walls and a roof, with no floor. No two sides share a point.
Mesh loose_hut(const Vec3& corner = Vec3::Zero()) {
  const std::array<Vec3, 4> feet{corner, corner + Vec3(4, 0, 0), corner + Vec3(4, 2, 0),
                                 corner + Vec3(0, 2, 0)};
  const Vec3 up(0, 0, 3);
  Mesh mesh;
  for (std::size_t i = 0; i < 4; ++i)
    mesh.add_face({feet[i], feet[(i + 1) % 4], feet[(i + 1) % 4] + up, feet[i] + up}, {});
  mesh.add_face({feet[0] + up, feet[1] + up, feet[2] + up, feet[3] + up}, {});
  return mesh;
}

Shells shells_over(const Mesh& mesh, double ground) {
  std::vector<std::uint32_t> faces(mesh.triangles.size());
  std::iota(faces.begin(), faces.end(), 0U);
  std::vector<bool> near_ground;
  for (const Vec3& point : mesh.points) near_ground.push_back(point.z() == ground);
  return find_shells(mesh, faces, near_ground);
}

TEST(Shells, AreClosedByTheGroundButNotInTheAir) {
  Mesh mesh = loose_hut({512'000, 5'403'000, 210});
  mesh.add(loose_hut({512'010, 5'403'000, 215}));
  const Shells shells = shells_over(mesh, 210);
  EXPECT_EQ(shells.closed_faces, (std::vector<std::uint32_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
  EXPECT_EQ(shells.open_faces.size(), 10U);
  for (std::size_t i = 0; i < mesh.points.size(); ++i)
    EXPECT_EQ(shells.ground_border[i], mesh.points[i].z() == 210) << i;
}

TEST(Shells, AreOpenWhereverTheBackOfAFaceCanBeSeen) {
  Mesh holed = loose_hut();
  holed.triangles.pop_back();
  Mesh one_turned = loose_hut();
  std::ranges::reverse(one_turned.triangles.back());
  Mesh inside_out = loose_hut();
  for (Triangle& face : inside_out.triangles) std::ranges::reverse(face);
  Mesh cut_out = loose_hut();
  cut_out.textures = {std::make_shared<Texture>(make_texture(Image({1, 1}, 0), {}, 0.5F))};
  cut_out.materials[0].texture = 0;
  for (const Mesh* mesh : {&holed, &one_turned, &inside_out, &cut_out})
    EXPECT_EQ(shells_over(*mesh, 0).open_faces.size(), mesh->triangles.size());
}

TEST(Shells, WindOnceRoundWhatIsInsideEvenUnderAnEdge) {
  const Mesh hut = finish_mesh(loose_hut());
  for (double x = -0.75; x < 5; x += 0.5) {
    for (const double y : {-1.0, x / 2, 1.3}) {
      for (const double z : {1.0, 4.0}) {
        EXPECT_EQ(winding_number(hut, {x, y, z}), hut.bounds.contains(Vec3(x, y, z)) ? 1 : 0);
      }
    }
  }
}

}  // namespace
}  // namespace crashreel
