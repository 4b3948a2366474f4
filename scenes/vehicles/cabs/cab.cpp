#include "crashreel/scenes/vehicles/cabs/cab.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/vehicles/bodies/palette.hpp"
#include "crashreel/scenes/vehicles/builder.hpp"
#include "crashreel/scenes/vehicles/shaping/loft.hpp"

namespace crashreel {
namespace {

// These are pale, since they lie in the shade of the roof.
constexpr Material fascia{rgb(0x62656b), Finish::matte};
constexpr Material upholstery{rgb(0x74777e), Finish::matte};
constexpr Material dial_marks{rgb(0xb9c0c8), Finish::lamp};

MeshPtr finished_fitting(Mesh mesh) {
  return std::make_shared<const Mesh>(finish_mesh(std::move(mesh), radians(50)));
}

/// A rounded block that fills the box.
void add_cushion(Mesh& mesh, const Vec3& center, const Vec3& half, double recline,
                 const Material& material) {
  const double edge = std::min(0.05, 0.6 * half.minCoeff());
  const auto section = [&](double z, double inset) {
    return LoftSection{z, 0, half.x() - inset, half.y() - inset, material};
  };
  mesh.add(upright_loft({section(-half.z(), edge), section(0.3 * edge - half.z(), 0.3 * edge),
                         section(edge - half.z(), 0), section(half.z() - edge, 0),
                         section(half.z() - 0.3 * edge, 0.3 * edge), section(half.z(), edge)},
                        {28, 5}),
           placement(center, attitude(0, -recline, 0)));
}

/// `head` is where the sitter's eye would be.
void add_seat(Mesh& mesh, const Vec3& head, double half_width, bool with_headrest) {
  add_cushion(mesh, head + Vec3(0.12, 0, -0.78), {0.26, half_width, 0.07}, 0.1, upholstery);
  add_cushion(mesh, head + Vec3(-0.2, 0, -0.47), {0.07, half_width, 0.31}, 0.25, upholstery);
  if (!with_headrest) return;
  add_cushion(mesh, head + Vec3(-0.28, 0, -0.04), {0.05, 0.115, 0.085}, 0.05, upholstery);
  for (const double y : {-0.06, 0.06}) {
    add_rod(mesh, head + Vec3(-0.275, y, -0.2), head + Vec3(-0.28, y, -0.1), 0.006, 8,
            palette::steel);
  }
}

/// The dials have no needles, so that they show no reading.
void add_instruments(Mesh& mesh, const Vec3& top_of_dash, const Vec3& eye) {
  const Vec3 center = top_of_dash + Vec3(0.07, 0, -0.025);
  add_cushion(mesh, center, {0.11, 0.19, 0.078}, 0, fascia);
  const Vec3 face = center - Vec3(0.111, 0, 0);
  for (const double y : {-0.066, 0.066}) {
    const Vec3 hub = face + Vec3(0, y, 0);
    const Vec3 axis = Vec3(-1, 0, 0.3 * (eye - hub).normalized().z()).normalized();
    add_turned(mesh, hub, axis,
               {{-0.03, 0, palette::steel},
                {-0.03, 0.055, palette::steel},
                {0.014, 0.055, palette::steel},
                {0.014, 0.051, palette::well},
                {0.010, 0.050, palette::well},
                {0.010, 0}},
               32);
    for (int mark = -4; mark <= 4; ++mark) {
      const Vec3 out = Eigen::AngleAxisd(0.5 * mark, axis) * axis.cross(Vec3::UnitY()) * -1;
      add_rod(mesh, hub + 0.011 * axis + 0.036 * out, hub + 0.011 * axis + 0.046 * out, 0.0013, 4,
              dial_marks);
    }
  }
}

void add_dashboard(Mesh& mesh, const CabLayout& layout, const Vec3& eye) {
  constexpr double half_height = 0.17;
  const double near = std::min(eye.x() + 0.72, layout.dash_front.x() - 0.25);
  const double top = layout.dash_front.z();
  std::vector<LoftSection> sections;
  for (int step = -6; step <= 6; ++step) {
    const double out = step / 6.0;
    const double back = near - 0.05 * out * out;
    const double front = std::max(layout.dash_front.x() - 0.2 * std::pow(out, 4), back + 0.2);
    sections.push_back(
        {out * layout.half_width, (front + back) / 2, (front - back) / 2, half_height, fascia});
  }
  Mesh dash = upright_loft(sections, {28, 5});
  for (Vec3& point : dash.points) {
    const double out = point.z() / layout.half_width;
    point = {point.x(), -point.z(), top - half_height + point.y() - 0.04 * out * out};
  }
  mesh.add(dash);
  add_instruments(mesh, {near, eye.y(), top}, eye);
  // A blank display, and air vents.
  add_cushion(mesh, {near, 0, top - 0.17}, {0.02, 0.12, 0.06}, -0.1, palette::gloss_trim);
  for (const double y : {-0.86 * layout.half_width, -0.07, 0.07, 0.86 * layout.half_width}) {
    const double x = near + 0.012 - 0.05 * std::pow(y / layout.half_width, 2);
    const double z = top - 0.07 - 0.04 * std::pow(y / layout.half_width, 2);
    add_cushion(mesh, {x, y, z}, {0.015, 0.055, 0.022}, -0.1, palette::well);
  }
}

/// About the z axis, with its top toward x.
Mesh draw_steering_wheel(double radius) {
  constexpr double grip = 0.016;
  std::vector<Turn> rim;
  for (int step = 0; step <= 12; ++step) {
    const double angle = 2 * pi * (step % 12) / 12;
    rim.push_back({-grip * std::cos(angle), radius + grip * std::sin(angle), palette::trim});
  }
  Mesh mesh;
  add_turned(mesh, Vec3::Zero(), Vec3::UnitZ(), rim, 48);
  add_cushion(mesh, {-0.01, 0, -0.012}, {0.062, 0.072, 0.03}, 0, palette::cladding);
  for (const double bearing : {0.52 * pi, pi, 1.48 * pi}) {
    add_rod(mesh, {0, 0, -0.025}, radius * attitude(0, 0, bearing).col(0), 0.014, 10,
            palette::cladding);
  }
  add_rod(mesh, {0, 0, -0.3}, {0, 0, -0.03}, 0.04, 12, palette::trim);
  return mesh;
}

}  // namespace

Cab::Cab(const Vehicle& vehicle) : eye(driver_eye(vehicle.dimensions)) {
  const Dimensions& size = vehicle.dimensions;
  const CabLayout layout = builder_of(size).cab_layout(size);
  const BodyLayout body = body_layout(size);
  const Mesh drawn = builder_of(size).draw_cab_shell(body, {vehicle.color, Finish::paint});
  shell = std::make_shared<const Mesh>(fitted(finish_mesh(drawn, body_crease_angle), body, size));
  mirrors = fit_mirrors(layout, eye, *shell);

  Mesh mesh;
  add_dashboard(mesh, layout, eye);
  add_block(mesh, {layout.rear, -layout.half_width, layout.floor - 0.02},
            {layout.dash_front.x(), layout.half_width, layout.floor}, palette::cladding);
  add_seat(mesh, eye, 0.25, true);
  if (layout.passenger_seat) add_seat(mesh, {eye.x(), -eye.y(), eye.z()}, 0.25, true);
  if (layout.rear_seat) {
    add_seat(mesh, {*layout.rear_seat + 0.3, 0, eye.z() + 0.03}, 0.88 * layout.half_width, false);
  }
  for (const Mirror& mirror : mirrors) add_mirror_housing(mesh, mirror, layout, *shell);
  fittings = finished_fitting(std::move(mesh));

  steering_wheel = finished_fitting(draw_steering_wheel(layout.heavy ? 0.215 : 0.172));
  // A car's wheel stays under the line of sight over the dashboard.
  const Vec3 over_dash = (layout.dash_front - eye) / (layout.dash_front.x() - eye.x());
  const Vec3 hub = layout.heavy ? Vec3(eye.x() + 0.47, eye.y(), layout.dash_front.z() - 0.02)
                                : Vec3(eye + Vec3(0.53, 0, 0.6 * over_dash.z() - 0.195));
  steering_column = placement(hub, attitude(0, -radians(layout.heavy ? 35 : 68), 0));
}

bool has_cab(const Vehicle& vehicle) {
  return !vehicle.model && builder_of(vehicle.dimensions).cab_layout != nullptr;
}

bool is_in_cab(const Dimensions& dimensions, const Vec3& point) {
  const auto layout_of = builder_of(dimensions).cab_layout;
  if (layout_of == nullptr || point.norm() > dimensions.length) return false;
  const CabLayout layout = layout_of(dimensions);
  const double side = 0.8 * layout.half_width;
  return Box3(Vec3(layout.rear_seat.value_or(layout.rear), -side, layout.floor),
              Vec3(layout.eye.x() + 0.35, side, layout.eye.z() + 0.15))
      .contains(point);
}

}  // namespace crashreel
