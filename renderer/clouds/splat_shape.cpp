#include "crashreel/renderer/clouds/splat_shape.hpp"

#include <algorithm>
#include <cmath>

namespace crashreel::clouds {
namespace {

// Radii below are in eighths, which are the cubes that the splats stand for.

// The upper half of a symmetric matrix.
struct Symmetric {
  float xx, yy, zz, xy, xz, yz;

  [[nodiscard]] float trace() const { return xx + yy + zz; }
  [[nodiscard]] Symmetric squared() const {
    return {xx * xx + xy * xy + xz * xz, xy * xy + yy * yy + yz * yz, xz * xz + yz * yz + zz * zz,
            xy * (xx + yy) + xz * yz,    xz * (xx + zz) + xy * yz,    yz * (yy + zz) + xy * xz};
  }
  // It has the same axes, in the opposite order.
  [[nodiscard]] Symmetric adjugate() const {
    return {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy,
            xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - yz * xx};
  }
};

// By squaring. Eigen's closed form is slower, and calls the C library's trigonometry, whose last
// digit depends on the processor.
Eigen::Vector3f dominant_axis(const Symmetric& matrix) {
  const auto [xx, yy, zz, xy, xz, yz] = matrix.squared().squared();
  const Eigen::Vector3d column = xx > std::max(yy, zz) ? Eigen::Vector3d(xx, xy, xz)
                                 : yy > zz             ? Eigen::Vector3d(xy, yy, yz)
                                                       : Eigen::Vector3d(xz, yz, zz + 1e-30);
  return (column * (1 / column.norm())).cast<float>();
}

struct PrincipalAxes {
  Eigen::Vector3f shortest;
  float most;  // The variances.
  float middle;
  float least;
};

PrincipalAxes principal_axes(const Symmetric& matrix) {
  const Symmetric adjugate = matrix.adjugate();
  const Eigen::Vector3f axis = dominant_axis(adjugate);
  const float x = axis.x();
  const float y = axis.y();
  const float z = axis.z();
  const float along_axis = matrix.xx * x * x + matrix.yy * y * y + matrix.zz * z * z +
                           2 * (matrix.xy * x * y + matrix.xz * x * z + matrix.yz * y * z);
  // On a line the shortest axis is lost in rounding, and the second bound holds its variance down.
  const float least = std::max(std::min(along_axis, adjugate.trace() / matrix.trace()), 0.0F);
  // The other two are the roots of what is left of the characteristic polynomial.
  const float mean = (matrix.trace() - least) / 2;
  const float apart = std::sqrt(std::max(mean * mean - adjugate.trace() + 2 * least * mean, 0.0F));
  return {axis, mean + apart, mean - apart, least};
}

struct Sampling {
  float size;        // Of an eighth, in metres.
  float growth;      // Occupied eighths for each occupied cube.
  float per_eighth;  // Points.
  bool finest;

  [[nodiscard]] bool runs_out() const { return finest || per_eighth < 2.2F; }
};

Subdivision as_line(const Sampling& sampling, const Eigen::Vector3f& axis) {
  const bool last = sampling.finest || sampling.per_eighth < 1.5F;
  const float thin = last ? std::max(0.1F, 0.005F / sampling.size) : 0.3F;
  const float across = std::max(thin, std::min(0.6F * (sampling.growth - 2), 1.0F));
  const float along = std::min(4 / std::min(sampling.growth, 2.0F), 3.0F);
  return {Structure::line,
          {axis, across * sampling.size, along * sampling.size, last ? 2 : 1.2F},
          last};
}

Subdivision as_foliage(const Sampling& sampling) {
  const bool last = sampling.runs_out();
  const float radius = last ? std::min(1.9F / std::sqrt(sampling.growth) * sampling.size, 0.7F)
                            : 1.1F * sampling.size;
  return {
      Structure::foliage, {Eigen::Vector3f::UnitZ(), radius, radius, last ? 3 : 1.2F, !last}, last};
}

Subdivision as_surface(const Sampling& sampling, const PrincipalAxes& axes) {
  // Gaps between scan lines are closed. Wide gaps, and those between dense bars, are real.
  const bool streaked =
      sampling.growth < 2.75F && sampling.per_eighth < (sampling.size > 0.2F ? 3 : 24);
  const bool full = !streaked && sampling.per_eighth > 5;
  const bool last = streaked || sampling.runs_out();
  // Random points leave a hole of this radius about once in a million.
  const float closing = full ? 1.5F : std::clamp(6.6F / sampling.growth, 1.65F, 3.7F);
  // Edges and narrow things have less to close, and would only be fattened.
  const float narrowing = std::clamp(std::sqrt(axes.middle / 0.45F), full ? 0.8F : 0.65F, 1.0F);
  const float radius = closing * narrowing * sampling.size;
  const float thickness = std::clamp(1.5F * std::sqrt(axes.least / axes.middle), 0.08F, 0.9F);
  return {Structure::surface,
          {axes.shortest, radius, thickness * radius, last ? 3 : (full ? 0.9F : 1.8F)},
          last};
}

}  // namespace

Subdivision subdivision_for(const Neighbourhood& around, bool finest) {
  const auto eighths = static_cast<float>(around.eighths);
  const Sampling sampling{around.cube_size / 2, eighths / static_cast<float>(around.cubes),
                          static_cast<float>(around.points) / eighths, finest};
  // Points that are metres apart, or a few that are far apart, are no surface.
  const bool scattered = sampling.per_eighth < 3 && sampling.size > (around.cubes < 5 ? 0.5F : 4);
  if (around.cubes < 3 || scattered) return {.last = finest};
  const Eigen::Matrix3f& full = around.covariance;
  const Symmetric covariance{full(0, 0), full(1, 1), full(2, 2),
                             full(0, 1), full(0, 2), full(1, 2)};
  const PrincipalAxes axes = principal_axes(covariance);
  if (axes.middle <= 0.08F * axes.most) return as_line(sampling, dominant_axis(covariance));
  const bool bushy = around.kind == PointClass::vegetation
                         ? axes.least > 0.05F * axes.most
                         : around.cubes > 19 && around.kind != PointClass::building;
  return bushy ? as_foliage(sampling) : as_surface(sampling, axes);
}

}  // namespace crashreel::clouds
