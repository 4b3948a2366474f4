#include "crashreel/renderer/raster/triangle_setup.hpp"

#include <algorithm>

namespace crashreel::raster {
namespace {

int in_whole_tiles(int pixels, int tile) { return (pixels + tile - 1) / tile * tile; }

void place_on_picture(const Projector& projector, ScreenVertex& vertex) {
  vertex.inverse_depth = projector.inverse_depth(vertex.camera.z());
  vertex.picture = projector.to_picture(vertex.camera);
  // Shifted to be positive, so that truncation rounds the same way everywhere.
  constexpr int shift = 1024;
  vertex.snapped = {
      static_cast<std::int32_t>(vertex.picture.x() * subpixels + (shift + 0.5)) - shift,
      static_cast<std::int32_t>(vertex.picture.y() * subpixels + (shift + 0.5)) - shift};
}

}  // namespace

[[gnu::flatten]] ScreenVertex vertex_at(const Projector& projector, const Vec3& camera) {
  ScreenVertex vertex{
      .camera = camera, .picture = Vec2::Zero(), .outcode = projector.outcode(camera)};
  if (vertex.outcode == 0) place_on_picture(projector, vertex);
  return vertex;
}

[[gnu::flatten]] bool faces_eye(const Projector& projector, const ScreenTriangle& vertices) {
  const Vec3& first = vertices[0]->camera;
  const Vec3 normal = (vertices[1]->camera - first).cross(vertices[2]->camera - first);
  return (projector.orthographic ? normal.z() : normal.dot(first)) < 0;
}

ClippedTriangle clip_triangle(const Projector& projector, const ScreenTriangle& vertices,
                              const CornerValues& values) {
  using Corner = Eigen::Matrix<double, 7, 1>;
  boost::container::static_vector<Corner, most_clipped_corners> polygon(3);
  for (std::size_t i = 0; i < 3; ++i)
    polygon[i] << vertices[i]->camera, values[i].matrix().cast<double>();
  projector.clip(polygon);
  ClippedTriangle clipped;
  for (const Corner& corner : polygon) {
    ScreenVertex vertex{corner.head<3>(), Vec2::Zero()};
    place_on_picture(projector, vertex);
    clipped.emplace_back(vertex, corner.tail<4>().cast<float>());
  }
  return clipped;
}

[[gnu::flatten]] bool set_up_edges(Size size, const ScreenTriangle& vertices,
                                   Primitive& primitive) {
  const auto [x0, y0] = vertices[0]->snapped;
  const auto [x1, y1] = vertices[1]->snapped;
  const auto [x2, y2] = vertices[2]->snapped;
  const std::int64_t area = std::int64_t{x1 - x0} * (y2 - y0) - std::int64_t{x2 - x0} * (y1 - y0);
  const int left = std::max(0, std::min(std::min(x0, x1), x2));
  const int top = std::max(0, std::min(std::min(y0, y1), y2));
  const int right = std::min(in_whole_tiles(size.width, tile_width) * subpixels - 1,
                             std::max(std::max(x0, x1), x2));
  const int bottom = std::min(in_whole_tiles(size.height, tile_height) * subpixels - 1,
                              std::max(std::max(y0, y1), y2));
  if (area == 0 || left > right || top > bottom) return false;
  primitive.left = static_cast<std::int16_t>(left / subpixels);
  primitive.top = static_cast<std::int16_t>(top / subpixels);
  primitive.right = static_cast<std::int16_t>(right / subpixels);
  primitive.bottom = static_cast<std::int16_t>(bottom / subpixels);

  // These choices fall either way by chance, so they are made without branches.
  const int turn = 2 * static_cast<int>(area > 0) - 1;
#pragma GCC unroll 3
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& from = vertices[i]->snapped;
    const auto& to = vertices[(i + 1) % 3]->snapped;
    EdgeFunction& edge = primitive.edges[i];
    edge.a = turn * (from[1] - to[1]);
    edge.b = turn * (to[0] - from[0]);
    // A sample exactly on an edge belongs to just one of the two triangles there.
    const bool owns_edge = 2 * edge.a + static_cast<int>(edge.b > 0) > 0;
    edge.c = -std::int64_t{edge.a} * from[0] - std::int64_t{edge.b} * from[1] -
             static_cast<int>(!owns_edge);
  }
  return true;
}

}  // namespace crashreel::raster
