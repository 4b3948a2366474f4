#include "crashreel/scenes/vehicles/bodies/running_gear.hpp"

#include <cmath>

#include "crashreel/scenes/vehicles/bodies/palette.hpp"
#include "crashreel/scenes/vehicles/meshes.hpp"

namespace crashreel {
namespace {

// Toward the rim at this angle, and ahead of that, in the wheel's plane.
Vec3 on_wheel(double angle, double out, double ahead, double y) {
  return {out * std::cos(angle) + ahead * std::sin(angle), y,
          out * std::sin(angle) - ahead * std::cos(angle)};
}

// Five forked spokes, or five plain ones as broad as a fork.
void add_spokes(Mesh& mesh, double rim, double face, int count, Detail detail) {
  for (int spoke = 0; spoke < count; ++spoke) {
    const double angle = 2 * pi * spoke / count;
    const auto blade = [&](double root, double tip, double breadth) {
      const std::vector<Vec3> corners{
          on_wheel(angle, 0.2 * rim, (root - breadth) * rim, 0.8 * face),
          on_wheel(angle, 0.93 * rim, (tip - 0.7 * breadth) * rim, 0.9 * face),
          on_wheel(angle, 0.93 * rim, (tip + 0.7 * breadth) * rim, 0.9 * face),
          on_wheel(angle, 0.2 * rim, (root + breadth) * rim, 0.8 * face)};
      add_slab(mesh, corners, {0, -0.25 * face, 0}, palette::alloy);
    };
    if (detail == 0 && count == 5) {
      blade(0.07, 0.15, 0.06);
      blade(-0.07, -0.15, 0.06);
    } else {
      blade(0, 0, 0.16);
    }
  }
}

// A left wheel about the y axis, centred on the origin.
Mesh draw_wheel(const Dimensions& dimensions, const WheelStyle& style, Detail detail) {
  const double r = dimensions.wheel_radius;
  const double h = dimensions.wheel_width / 2;
  const double rim = r * style.rim;
  const Material& rubber = palette::rubber;
  const Material half_seen{rgb(0x8d9096), Finish::matte};
  const std::vector<Turn> profiles[detail_levels] = {
      {{-0.6 * h, 0, palette::chassis},
       {-0.9 * h, rim, rubber},
       {-h, 0.93 * r, rubber},
       {-0.72 * h, r, rubber},
       {0.72 * h, r, rubber},
       {h, 0.93 * r, rubber},
       {0.96 * h, rim, palette::alloy},
       {0.90 * h, 0.92 * rim, palette::well},
       {0.3 * h, 0.8 * rim, palette::chassis},
       {0.3 * h, 0}},
      {{-h, 0, rubber},
       {-h, r, rubber},
       {h, r, rubber},
       {h, rim, palette::alloy},
       {0.9 * h, 0.9 * rim, palette::well},
       {0.3 * h, 0}},
      {{-h, 0, rubber}, {-h, r, rubber}, {h, r, rubber}, {h, rim, half_seen}, {h, 0}},
      {{-h, 0, rubber}, {-h, r, rubber}, {h, r, palette::cladding}, {h, 0}}};
  Mesh mesh;
  add_turned(mesh, Vec3::Zero(), Vec3::UnitY(), profiles[detail],
             by_detail(detail, {50, 12, 6, 4}));
  if (detail > 1) return mesh;
  add_spokes(mesh, rim, h, style.spokes, detail);
  if (detail == 0) {
    const double hub = rim * style.hub;
    add_turned(mesh, Vec3::Zero(), Vec3::UnitY(),
               {{0.35 * h, 0, palette::alloy},
                {0.35 * h, hub, palette::alloy},
                {0.88 * h, hub, palette::alloy},
                {0.92 * h, 0.5 * hub, palette::cladding},
                {0.94 * h, 0}},
               15);
  }
  return mesh;
}

// A solid axle along the y axis.
Mesh draw_axle(const Dimensions& dimensions, Detail detail) {
  const double r = dimensions.wheel_radius;
  const double end = dimensions.rear_track / 2;
  const double bulge = std::min(0.36 * r, 0.4 * end);
  const Material& iron = palette::steel;
  Mesh mesh;
  if (detail > 1) {
    add_rod(mesh, {0, -end, 0}, {0, end, 0}, 0.15 * r, 3, iron);
    return mesh;
  }
  add_turned(mesh, Vec3::Zero(), Vec3::UnitY(),
             {{-end, 0, iron},
              {-end, 0.12 * r, iron},
              {-1.7 * bulge, 0.13 * r, iron},
              {-0.6 * bulge, bulge, iron},
              {0.6 * bulge, bulge, iron},
              {1.7 * bulge, 0.13 * r, iron},
              {end, 0.12 * r, iron},
              {end, 0}},
             detail == 0 ? 12 : 5);
  if (detail > 0) return mesh;
  add_rod(mesh, Vec3::Zero(), {1.5 * r, 0, 0}, 0.12 * r, 10, iron);
  for (const double side : {-0.55 * end, 0.55 * end}) {
    add_block(mesh, {-0.3 * r, 0.9 * side, -0.17 * r}, {1.5 * r, 1.1 * side, -0.02 * r},
              palette::chassis);
    add_rod(mesh, {0, side, 0}, {0, side, 0.8 * r}, 0.17 * r, 10, palette::chassis);
  }
  return mesh;
}

// How far inboard of its wheel's centre a wishbone hinges on the body.
double wishbone_length(const Dimensions& dimensions) { return 0.3 * dimensions.front_track; }

// The left one, from the wheel's centre at the origin along -y to its hinge.
Mesh draw_wishbone(const Dimensions& dimensions, Detail detail) {
  const double r = dimensions.wheel_radius;
  const double length = wishbone_length(dimensions);
  const int sides = detail == 0 ? 10 : 3;
  Mesh mesh;
  add_rod(mesh, Vec3::Zero(), {0, -length, 0}, 0.07 * r, sides, palette::chassis);
  if (detail > 1) return mesh;
  for (const double ahead : {-0.55 * r, 0.55 * r}) {
    add_rod(mesh, {0, -0.05 * length, -0.36 * r}, {ahead, -length, -0.36 * r}, 0.06 * r, sides,
            palette::steel);
  }
  add_rod(mesh, {0, -0.34 * length, -0.3 * r}, {0, -0.5 * length, 0.95 * r}, 0.11 * r, sides,
          palette::steel);
  return mesh;
}

// Wheels are quick to make, and a coarse one is the first thing that the eye catches.
Detail finest_wheel(Detail finest) { return finest > 1 ? 1 : 0; }

// Parts are drawn for the left side, and turned about for the right.
Mat3 for_side(const WheelPose& wheel) {
  const double flip = wheel.side < 0 ? -1 : 1;
  return Vec3(flip, flip, 1).asDiagonal();
}

Mat3 spun(const WheelPose& wheel) {
  return wheel.rotation * Eigen::AngleAxisd(wheel.spin, Vec3::UnitY()).toRotationMatrix();
}

// The body's axes, rolled so that y lies as near as it can to `way`.
Mat3 rolled_toward(const Pose& pose, const Vec3& way) {
  const Vec3 local = pose.rotation.transpose() * way;
  return pose.rotation *
         Eigen::AngleAxisd(std::atan2(local.z(), local.y()), Vec3::UnitX()).toRotationMatrix();
}

}  // namespace

MovingParts make_running_gear(const Dimensions& dimensions, const WheelStyle& style,
                              bool independent, Detail finest) {
  const double radius = dimensions.wheel_radius;
  MovingParts parts{.independent_front = independent};
  parts.wheel = part_with_levels(finest_wheel(finest), radius, [&](Detail detail) {
    return draw_wheel(dimensions, style, detail);
  });
  parts.axle = part_with_levels(finest, radius, std::bind_front(draw_axle, dimensions));
  if (independent && finest == 0) {
    parts.wishbone = part_with_levels(finest, radius, std::bind_front(draw_wishbone, dimensions));
  }
  return parts;
}

void place_wheel(const MovingParts& parts, const WheelPose& wheel, double inboard,
                 const AddPart& add) {
  if (!parts.wheel) return;
  add(parts.wheel, placement(wheel.center - inboard * wheel.side * wheel.rotation.col(1),
                             spun(wheel) * for_side(wheel)));
}

void place_running_gear(const Vehicle& vehicle, const MovingParts& parts, const Pose& pose,
                        double /*time*/, const AddPart& add) {
  for (const WheelPose& wheel : pose.wheels) place_wheel(parts, wheel, 0, add);
  for (const OwnWheel& own : parts.own_wheels) {
    const WheelPose& wheel = pose.wheels[own.follows];
    add(own.mesh, placement(wheel.center + own.ahead * pose.rotation.col(0), spun(wheel)));
  }
  for (std::size_t i = 0; parts.axle && i + 1 < pose.wheels.size(); i += 2) {
    if (parts.independent_front && pose.wheels[i].axle == AxlePlace::front) continue;
    const Vec3& left = pose.wheels[i].center;
    const Vec3& right = pose.wheels[i + 1].center;
    add(parts.axle, placement((left + right) / 2, rolled_toward(pose, left - right)));
  }
  const Dimensions& size = vehicle.dimensions;
  for (const WheelPose& wheel : pose.wheels) {
    if (!parts.wishbone || wheel.axle != AxlePlace::front) break;
    const double side = wheel.side;
    const Vec3 hinge(size.cg_to_front_axle, side * (size.front_track / 2 - wishbone_length(size)),
                     -size.front_drop);
    const Mat3 swing = rolled_toward(pose, side * (wheel.center - pose.to_world() * hinge));
    add(parts.wishbone, placement(wheel.center, swing * for_side(wheel)));
  }
}

}  // namespace crashreel
