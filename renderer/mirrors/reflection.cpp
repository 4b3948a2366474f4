#include "crashreel/renderer/mirrors/reflection.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "crashreel/renderer/cameras/framing.hpp"
#include "crashreel/renderer/drawing/blend_pixels.hpp"
#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/projection/projector.hpp"

namespace crashreel {
namespace {

Vec2 through_homography(const Mat3& homography, const Vec2& point) {
  return (homography * point.homogeneous()).hnormalized();
}

/// From camera axes to pixels.
Mat3 camera_matrix(const Projection& projection) {
  Mat3 matrix = Vec3(projection.scale, projection.scale, 1).asDiagonal();
  matrix.topRightCorner<2, 1>() = projection.centre;
  return matrix;
}

/// For each side of a convex ring, the line whose product with (x, y, 1) is the distance inside it.
std::vector<Vec3> sides_of_glass(const Ring& ring) {
  const bool clockwise = signed_area(ring) < 0;
  std::vector<Vec3> sides;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 run = ring[(i + 1) % ring.size()] - ring[i];
    if (run.norm() < 1e-6) continue;
    const Vec2 inward = Vec2(-run.y(), run.x()).normalized() * (clockwise ? -1 : 1);
    sides.push_back(at_height(inward, -inward.dot(ring[i])));
  }
  return sides;
}

/// The image's colour where a homography takes the middle of a pixel.
inline Pixel bilinear_pixel(const Image& image, const Mat3& map, int pixel_x, int pixel_y) {
  const auto mapped = [&](int row) {
    return map(row, 0) * (pixel_x + 0.5) + map(row, 1) * (pixel_y + 0.5) + map(row, 2);
  };
  const double scale = 256 / mapped(2);
  // In 256ths of a pixel.
  const auto place = [&](int axis, int side) {
    return static_cast<std::uint32_t>(
        std::max(0.0, std::min(mapped(axis) * scale - 128, side * 256.0 - 257)));
  };
  const std::uint32_t x = place(0, image.size.width);
  const std::uint32_t y = place(1, image.size.height);
  const Pixel* const upper = image.row(static_cast<int>(y / 256)) + x / 256;
  const Pixel* const lower = upper + image.size.width;
  return blend_pixels(blend_pixels(upper[0], upper[1], x % 256),
                      blend_pixels(lower[0], lower[1], x % 256), y % 256);
}

/// Cuts each mark of the second camera's drawing down to the glass, and maps it to the first's.
struct MarkReflector {
  const Reflection& reflection;
  std::vector<Mark>& marks;
  Mat3 to_first = reflection.to_second.inverse();
  std::vector<Vec3> sides = sides_of_glass(mapped(reflection.glass, reflection.to_second));

  static Ring mapped(Ring points, const Mat3& homography) {
    for (Vec2& point : points) point = through_homography(homography, point);
    return points;
  }

  static auto inside_of(const Vec3& side) {
    return [&side](const Vec2& point) { return side.dot(point.homogeneous()); };
  }

  void fill(const std::vector<Path>& paths, Color color, float opacity) const {
    Shape shape{.fill = color, .opacity = opacity};
    Ring kept;
    for (const Path& path : paths) {
      Ring ring = path.points;
      for (const Vec3& side : sides) {
        clip_polygon(ring, kept, inside_of(side));
        ring.swap(kept);
      }
      if (ring.size() > 2) shape.paths.push_back({mapped(std::move(ring), to_first), true});
    }
    if (!shape.paths.empty()) marks.emplace_back(std::move(shape));
  }

  void stroke(const std::vector<Path>& paths, const Stroke& pen, float opacity) const {
    Shape shape{.stroke = pen, .opacity = opacity};
    for (const Path& path : paths) {
      const std::size_t count = path.points.size();
      for (std::size_t i = 0; i + (path.closed ? 0 : 1) < count; ++i) {
        Vec2 from = path.points[i];
        Vec2 to = path.points[(i + 1) % count];
        const auto survives = [&](const Vec3& side) {
          return clip_segment(from, to, inside_of(side));
        };
        if (!std::ranges::all_of(sides, survives)) continue;
        from = through_homography(to_first, from);
        if (shape.paths.empty() || shape.paths.back().points.back() != from) {
          shape.paths.push_back({{from}});
        }
        shape.paths.back().points.push_back(through_homography(to_first, to));
      }
    }
    if (!shape.paths.empty()) marks.emplace_back(std::move(shape));
  }

  void operator()(const Shape& shape) const {
    if (shape.fill) fill(shape.paths, *shape.fill, shape.opacity);
    if (shape.stroke) stroke(shape.paths, *shape.stroke, shape.opacity);
  }

  /// Each stop is a band that reaches to the far end, so that no seam shows between two.
  void operator()(const Gradient& gradient) const {
    const Vec2 run = gradient.to - gradient.from;
    const Vec2 aside = Vec2(-run.y(), run.x()).normalized() * gradient.area.sizes().norm();
    for (std::size_t stop = 0; stop < gradient.stops.size(); ++stop) {
      const Vec2 start = gradient.from + run * (stop == 0 ? -1 : gradient.place_of(stop));
      const Vec2 end = gradient.to + run;
      fill({{{start - aside, start + aside, end + aside, end - aside}, true}}, gradient.stops[stop],
           1);
    }
  }

  /// The ground under an aerial photograph, which fills the drawing.
  void operator()(const Bitmap& bitmap) const {
    const Box2 bounds = bounds_of({Path{reflection.glass}});
    const Vec2 corner = bounds.min().array().floor();
    const Vec2 size = (bounds.max() - corner).array().ceil();
    Reflection moved = reflection;
    for (Vec2& point : moved.glass) point -= corner;
    moved.to_second *= Eigen::Affine2d(Eigen::Translation2d(corner)).matrix();
    const auto image =
        std::make_shared<Image>(Size{static_cast<int>(size.x()), static_cast<int>(size.y())});
    moved.paint(*bitmap.image, 0, image->canvas());
    marks.emplace_back(Bitmap{image, {corner, corner + size}});
  }

  /// A view of a scene has no text or insets.
  void operator()(const auto& /*other*/) const {}
};

}  // namespace

void Reflection::paint(const Image& picture, int top, const Canvas& rows) const {
  const std::vector<Vec3> sides = sides_of_glass(glass);
  const Box2 bounds = bounds_of({Path{glass}});
  const int last_row = std::min(top + rows.size.height - 1, static_cast<int>(bounds.max().y()));
  const int last_column = std::min(rows.size.width - 1, static_cast<int>(bounds.max().x()));
  for (int y = std::max(top, static_cast<int>(bounds.min().y())); y <= last_row; ++y) {
    Pixel* row = rows.row(y - top);
    // Only the pixels outside this span are near a side.
    double clear_from = 0;
    double clear_to = rows.size.width;
    for (const Vec3& side : sides) {
      const double short_by = 0.5 - side.y() * (y + 0.5) - side.z();
      if (side.x() > 0) clear_from = std::max(clear_from, short_by / side.x());
      if (side.x() < 0) clear_to = std::min(clear_to, short_by / side.x());
      if (side.x() == 0 && short_by > 0) clear_to = 0;
    }
    for (int x = std::max(0, static_cast<int>(bounds.min().x())); x <= last_column; ++x) {
      const Vec3 pixel(x + 0.5, y + 0.5, 1);
      if (pixel.x() > clear_from && pixel.x() < clear_to) {
        row[x] = bilinear_pixel(picture, to_second, x, y);
        continue;
      }
      double inside = 0.5;
      for (const Vec3& side : sides) inside = std::min(inside, side.dot(pixel));
      if (inside <= -0.5) continue;
      row[x] = blend_pixels(row[x], bilinear_pixel(picture, to_second, x, y),
                            static_cast<std::uint32_t>((inside + 0.5) * 256));
    }
  }
}

void Reflection::draw(const Drawing& drawing, std::vector<Mark>& marks) const {
  const Path rim{glass, true};
  if (drawing.background) marks.emplace_back(Shape{.paths = {rim}, .fill = drawing.background});
  const MarkReflector reflector{*this, marks};
  for (const Mark& mark : drawing.marks) std::visit(reflector, mark);
}

std::optional<Reflection> reflection_in(const Mirror& mirror, const Transform& to_world,
                                        const View& view) {
  const Projector first(view, 2);
  std::vector<Vec3> rim = mirror.outline();
  for (Vec3& point : rim) point = first.to_camera(to_world * point);
  first.clip(rim);
  if (rim.empty()) return std::nullopt;

  const Vec3 center = to_world * mirror.center;
  const Vec3 normal = to_world.linear() * mirror.normal;
  Reflection reflection{.view = {.at = to_world * mirror.image_of(to_world.inverse() * view.at),
                                 .near_plane = Eigen::Hyperplane<double, 3>(normal, center)}};
  View& second = reflection.view;
  Box3 seen;
  for (Vec3& point : rim) {
    reflection.glass.push_back(first.to_picture(point));
    point = first.rotation.transpose() * point + first.eye;
    seen.extend(point);
  }
  aim_at(second, seen.center());
  Vec2 reach = Vec2::Constant(1e-6);
  const Projection aimed(second);
  for (const Vec3& point : rim)
    reach = reach.cwiseMax(aimed.to_camera(point).hnormalized().cwiseAbs());
  // The glass is about as many pixels across in both pictures, and a little more in the second.
  const double scale = 0.6 * bounds_of({Path{reflection.glass}}).sizes().norm() / reach.norm();
  const Vec2 size = (2 * scale * reach).array().ceil() + 4;
  second.size = {static_cast<int>(size.x()), static_cast<int>(size.y())};
  second.focal_mm = 36 * scale / size.x();

  // A ray d from the eye meets the glass at a point that lies along `to_glass` · d from the image.
  const Mat3 to_glass =
      normal.dot(view.at - center) * Mat3::Identity() - (view.at - second.at) * normal.transpose();
  const Projection projection(second);
  reflection.to_second = camera_matrix(projection) * projection.rotation * to_glass *
                         first.rotation.transpose() * camera_matrix(first).inverse();
  return reflection;
}

}  // namespace crashreel
