#include "crashreel/scenes/vehicles/shape.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "crashreel/scenes/motion/dimension_fields.hpp"

namespace crashreel {
namespace {

// A crowd of unlike vehicles would be slow to build and large to hold at the finest level.
Detail finest_in_crowd(std::size_t unlike_before) {
  if (unlike_before < 16) return 0;
  return unlike_before < 1000 ? 1 : 2;
}

// To the nearest tenth of the type's usual sizes, so that a crowd needs few base bodies.
Dimensions rounded_for_crowd(Dimensions size) {
  if (!size.axles.empty()) return size;
  const Dimensions usual = typical_dimensions(size.type);
  for (const DimensionField& field : dimension_fields) {
    const double step = 0.1 * std::abs(usual.*field.member);
    double& value = size.*field.member;
    if (step > 0 && std::abs(value) > 5 * step) value = step * std::round(value / step);
  }
  return size;
}

using SizeKey =
    std::tuple<VehicleType, std::array<double, dimension_fields.size()>, std::vector<double>>;

SizeKey key_of(const Dimensions& size) {
  SizeKey key{size.type, {}, size.axles};
  std::ranges::transform(dimension_fields, std::get<1>(key).begin(),
                         [&](const DimensionField& field) { return size.*field.member; });
  return key;
}

// Hands out shapes, which share all that they can.
class ShapeCache {
 public:
  std::shared_ptr<const VehicleShape> shape_for(const Vehicle& vehicle) {
    if (!vehicle.crush.empty()) return new_shape(vehicle, 0);
    const auto [red, green, blue] = vehicle.color;
    auto& shape =
        shapes_[{key_of(vehicle.dimensions), std::array{red, green, blue}, vehicle.model.get(),
                 vehicle.model && vehicle.color_given, vehicle.dimensions.driver, vehicle.rode}];
    if (!shape) shape = new_shape(vehicle, finest_in_crowd(unlike_));
    return shape;
  }

  // Those of the finest level are built at once, side by side, and so is all that can fail.
  void build_detailed() const {
    tbb::parallel_for_each(detailed_, [](const VehicleShape* shape) {
      tbb::parallel_invoke([&] { std::ignore = shape->body_at(-HUGE_VAL); },
                           [&] { std::ignore = shape->parts(); });
    });
  }

 private:
  template <class Value>
  using BySize = std::map<std::pair<SizeKey, Detail>, std::shared_ptr<Lazy<Value>>>;

  template <class Value>
  static std::shared_ptr<Lazy<Value>> cached(BySize<Value>& cache, const Dimensions& size,
                                             Detail finest) {
    auto& value = cache[{key_of(size), finest}];
    if (!value) value = std::make_shared<Lazy<Value>>();
    return value;
  }

  std::shared_ptr<const VehicleShape> new_shape(const Vehicle& vehicle, Detail finest) {
    const Dimensions& size = vehicle.dimensions;
    const Dimensions base_size = finest > 0 ? rounded_for_crowd(size) : size;
    auto shape = std::make_shared<const VehicleShape>(
        vehicle, finest,
        VehicleShape::SharedMeshes{base_size, cached(bases_, base_size, finest),
                                   builder_of(size).jointed || vehicle.model
                                       ? std::make_shared<Lazy<MovingParts>>()
                                       : cached(parts_, size, finest)});
    ++unlike_;
    if (finest == 0) detailed_.push_back(shape.get());
    return shape;
  }

  std::map<std::tuple<SizeKey, std::array<float, 3>, const Mesh*, bool, DriverSide,
                      std::optional<VehicleType>>,
           std::shared_ptr<const VehicleShape>>
      shapes_;
  BySize<BaseBody> bases_;
  BySize<MovingParts> parts_;
  std::size_t unlike_ = 0;
  std::vector<const VehicleShape*> detailed_;
};

}  // namespace

VehicleShape::VehicleShape(Vehicle looks, Detail finest, SharedMeshes shared)
    : looks_(std::move(looks)), finest_(finest), shared_(std::move(shared)) {
  looks_.motion = {};
  looks_.shape = {};
  if (!looks_.crush.empty() && !looks_.model && !builder_of(looks_.dimensions).has_rigid_body()) {
    throw Error(looks_.crush.front().source,
                fmt::format("a {} cannot have crush", name_of(looks_.dimensions.type)),
                "Remove the crush, or check the type.");
  }
}

const OwnModel& VehicleShape::own_model() const {
  return own_model_.made_by([&] {
    return fit_model(*looks_.model, looks_.dimensions,
                     looks_.color_given ? std::optional(looks_.color) : std::nullopt);
  });
}

const MeshPtr& VehicleShape::whole_body() const {
  return body_.made_by([&] {
    if (looks_.model) return own_model().body;
    if (!builder_of(looks_.dimensions).has_rigid_body()) return MeshPtr();
    if (const auto make = builder_of(looks_.dimensions).make_body) return make(looks_, finest_);
    return body_from_base(looks_, finest_, shared_.base->of(shared_.base_size, finest_));
  });
}

const Damage& VehicleShape::damage() const { return damage_.of(whole_body(), looks_.crush); }

const MovingParts& VehicleShape::parts() const {
  return shared_.parts->made_by([&] {
    MovingParts parts = builder_of(looks_.dimensions).make_parts(looks_, finest_);
    if (!looks_.model) return parts;
    const OwnModel& own = own_model();
    if (!own.lacks_rider) parts.human = {};
    return own.has_wheels ? MovingParts{.human = parts.human, .own_wheels = own.wheels} : parts;
  });
}

bool VehicleShape::is_jointed() const {
  return builder_of(looks_.dimensions).jointed && (!looks_.model || own_model().lacks_rider);
}

MeshPtr VehicleShape::crushed_body_at(double time) const {
  return looks_.crush.empty() ? whole_body() : damage().body_at(time);
}

MeshPtr VehicleShape::body_at(double time, bool ridden) const {
  if (!is_jointed()) return crushed_body_at(time);
  return assembled_[ridden ? 1 : 0].made_by([&] {
    Vehicle posed = looks_;
    posed.rider_leaves = ridden ? HUGE_VAL : -HUGE_VAL;
    return assembled_body(posed, crushed_body_at(-HUGE_VAL), parts());
  });
}

LitBody VehicleShape::drawn_body_at(double time, const LampSwitches& switches) const {
  const MeshPtr body = crushed_body_at(time);
  if (switches.index() == 0 || !body) return {body};
  const std::scoped_lock lock(lighting_);
  if (std::exchange(last_unlit_, body) != body) last_lit_ = {};
  LitBody& lit = last_lit_[switches.index()];
  if (!lit.mesh) lit = with_lamps_lit(body, looks_.dimensions, switches);
  return lit;
}

MeshPtr VehicleShape::cab_shell_at(double time) const {
  const auto has_begun = [&](const Crush& crush) { return crush.start < time; };
  if (std::ranges::none_of(looks_.crush, has_begun)) return cab().shell;
  return cab_damage_.of(cab().shell, looks_.crush).body_at(time);
}

Ring VehicleShape::outline_at(double time) const {
  if (!looks_.crush.empty() && !is_jointed()) return damage().outline_at(time);
  return outline_.made_by([&] { return convex_outline(*body_at(time)); });
}

void shape_vehicles(std::span<Vehicle> vehicles) {
  ShapeCache cache;
  for (Vehicle& vehicle : vehicles) {
    // A ghost's paint is paler, or a dark one would be lost against the road.
    Vehicle looks = vehicle;
    if (vehicle.ghost) looks.color = mix(vehicle.color, white, 0.35F);
    vehicle.shape = cache.shape_for(looks);
  }
  cache.build_detailed();
}

}  // namespace crashreel
