#include "crashreel/scenes/vehicles/bodies/own_model.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/mesh_levels.hpp"
#include "crashreel/scenes/vehicles/bodies/model_wheels.hpp"
#include "crashreel/scenes/vehicles/crush/refine.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

// From the model's coordinate along one axis to the body's, in straight steps between pins.
class AxisStretch {
 public:
  struct Pin {
    double model = 0;
    double body = 0;
  };

  AxisStretch(Pin low, Pin high) : pins_{low, high} {}

  // A pin that would turn the model inside out, or nearly flatten part of it, is left out.
  void add(Pin pin) {
    const auto after = std::ranges::upper_bound(pins_, pin.model, {}, &Pin::model);
    if (after == pins_.begin() || after == pins_.end()) return;
    const double usual = scale_between(pins_.front(), pins_.back());
    const auto is_sound = [&](Pin low, Pin high) {
      return high.model > low.model && scale_between(low, high) > 0.05 * usual;
    };
    if (is_sound(*std::prev(after), pin) && is_sound(pin, *after)) pins_.insert(after, pin);
  }

  [[nodiscard]] double operator()(double model) const {
    const auto after = std::ranges::upper_bound(inner_pins(), model, {}, &Pin::model);
    const auto step = static_cast<std::size_t>(after - inner_pins().begin());
    const Pin& low = pins_[step];
    const Pin& high = pins_[step + 1];
    if (high.model - low.model < 1e-9) return (low.body + high.body) / 2;
    return low.body + (model - low.model) * scale_between(low, high);
  }

  [[nodiscard]] std::span<const Pin> inner_pins() const {
    return std::span(pins_).subspan(1, pins_.size() - 2);
  }

 private:
  static double scale_between(Pin low, Pin high) {
    return (high.body - low.body) / (high.model - low.model);
  }

  std::vector<Pin> pins_;
};

using ModelStretch = std::array<AxisStretch, 3>;

ModelStretch stretch_between(const Box3& model, const Box3& room) {
  const auto along = [&](int axis) {
    return AxisStretch({model.min()[axis], room.min()[axis]},
                       {model.max()[axis], room.max()[axis]});
  };
  return {along(0), along(1), along(2)};
}

// Puts the outer axles and the tyres' outer walls where the dimensions say, and keeps the wheel
// arches round.
void pin_to_wheels(ModelStretch& stretch, std::span<const FoundWheel> wheels, const Box3& model,
                   const Dimensions& size, const Pose& rest) {
  const auto x_of = [](const FoundWheel& wheel) { return wheel.tyre.center().x(); };
  const auto [rear, front] = std::ranges::minmax_element(wheels, {}, x_of);
  const double rear_x = rest.wheels[rest.wheels.size() - 1].center.x();
  const double front_x = rest.wheels[0].center.x();
  const double spread = x_of(*front) - x_of(*rear);
  if (spread > 0.35 * model.sizes().x() && front_x > rear_x) {
    for (const double radii : {0.0, 1.3, -1.3}) {
      stretch[0].add({x_of(*rear) + radii * rear->radius(), rear_x + radii * size.wheel_radius});
      stretch[0].add({x_of(*front) + radii * front->radius(), front_x + radii * size.wheel_radius});
    }
  } else {
    // A trailer's axles stand together, and its model may have another number of them.
    const double middle = x_of(*rear) + spread / 2;
    const double reach = spread / 2 + 1.3 * rear->radius();
    for (const double offset : {0.0, reach, -reach}) {
      stretch[0].add(
          {middle + offset, (front_x + rear_x) / 2 + offset * size.wheel_radius / rear->radius()});
    }
  }
  if (front->side != 0) {
    const double wall =
        std::abs(front->tyre.center().y() - model.center().y()) + front->tyre.sizes().y() / 2;
    const double fitted = std::min((size.front_track + size.wheel_width) / 2, 0.485 * size.width);
    for (const int side : {1, -1})
      stretch[1].add({model.center().y() + side * wall, side * fitted});
  }
  const double radius = std::max(front->radius(), rear->radius());
  stretch[2].add({model.min().z() + 2.3 * radius, 2.3 * size.wheel_radius - size.ride_height()});
}

MeshPtr finished_with_levels(Mesh mesh) {
  return std::make_shared<const Mesh>(with_levels_of_detail(finish_mesh(std::move(mesh))));
}

OwnWheel fit_wheel(const Mesh& model, const FoundWheel& found, const ModelStretch& stretch,
                   const Dimensions& size, const Pose& rest) {
  const Box3& tyre = found.tyre;
  const double x = stretch[0](tyre.center().x());
  const auto* const nearest =
      std::ranges::min_element(rest.wheels, {}, [&](const WheelPose& wheel) {
        return std::pair(wheel.side != found.side, std::abs(wheel.center.x() - x));
      });
  const double width = stretch[1](tyre.max().y()) - stretch[1](tyre.min().y());
  const double round = size.wheel_radius / found.radius();
  const Vec3 scale(round, width / std::max(tyre.sizes().y(), 1e-9), round);
  const Vec3 to_outer_wall(0, found.side * (size.wheel_width - width) / 2, 0);
  Mesh mesh = submesh(model, found.faces);
  for (Vec3& point : mesh.points)
    point = (point - tyre.center()).cwiseProduct(scale) + to_outer_wall;
  const double ahead = x - nearest->center.x();
  return {finished_with_levels(std::move(mesh)),
          static_cast<std::size_t>(nearest - rest.wheels.begin()),
          std::abs(ahead) < 0.05 ? 0 : ahead};
}

Mesh without_wheels(const Mesh& model, std::span<const FoundWheel> wheels) {
  std::vector<bool> of_wheel(model.triangles.size());
  for (const FoundWheel& wheel : wheels) {
    for (const std::uint32_t face : wheel.faces) of_wheel[face] = true;
  }
  std::vector<std::uint32_t> faces;
  for (std::uint32_t face = 0; face < of_wheel.size(); ++face) {
    if (!of_wheel[face]) faces.push_back(face);
  }
  Mesh body = submesh(model, faces);
  body.seams = model.seams;
  return body;
}

}  // namespace

Box3 room_for_body(const Dimensions& dimensions) {
  const double ground = -dimensions.ride_height();
  const double floor = std::min(0.6 * dimensions.wheel_radius, 0.5 * dimensions.height);
  return {Vec3(dimensions.rear(), -dimensions.width / 2, ground + floor),
          Vec3(dimensions.front(), dimensions.width / 2, ground + dimensions.height)};
}

OwnModel fit_model(const Mesh& model, const Dimensions& dimensions, std::optional<Color> color) {
  if (model.bounds.isEmpty()) {
    throw Error("a vehicle's model holds no faces or lines",
                "Export the body again, or remove `model` to use a built-in one.");
  }
  const Pose rest = make_pose(dimensions, Vec3::Zero(), Mat3::Identity());
  const bool two_wheeler = is_two_wheeler(dimensions.type);
  std::vector<FoundWheel> wheels;
  if (!rest.wheels.empty()) wheels = find_wheels(model, two_wheeler);
  OwnModel own{.has_wheels = !wheels.empty() || stands_on_joined_wheels(model)};
  Box3 room = room_for_body(dimensions);
  if (own.has_wheels) room.min().z() = -dimensions.ride_height();
  if (two_wheeler && !wheels.empty()) {
    // The stated height is to the rider's helmet.
    const double height = model.bounds.sizes().z() * dimensions.wheel_radius / wheels[0].radius();
    own.lacks_rider = height < 0.87 * dimensions.height;
    if (own.lacks_rider) room.max().z() = room.min().z() + height;
  }
  ModelStretch stretch = stretch_between(model.bounds, room);
  if (!wheels.empty()) pin_to_wheels(stretch, wheels, model.bounds, dimensions, rest);
  for (const FoundWheel& wheel : wheels) {
    own.wheels.push_back(fit_wheel(model, wheel, stretch, dimensions, rest));
  }

  Mesh body = without_wheels(model, wheels);
  if (color) repaint_main_color(body, *color);
  // Faces are cut where the stretch changes, so that a window still lies on its panel.
  for (int axis = 0; axis < 3; ++axis) {
    for (const auto& pin : stretch[static_cast<std::size_t>(axis)].inner_pins()) {
      cut_at_plane(body, axis, pin.model, 1e-4 * model.bounds.sizes()[axis]);
    }
  }
  const auto fit = [&](Vec3& point) {
    point = Vec3(stretch[0](point.x()), stretch[1](point.y()), stretch[2](point.z()));
  };
  std::ranges::for_each(body.points, fit);
  for (auto& seam : body.seams) std::ranges::for_each(seam, fit);
  own.body = finished_with_levels(std::move(body));
  return own;
}

}  // namespace crashreel
