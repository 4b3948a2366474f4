#include "crashreel/scenes/geometry/mesh_levels.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

constexpr std::uint32_t sheet_squares = 100;

// A wavy sheet 10 m square, under one texture. No side is straight, so each keeps all its edges.
Mesh wavy_sheet(double height) {
  Mesh mesh{.materials = {{white, Finish::matte, 0}},
            .textures = {std::make_shared<Texture>(make_texture(Image({4, 4}, 0xff336699)))}};
  for (std::uint32_t i = 0; i <= sheet_squares; ++i) {
    for (std::uint32_t j = 0; j <= sheet_squares; ++j) {
      mesh.points.emplace_back(i / 10.0, j / 10.0,
                               height * std::sin(1 + i / 7.0) * std::cos(j / 5.0));
      const std::uint32_t at = i * (sheet_squares + 1) + j;
      if (i == sheet_squares || j == sheet_squares) continue;
      mesh.triangles.push_back({at, at + sheet_squares + 1, at + 1});
      mesh.triangles.push_back({at + 1, at + sheet_squares + 1, at + sheet_squares + 2});
    }
  }
  mesh.material_of.resize(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto at = [&](std::uint32_t i) {
      return (in_plan(mesh.points[i]) / 10).cast<float>().eval();
    };
    mesh.texture_coordinates.push_back({at(a), at(b), at(c)});
  }
  return mesh;
}

std::vector<MeshPtr> all_in_pieces(const Mesh& mesh) {
  std::vector<std::uint32_t> faces(mesh.triangles.size());
  std::iota(faces.begin(), faces.end(), 0U);
  return cut_into_pieces(mesh, faces, Eigen::Affine3d::Identity());
}

// What is left above 0 is a border.
void count_edges(const Mesh& mesh, std::map<std::array<double, 4>, int>& edges) {
  for (std::size_t i = 0; i < 3 * mesh.triangles.size(); ++i) {
    const Vec3& from = mesh.points[mesh.triangles[i / 3][i % 3]];
    const Vec3& to = mesh.points[mesh.triangles[i / 3][(i + 1) % 3]];
    ++edges[{from.x(), from.y(), to.x(), to.y()}];
    --edges[{to.x(), to.y(), from.x(), from.y()}];
  }
}

TEST(MeshPieces, MeetWithNoCrackAndKeepTheirTextureInPlaceFromAnyEye) {
  const std::vector<MeshPtr> pieces = all_in_pieces(wavy_sheet(0.2));
  ASSERT_GE(pieces.size(), 3U);
  std::size_t faces = 0;
  for (double distance = 0.3; distance < 500; distance *= 2) {
    const Vec3 eye(-distance, -distance, 1);
    std::map<std::array<double, 4>, int> edges;
    faces = 0;
    for (const MeshPtr& piece : pieces) {
      const Mesh* level = piece.get();
      while (level->coarser &&
             level->coarser_error < level->coarser->bounds.exteriorDistance(eye) / 1000) {
        level = level->coarser.get();
      }
      faces += level->triangles.size();
      count_edges(*level, edges);
      for (std::size_t i = 0; i < 3 * level->triangles.size(); ++i) {
        const Vec3& from = level->points[level->triangles[i / 3][i % 3]];
        ASSERT_LT(
            (10 * level->texture_coordinates[i / 3][i % 3].cast<double>() - in_plan(from)).norm(),
            1e-5);
      }
    }
    const auto is_open = [](const auto& edge) { return edge.second > 0; };
    EXPECT_EQ(std::ranges::count_if(edges, is_open), 4 * sheet_squares) << distance;
  }
  EXPECT_LT(faces, 1500U);
}

TEST(MeshPieces, HaveAFineLevelEvenWhenMostOfTheirPointsAreOnBorders) {
  const Mesh mesh = wavy_sheet(0.2);
  std::vector<std::uint32_t> in_strips;
  for (std::uint32_t face = 0; face < mesh.triangles.size(); ++face) {
    if (face / (2 * sheet_squares) % 5 != 0) in_strips.push_back(face);
  }
  for (const MeshPtr& piece : cut_into_pieces(mesh, in_strips, Eigen::Affine3d::Identity())) {
    ASSERT_TRUE(piece->coarser);
    EXPECT_LT(piece->coarser_error, 0.005);
  }
}

TEST(MeshPieces, ShedTheirBorderOnlyAlongTheGround) {
  const Mesh mesh = wavy_sheet(0.002);
  std::vector<std::uint32_t> faces(mesh.triangles.size());
  std::iota(faces.begin(), faces.end(), 0U);
  std::vector<bool> near_ground;
  for (const Vec3& point : mesh.points) near_ground.push_back(point.y() < 0.25);
  const auto pieces = cut_into_pieces(mesh, faces, Eigen::Affine3d::Identity(), near_ground);
  for (const double error : {0.001, 0.01, 1.0}) {
    std::map<std::array<double, 4>, int> edges;
    for (const MeshPtr& piece : pieces) count_edges(piece->within(error), edges);
    std::uint32_t at_foot = 0;
    std::uint32_t at_top = 0;
    for (const auto& [edge, count] : edges) {
      if (count <= 0) continue;
      const auto [x, y, to_x, to_y] = edge;
      EXPECT_TRUE((y == 0 && to_y == 0) || (y == 10 && to_y == 10) ||
                  (x == to_x && (x == 0 || x == 10)))
          << "a crack from " << x << ", " << y;
      at_foot += y == 0 && to_y == 0 ? 1 : 0;
      at_top += y == 10 && to_y == 10 ? 1 : 0;
    }
    EXPECT_LT(at_foot, sheet_squares / 2);
    EXPECT_EQ(at_top, sheet_squares);
  }
}

// The median of the longest axis would fall within the roughness of the middle one.
TEST(MeshPieces, AreNotCutAlongARoughWall) {
  Mesh mesh;
  for (const double height : {-8, 0, 8}) mesh.add(wavy_sheet(0.003), placement({0, 0, height}));
  std::size_t faces = 0;
  for (const MeshPtr& piece : all_in_pieces(mesh)) {
    faces += piece->within(0.01).triangles.size();
    Box3 box;
    for (const Vec3& point : piece->points) box.extend(point);
    EXPECT_LT(box.sizes().z(), 1);
  }
  EXPECT_LT(faces, 3 * 12 * sheet_squares);
}

TEST(MeshPieces, LieWithinTheirStatedErrorOfTheSurface) {
  const Mesh mesh = wavy_sheet(0.2);
  for (const MeshPtr& piece : all_in_pieces(mesh)) {
    for (const Mesh* finer = piece.get(); finer->coarser; finer = finer->coarser.get()) {
      const Mesh& level = *finer->coarser;
      std::size_t beyond = 0;
      for (const auto& [a, b, c] : level.triangles) {
        const Vec3 middle = (level.points[a] + level.points[b] + level.points[c]) / 3;
        const double height = 0.2 * std::sin(1 + middle.x() / 0.7) * std::cos(middle.y() / 0.5);
        // The finest level itself is a millimetre off.
        beyond += std::abs(middle.z() - height) > finer->coarser_error + 0.001 ? 1 : 0;
      }
      EXPECT_LE(beyond, 1 + level.triangles.size() / 20) << finer->coarser_error;
    }
  }
}

TEST(MeshPieces, CountTheDriftOfATextureOnAFlatSheet) {
  Mesh mesh = wavy_sheet(0);
  for (auto& corners : mesh.texture_coordinates) {
    for (Eigen::Vector2f& corner : corners) corner = corner.cwiseAbs2();
  }
  EXPECT_GT(all_in_pieces(mesh)[0]->coarser_error, 0.003);
  EXPECT_LT(all_in_pieces(wavy_sheet(0))[0]->coarser_error, 1e-4);
}

TEST(MeshPieces, TradeATextureThatIsAllSeamsForColours) {
  Mesh mesh = wavy_sheet(0.2);
  for (auto& corners : mesh.texture_coordinates) corners = {Eigen::Vector2f(0, 0), {1, 0}, {0, 1}};
  const MeshPtr piece = all_in_pieces(mesh)[0];
  EXPECT_GT(piece->coarser_error, 0.04);  // Half an edge, as the texture's detail is lost.
  const Mesh& coarsest = piece->within(HUGE_VAL);
  EXPECT_LT(coarsest.triangles.size(), piece->triangles.size() / 5);
  EXPECT_EQ(coarsest.corner_colors.at(0)[0], 0xff336699);
}

TEST(MeshPieces, KeepALineThatIsPaintedAtTheirCorners) {
  Mesh mesh = wavy_sheet(0);
  mesh = {mesh.points, mesh.triangles, {{}}, mesh.material_of};
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto at = [&](std::uint32_t i) {
      return opaque_pixel(i / (sheet_squares + 1) == 23 ? white : black);
    };
    mesh.corner_colors.push_back({at(a), at(b), at(c)});
  }
  double white_area = 0;
  for (const MeshPtr& piece : all_in_pieces(mesh)) {
    const Mesh& level = piece->within(0.01);
    EXPECT_NE(&level, piece.get());
    for (std::size_t face = 0; face < level.triangles.size(); ++face) {
      white_area += area_normal(level.points, level.triangles[face]).norm() / 6 *
                    static_cast<double>(std::ranges::count(level.corner_colors[face], 0xffffffff));
    }
  }
  EXPECT_NEAR(white_area, 0.1 * 10, 0.05);
}

}  // namespace
}  // namespace crashreel
