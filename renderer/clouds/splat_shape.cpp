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
  float size = 0;          // Of an eighth, in metres.
  float growth = 0;        // Occupied eighths for each occupied cube.
  float inner_growth = 0;  // The same, away from edges.
  float per_eighth = 0;    // Points.
  bool finest = false;

  [[nodiscard]] bool runs_out() const { return finest || per_eighth < 2.1F; }
};

Subdivision as_line(const Sampling& sampling, const Eigen::Vector3f& axis) {
  const bool last = sampling.finest || sampling.per_eighth < 1.5F;
  const auto hundredths = [](float part) { return static_cast<std::int8_t>(100 * part); };
  const float thin = last ? std::clamp(0.1F * sampling.size, 0.005F, 0.02F) / sampling.size : 0.3F;
  const float across = std::max(thin, std::min(0.6F * (sampling.growth - 2), 1.0F));
  const float along = std::min(4 / std::min(sampling.growth, 2.0F), 3.0F);
  return {Structure::line,
          {axis, across * sampling.size, along * sampling.size, 1.2F},
          last,
          {.near_line = 3,
           .line_axis = {hundredths(axis.x()), hundredths(axis.y()), hundredths(axis.z())}}};
}

Subdivision as_foliage(const Sampling& sampling) {
  const bool last = sampling.runs_out();
  const float radius = last ? std::min(1.9F / std::sqrt(sampling.growth) * sampling.size, 0.7F)
                            : 1.1F * sampling.size;
  return {
      Structure::foliage, {Eigen::Vector3f::UnitZ(), radius, radius, last ? 3 : 1.2F, !last}, last};
}

// The crown of a tree that was scanned from the air. As a surface it would swell by metres.
Subdivision as_sparse_foliage(const Sampling& sampling) {
  const float radius = std::min(0.25F + 0.35F * sampling.size, 0.7F);
  return {.structure = Structure::foliage,
          .shape = {Eigen::Vector3f::UnitZ(), radius, radius, 3.9F, false},
          .last = true,
          .each_point = true};
}

bool is_sparse_foliage(const Sampling& sampling, const Neighbourhood& around,
                       const PrincipalAxes& axes) {
  if (sampling.size < 0.4F || !sampling.runs_out() || around.kind == PointClass::building)
    return false;
  // Any few points lie near a plane.
  if (around.cubes < 6) return !around.ancestry.inside_surface;
  constexpr float roughest_surface = 0.15F;  // In metres.
  return std::sqrt(axes.least) * around.cube_size > roughest_surface;
}

// Scan lines are told from rails and wires by lying close together, or on something broad.
bool has_scan_lines(const Sampling& sampling, const Neighbourhood& around) {
  if (around.ancestry.open || around.cubes < 6) return false;
  if (sampling.size < 0.07F) return sampling.per_eighth < 24;
  return sampling.size < 0.3F && sampling.per_eighth < 8 && around.ancestry.near_line == 0 &&
         around.ancestry.inside_surface;
}

Subdivision as_surface(const Sampling& sampling, const Neighbourhood& around,
                       const PrincipalAxes& axes) {
  const Ancestry& above = around.ancestry;
  const bool gaps =
      (above.inside_surface ? sampling.growth : sampling.inner_growth) < 3 && !sampling.runs_out();
  const bool streaked = gaps && has_scan_lines(sampling, around);
  const bool full = !streaked && sampling.per_eighth > 5;
  const bool last = streaked || sampling.runs_out();
  const bool coarse = sampling.size > 0.07F;
  // Random points leave a hole of this radius about once in a million.
  float radius = std::clamp(14.4F / (sampling.growth + sampling.inner_growth), 1.7F, 3.7F);
  if (full) radius = 1.5F;
  // Edges and narrow things have less to close, and would only be fattened.
  if (!above.inside_surface)
    radius *= std::clamp(std::sqrt(axes.middle / 0.55F),
                         full ? 0.8F : (around.cubes < 6 ? 0.5F : 0.72F), 1.0F);
  if (above.near_line > 1 || (coarse && above.near_line > 0))
    radius = std::min(radius, coarse ? 1.7F : 1.3F);
  // A rough patch in an aerial scan is most often a tree, which should not swell by metres.
  if (sampling.size > 0.4F && axes.least > 0.25F * axes.middle) radius = std::min(radius, 1.4F);
  if (above.open) radius = std::min(radius, 0.8F);
  if (streaked) radius = above.inside_surface ? 2.8F : 2.2F;
  radius *= sampling.size;
  const float thickness = std::clamp(1.5F * std::sqrt(axes.least / axes.middle), 0.08F, 0.55F);
  return {
      Structure::surface,
      {axes.shortest, radius, thickness * radius, last ? 3.9F : (full ? 0.9F : 1.8F)},
      last,
      {.inside_surface = !gaps && around.cubes >= 8 && axes.middle > 0.35F && axes.least < 0.04F,
       .near_line = static_cast<std::uint8_t>(std::max(above.near_line - 1, 0)),
       .line_axis = above.line_axis,
       .open = above.open || (gaps && coarse && around.cubes >= 6 && above.near_line > 0)}};
}

// Dust, rain and passing traffic leave points in the air. Sparse wires and walls are as few, but
// are overhead, straight or flat.
bool are_strays(const Sampling& sampling, const Neighbourhood& around, const PrincipalAxes& axes) {
  if (!around.outlying || sampling.per_eighth >= 3 || around.overhead) return false;
  const bool straight = around.ancestry.near_line > 0 && axes.middle < 0.002F * axes.most;
  const bool flat = around.cubes >= 7 && axes.least < 0.01F * axes.middle;
  return !straight && !flat && around.kind != PointClass::building &&
         around.kind != PointClass::wire;
}

}  // namespace

Subdivision subdivision_for(const Neighbourhood& around, bool finest) {
  const auto eighths = static_cast<float>(around.eighths);
  const Sampling sampling{around.cube_size / 2, eighths / static_cast<float>(around.cubes),
                          around.eighths_of_a_point,
                          (around.companions + 0.5F) / around.eighths_of_a_point, finest};
  // Points that are metres apart, or a few that are far apart, are no surface.
  const bool scattered = sampling.per_eighth < 3 && sampling.size > (around.cubes < 5 ? 0.5F : 4);
  if (around.cubes < 3 || scattered) return {.last = finest};
  const Eigen::Matrix3f& full = around.covariance;
  const Symmetric covariance{full(0, 0), full(1, 1), full(2, 2),
                             full(0, 1), full(0, 2), full(1, 2)};
  const PrincipalAxes axes = principal_axes(covariance);
  if (are_strays(sampling, around, axes)) return {.last = finest};
  if (axes.middle <= (around.ancestry.inside_surface ? 1e-4F : 0.08F) * axes.most)
    return as_line(sampling, dominant_axis(covariance));
  // Sparse points on wires that run side by side would pass for a sheet.
  if (around.overhead && sampling.size > 0.07F && sampling.runs_out()) {
    const auto [x, y, z] = around.ancestry.line_axis;
    return as_line({.size = sampling.size, .growth = 2, .finest = true},
                   Eigen::Vector3f(x, y, z).normalized());
  }
  if (is_sparse_foliage(sampling, around, axes)) return as_sparse_foliage(sampling);
  const bool bushy = around.kind == PointClass::vegetation
                         ? axes.least > 0.05F * axes.most
                         : around.cubes > 19 && around.kind != PointClass::building;
  return bushy ? as_foliage(sampling) : as_surface(sampling, around, axes);
}

Subdivision as_dots(float spacing, float cube_size) {
  // Small cubes keep each dot's place precise.
  const bool last = cube_size < spacing / 3;
  const float radius = spacing / 4;
  return {.structure = Structure::dots,
          .shape = {Eigen::Vector3f::UnitZ(), radius, radius, 3.9F, false},
          .last = last,
          .each_point = last};
}

}  // namespace crashreel::clouds
