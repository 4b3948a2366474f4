#include "crashreel/renderer/clouds/splat_shape.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace crashreel::clouds {
namespace {

// Radii below are in eighths, which are the cubes that the splats stand for.

// By repeated squaring. Eigen's closed form calls the C library's trigonometry, whose last digit
// depends on the processor.
Eigen::Vector3f dominant_axis(Eigen::Matrix3f matrix) {
  matrix.diagonal() += Eigen::Vector3f(1e-12F, 2e-12F, 3e-12F);
  matrix /= matrix.trace();
  for (int i = 0; i < 3; ++i) matrix = (matrix * matrix).eval();
  Eigen::Index column = 0;
  matrix.diagonal().maxCoeff(&column);
  return matrix.col(column).normalized();
}

struct PrincipalAxes {
  Eigen::Vector3f longest;
  Eigen::Vector3f shortest;
  float most;  // The variances.
  float middle;
  float least;
};

PrincipalAxes principal_axes(const Eigen::Matrix3f& covariance) {
  // The adjugate has the same axes, in the opposite order.
  Eigen::Matrix3f adjugate;
  for (int i = 0; i < 3; ++i)
    adjugate.col(i) = covariance.col((i + 1) % 3).cross(covariance.col((i + 2) % 3));
  const Eigen::Vector3f longest = dominant_axis(covariance);
  const Eigen::Vector3f shortest = dominant_axis(adjugate);
  const float most = longest.dot(covariance * longest);
  const float least = std::clamp(shortest.dot(covariance * shortest), 0.0F,
                                 std::max(covariance.trace() - most, 0.0F) / 2);
  return {longest, shortest, most, std::max(covariance.trace() - most - least, least), least};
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
  const PrincipalAxes axes = principal_axes(around.covariance);
  if (axes.middle <= 0.08F * axes.most) return as_line(sampling, axes.longest);
  const bool bushy = around.kind == PointClass::vegetation
                         ? axes.least > 0.05F * axes.most
                         : around.cubes > 19 && around.kind != PointClass::building;
  return bushy ? as_foliage(sampling) : as_surface(sampling, axes);
}

}  // namespace crashreel::clouds
