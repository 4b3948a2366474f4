// The light that lamps throw on a surface.
#if defined(CRASHREEL_RASTER_LAMP_LIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LAMP_LIGHT_INL
#undef CRASHREEL_RASTER_LAMP_LIGHT_INL
#else
#define CRASHREEL_RASTER_LAMP_LIGHT_INL
#endif

#include <bit>
#include <numbers>
#include <span>

#include "crashreel/renderer/raster/lamps.hpp"
#include "crashreel/renderer/raster/materials-inl.hpp"
#include "crashreel/renderer/raster/shadow_lookup-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// The cd/m² that white returns straight back to a headlamp, for each lux that faces the lamp.
constexpr float sign_retroreflection = 80;
constexpr float paint_retroreflection = 0.6F;
/// The observation angle at which half of that is left.
constexpr float retroreflection_angle = 0.45F * std::numbers::pi_v<float> / 180;

/// As linear display values.
struct LampLight : AddedLight {
  Floats returned;  ///< By white that has a retroreflection of 1.
};

/// What white with this `retroreflection` adds. A sign in a beam is far brighter than white, and is
/// held near it to keep its colours.
HWY_INLINE Colors retroreflected(Floats returned, Floats retroreflection) {
  const Floats whole = returned * retroreflection;
  const Floats held = whole / (all(1.0F) + whole * all(0.8F));
  return {held, held, held};
}

/// Looks up a `BeamTable`. `toward` is in world axes, and of any length.
HWY_INLINE Floats beam_candelas(const LampInView& lamp, const Points& toward) {
  const BeamGrid& grid = lamp.grid;
  const Floats x = dot(toward, all(lamp.axes[0]));
  const Floats y = dot(toward, all(lamp.axes[1]));
  const Floats z = dot(toward, all(lamp.axes[2]));
  // Lanes that show nothing may hold any value, and must still find a cell.
  const auto place_in = [](Floats share, int count) HWY_ATTR {
    const Floats safe = hn::IfThenElseZero(hn::Abs(share) <= all(1.0F), share);
    return (safe + all(1.0F)) * all(0.5F * static_cast<float>(count - 1));
  };
  const Floats row =
      place_in(z / (hn::Abs(z) + all(grid.up) * hn::Sqrt(x * x + y * y) + all(1e-20F)), grid.rows);
  const Ints whole_row = truncated(row);
  const Floats up = row - to_floats(whole_row);
  const std::int32_t* const pairs = lamp.table->pairs();
  const auto between_rows = [&](Ints pair) HWY_ATTR {
    return blend(hn::BitCast(floats, pair & all(-0x10000)),
                 hn::BitCast(floats, hn::ShiftLeft<16>(pair)), up);
  };
  if (grid.columns == 1) return between_rows(hn::GatherIndex(ints, pairs, whole_row));
  const Floats turn = y / (hn::Abs(y) + all(grid.across) * hn::Abs(x) + all(1e-20F));
  const Floats round = hn::IfThenElse(x < all(0.0F), hn::CopySign(all(2.0F), turn) - turn, turn);
  const Floats column = place_in(round * all(0.5F), grid.columns);
  const Ints whole_column = truncated(column);
  const Ints cell = whole_column * all(grid.rows) + whole_row;
  // Gathers are slow, and the lanes are often all in one cell.
  const std::int32_t first = hn::GetLane(cell);
  const bool one = hn::AllTrue(ints, cell == all(first));
  const Ints left = one ? all(pairs[first]) : hn::GatherIndex(ints, pairs, cell);
  const Ints right =
      one ? all(pairs[first + grid.rows]) : hn::GatherIndex(ints, pairs + grid.rows, cell);
  return blend(between_rows(left), between_rows(right), column - to_floats(whole_column));
}

/// Pavement and grass are rough, so at a grazing angle a headlamp lights their many small faces
/// that are turned to it. Returns what then stands for the cosine of incidence.
HWY_INLINE Floats rough_cosine(Floats cosine, Floats toward_eye) {
  const Floats back = hn::Max(toward_eye, all(0.0F));
  return hn::Max(cosine, all(0.0F)) + (all(0.27F) + all(0.15F) * back * back) *
                                          (all(1.0F) - cosine) *
                                          between(all(1.0F) + all(10.0F) * cosine, 0, 1);
}

/// The share of the light of a lamp that a perfect reflector with this blur sends to the eye.
HWY_INLINE Floats lamp_highlight(const SurfacePoints& points, const Points& to_lamp, Floats cosine,
                                 Floats spread) {
  const Floats along_ray =
      all(2.0F) * dot(points.normal, points.to_eye) * cosine - dot(points.to_eye, to_lamp);
  const Floats blur = spread + all(0.01F);  // A lamp is no point.
  const Floats off = blur + hn::Max(all(2.0F) - all(2.0F) * along_ray, all(0.0F));
  return between(cosine * all(8.0F), 0, 1) * blur / (off * off);
}

/// The share of a lamp's light that arrives, which is 1 outside the page. `from` is from the lamp.
inline Floats lamp_visibility(const LampPage& lamp, Points from, const Points& normal) {
  const auto& [right, up, ahead] = lamp.axes;
  const Floats texel = dot(from, all(ahead)) * all(1 / lamp.texels_per_tangent);
  from.x = from.x + normal.x * texel;
  from.y = from.y + normal.y * texel;
  const Floats distance = dot(from, all(ahead));
  const Floats depth = all(1.0F) / hn::Max(distance, all(0.1F));
  const auto on_page = [&](const Float3& axis, int side) HWY_ATTR {
    return dot(from, all(axis)) * depth * all(lamp.texels_per_tangent) +
           all(static_cast<float>(side - 1) / 2);
  };
  const Floats x = on_page(right, lamp.page.size.width);
  const Floats y = on_page(up, lamp.page.size.height);
  const Mask wanted = hn::And(distance > all(0.1F), lie_on(lamp.page, x, y));
  if (hn::AllFalse(floats, wanted)) return all(1.0F);
  PagePoints points{x, y, depth * all(1.006F), all(0.0F), all(0.0F)};
  const Mask shaded = may_be_hidden_on(lamp.page, points, wanted);
  if (hn::AllFalse(floats, shaded)) return all(1.0F);
  // On a plane, inverse distance is linear across the page.
  const Floats per_texel =
      all(1 / lamp.texels_per_tangent) / hn::Min(dot(normal, from), all(-0.2F));
  points.depth_per_x = dot(normal, all(right)) * per_texel;
  points.depth_per_y = dot(normal, all(up)) * per_texel;
  return all(1.0F) - hidden_on(lamp.page, points, shaded);
}

/// The same for all of a lamp's pages that may shade the tile.
inline Floats share_unshaded(const Frame& frame, const TileLamp& near, const Points& from,
                             const Points& normal) {
  const LampInView& lamp = *near.lamp;
  Floats share = all(1.0F);
  for (unsigned faces = near.site_faces; faces != 0; faces &= faces - 1) {
    share = hn::Min(
        share, lamp_visibility(lamp.site_shadows->face(std::countr_zero(faces)), from, normal));
  }
  if (!near.in_map && !near.in_coarse_map) return share;
  const auto seen_in = [&](bool wanted, int map) HWY_ATTR {
    return wanted
               ? lamp_visibility(frame.lamps->shadows[static_cast<std::size_t>(map)], from, normal)
               : all(1.0F);
  };
  return share * blend(seen_in(near.in_coarse_map, lamp.coarse_map),
                       seen_in(near.in_map, lamp.shadow_map), all(lamp.shadow_strength));
}

/// The lux on a surface that faces the lamp, with no shadow. `step` leads to the lamp.
HWY_INLINE Floats facing_lux(const Frame& frame, const LampInView& lamp, const Points& step,
                             Floats length, Floats per_length) {
  Floats lux = all(lamp.intensity) * per_length * per_length *
               between(all(4.0F) - length * all(4 / lamp.reach), 0, 1);
  if (lamp.table != nullptr) lux = lux * beam_candelas(lamp, scaled(step, all(-1.0F)));
  return frame.lighting.extinction > 0 ? lux * transmittance(frame.lighting, length) : lux;
}

/// From 0 where a surface gets the least lux that counts, to 1 at twice that.
HWY_INLINE Floats share_counted(const Frame& frame, Floats lux) {
  return between(lux * all(1 / frame.lamps->least_lux) - all(1.0F), 0, 1);
}

/// Walls and undersides also take this share of a lamp's downward light, from the ground.
HWY_INLINE Floats bounced_share(const SurfacePoints& points) {
  return all(0.12F) * (all(1.0F) - points.normal.z);
}

/// What turns lux on an object into a display value.
HWY_INLINE Floats object_exposure(const Frame& frame, const SurfacePoints& points) {
  const Floats exposure = all(frame.lighting.exposure * std::numbers::inv_pi_v<float>);
  return frame.lamps->in_cab ? exposure * between(points.distance - all(1.3F), 0.12F, 1) : exposure;
}

/// `spread` is as in `Gloss`, or 0 for none. `sky_seen` stands in for vehicles' shadows under the
/// street lamps that have no map of them.
template <bool ground>
HWY_INLINE LampLight light_of_lamps(const Frame& frame, std::span<const TileLamp> lamps,
                                    const SurfacePoints& points, Floats spread, Floats sky_seen) {
  AddedLight light{all(black), all(black)};
  if (lamps.empty()) return {light, all(0.0F)};
  const float least_lux = frame.lamps->least_lux;
  const bool glossy = !ground && !hn::AllFalse(floats, spread > all(0.0F));
  const Floats bounce = bounced_share(points);
  Floats returned = all(0.0F);
  for (const TileLamp& near : lamps) {
    const LampInView* const lamp = near.lamp;
    const Points step{all(lamp->place[0]) - points.place.x, all(lamp->place[1]) - points.place.y,
                      all(lamp->place[2]) - points.place.z};
    const Floats square = dot(step, step) + all(1e-4F);
    const bool rough = ground && lamp->kind == LampKind::head;
    Floats rise = hn::Max(dot(step, points.normal), all(0.0F));
    if constexpr (!ground) rise = rise + bounce * hn::Max(step.z, all(0.0F));
    // Most lamps are too dim here to count, which is found without a root.
    const Floats needed = square * all(least_lux / near.peak);
    const Mask counts =
        hn::And(square < all(lamp->reach * lamp->reach),
                rough ? needed < all(1.0F) : rise * rise > needed * needed * square);
    if (hn::AllFalse(floats, counts)) continue;

    const Floats per_length = all(1.0F) / hn::Sqrt(square);
    const Floats length = square * per_length;
    const Points to_lamp = scaled(step, per_length);
    const Floats cosine = dot(to_lamp, points.normal);
    Floats facing = facing_lux(frame, *lamp, step, length, per_length);
    const Floats share = rough
                             ? hn::Min(rough_cosine(cosine, dot(to_lamp, points.to_eye)), all(1.0F))
                             : rise * per_length;
    facing = facing * share_counted(frame, facing * share);
    facing = hn::IfThenElseZero(counts, facing);
    if (near.in_map || near.in_coarse_map || near.site_faces != 0) {
      if (hn::AllFalse(floats, facing > all(0.0F))) continue;
      // The ground is in no map, so it needs no allowance for its slope, which at a graze would
      // part a shadow from its feet.
      facing = facing * share_unshaded(frame, near, scaled(step, all(-1.0F)),
                                       ground ? to_lamp : points.normal);
    }
    if (lamp->kind == LampKind::street) {
      facing = facing * sky_seen;
    } else if constexpr (!ground) {
      // A lamp lies inside its lens, and must not light the body round it.
      facing = facing * between(length * all(4.0F) - all(1.6F), 0, 1);
    }
    light.diffuse = light.diffuse + scaled(all(lamp->tint), facing * share);
    if (glossy) {
      light.mirrored =
          light.mirrored +
          scaled(all(lamp->tint), facing * lamp_highlight(points, to_lamp, cosine, spread));
    }
    if (lamp->kind == LampKind::head) {
      const Points apart{to_lamp.x - points.to_eye.x, to_lamp.y - points.to_eye.y,
                         to_lamp.z - points.to_eye.z};
      const Floats half = all(retroreflection_angle * retroreflection_angle);
      returned = returned + facing * half / (half + dot(apart, apart));
    }
  }
  const Floats exposure = ground ? all(frame.lighting.exposure * std::numbers::inv_pi_v<float>)
                                 : object_exposure(frame, points);
  return {{scaled(light.diffuse, exposure), scaled(light.mirrored, exposure)},
          returned * all(frame.lighting.exposure)};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
