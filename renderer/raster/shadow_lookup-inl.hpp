// How much of the sun, of the sky and of a lamp reaches a surface. Each lane's answer depends on
// its own point alone, so it is the same for any width of vector.
#if defined(CRASHREEL_RASTER_SHADOW_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SHADOW_LOOKUP_INL
#undef CRASHREEL_RASTER_SHADOW_LOOKUP_INL
#else
#define CRASHREEL_RASTER_SHADOW_LOOKUP_INL
#endif

#include <bit>
#include <utility>

#include "crashreel/renderer/raster/shadow_filter-inl.hpp"
#include "crashreel/renderer/raster/shadows_in_view.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Points in the sun's view, in metres from the eye.
struct SunPoints {
  Floats x;
  Floats y;
  Floats z;
  Floats z_per_x;
  Floats z_per_y;
  Floats out_x;  ///< The level part of the normal.
  Floats out_y;

  /// They are moved off their surface by about a texel, which covers a mesh's coarser levels of
  /// detail. Level ground is only raised, so a shadow on it keeps its length.
  [[nodiscard]] HWY_INLINE PagePoints on_page(float texel, Float2 corner, float height) const {
    return {x * all(1 / texel) + out_x - all(corner[0]),
            y * all(1 / texel) + out_y - all(corner[1]), z + all(height + 0.7F * texel),
            z_per_x * all(texel), z_per_y * all(texel)};
  }
};

HWY_INLINE int first_lane_of(Ints values, Mask wanted) {
  alignas(64) std::int32_t stored[lanes];
  hn::Store(values, ints, stored);
  return stored[std::countr_zero(bits_of(wanted))];
}

HWY_INLINE Mask equal_to(Ints values, int value) {
  return hn::RebindMask(floats, values == all(value));
}

/// Finds how much of the sun the site hides. Its texels have usually left the processor's cache
/// since the last frame, so each lookup waits here while they are fetched.
class SiteLookups {
 public:
  HWY_INLINE SiteLookups(const FrameShadows& shadows, PagesInUse& pages)
      : shadows_(shadows), pages_(pages) {}

  /// Adds to `hidden`, by the time that this is finished. `texel` is the widest that will do. Each
  /// level fades into the next, so none is seen to begin.
  HWY_INLINE void add(const SunPoints& points, Floats texel, Mask wanted, Floats& hidden) {
    constexpr float fade = 0.2F;
    const Ints bits = hn::BitCast(
        ints, between(texel * all(1 / finest_shadow_texel), 1, 1 << (shadow_levels - 2)));
    Ints levels = hn::ShiftRight<23>(bits) - all(127);
    const Floats toward_next = to_floats(bits & all(0x7fffff)) * all(0x1p-23F);
    Floats next_share = hn::Max((toward_next - all(1 - fade)) * all(1 / fade), all(0.0F));
    for (const Floats share : {all(1.0F) - next_share, next_share}) {
      for (Mask rest = hn::And(wanted, share > all(0.0F)); !hn::AllFalse(floats, rest);) {
        const int level = first_lane_of(levels, rest);
        const Mask here = hn::And(rest, equal_to(levels, level));
        add_at_level(points, level, here, share, hidden);
        rest = hn::AndNot(here, rest);
      }
      levels = levels + all(1);
    }
  }

  HWY_NOINLINE void finish() {
    for (const Waiting& one : std::span(waiting_.data(), std::exchange(count_, 0)))
      *one.hidden = *one.hidden + one.share * hidden_on(*one.page, one.points, one.wanted);
  }

 private:
  struct Waiting {
    PagePoints points;
    Floats share;
    Mask wanted;
    const ShadowPage* page;
    Floats* hidden;
  };

  HWY_INLINE void add_at_level(const SunPoints& points, int level, Mask wanted, Floats share,
                               Floats& hidden) {
    const auto [eye_x, eye_y] = shadows_.eye_texel[static_cast<std::size_t>(level)];
    const auto [eye_column, eye_row] = shadows_.eye_page[static_cast<std::size_t>(level)];
    PagePoints on_page = points.on_page(static_cast<float>(shadow_texel(level)), {-eye_x, -eye_y},
                                        static_cast<float>(shadows_.eye_in_sun_view.z()));
    const auto page_of = [&](Floats& texels) HWY_ATTR {
      constexpr float step = site_page_step;
      const Floats page = hn::Floor(hn::IfThenElseZero(wanted, texels) * all(1 / step));
      texels = between(texels - page * all(step), 0, step - 0.001F);
      return truncated(page);
    };
    const Ints columns = page_of(on_page.x);
    const Ints rows = page_of(on_page.y);
    while (!hn::AllFalse(floats, wanted)) {
      const int column = first_lane_of(columns, wanted);
      const int row = first_lane_of(rows, wanted);
      const Mask here = hn::And(wanted, hn::And(equal_to(columns, column), equal_to(rows, row)));
      wanted = hn::AndNot(here, wanted);
      const PageKey key{level, eye_column + column, eye_row + row};
      // Fetching a page may drop one that is waited for.
      if (count_ == waiting_.size() || !pages_.holds(*shadows_.site, key)) finish();
      const ShadowPage& page = pages_.get(*shadows_.site, key);
      if (page.empty()) continue;
      const Mask shaded = may_be_hidden_on(page, on_page, here);
      prefetch_texels(page, on_page, shaded);
      waiting_[count_] = {on_page, share, shaded, &page, &hidden};
      count_ += static_cast<std::size_t>(!hn::AllFalse(floats, shaded));
    }
  }

  const FrameShadows& shadows_;
  PagesInUse& pages_;
  std::size_t count_ = 0;
  std::array<Waiting, 12> waiting_;
};

HWY_INLINE SunPoints in_sun_view(const FrameShadows& shadows, const Points& place,
                                 const Points& normal) {
  constexpr float steepest = 6;
  const Floats per_facing =
      all(-1.0F) / hn::Max(dot(normal, all(shadows.sun_steps[2])), all(1e-3F));
  const auto slope = [&](const Float3& step) HWY_ATTR {
    return between((normal.x * all(step[0]) + normal.y * all(step[1])) * per_facing, -steepest,
                   steepest);
  };
  const auto level_part = [&](const Float3& axis) HWY_ATTR {
    return normal.x * all(axis[0]) + normal.y * all(axis[1]);
  };
  return {dot(place, all(shadows.sun_x)), dot(place, all(shadows.sun_y)), place.z,
          slope(shadows.sun_steps[0]),    slope(shadows.sun_steps[1]),    level_part(shadows.sun_x),
          level_part(shadows.sun_y)};
}

/// The share of the sky that the tile's contacts hide.
inline Floats hidden_sky(const TileShadows& tile, const Points& place, Mask photographed) {
  Floats hidden = all(0.0F);
  for (const auto& [contact, centre, strength, moves] : tile.contacts) {
    const Points from{place.x - all(centre[0]), place.y - all(centre[1]), place.z - all(centre[2])};
    const auto on_axis = [&, &axes = contact->axes](int row) HWY_ATTR {
      return from.x * all(axes(row, 0)) + from.y * all(axes(row, 1)) + from.z * all(axes(row, 2));
    };
    const Floats along = hn::Max(hn::Abs(on_axis(0)) - all(contact->half_length), all(0.0F));
    const Floats across = hn::Max(hn::Abs(on_axis(1)) - all(contact->half_width), all(0.0F));
    const Floats beside = along * along + across * across;
    Mask near = beside < all(contact->reach * contact->reach);
    if (!moves) near = hn::AndNot(photographed, near);
    if (hn::AllFalse(floats, near)) continue;
    const Floats up = on_axis(2);
    const Floats off = hn::Max(up * all(1 / contact->rise), up * all(-1 / contact->drop));
    const Floats closeness = (all(1.0F) - hn::Sqrt(beside) * all(1 / contact->reach)) *
                             hn::Max(all(1.0F) - off, all(0.0F));
    hidden = hn::Max(hidden, hn::IfThenElseZero(near, closeness * closeness * all(strength)));
  }
  return hidden;
}

/// It falls to 0 as a surface turns from the sun, before the surface begins to shade itself.
HWY_INLINE Floats share_facing_sun(const Lighting& lighting, const Points& normal) {
  return between(dot(normal, all(lighting.to_sun)) * all(4 / lighting.to_sun[2]), 0, 1);
}

/// Each from 0, hidden, to 1.
struct Visibility {
  Floats sun;
  Floats sky;
};

/// Finds the light that reaches vectors of points. Their lookups wait in a queue, since the
/// processor overlaps the turns of short loops but would stall in one long one.
class VisibilityQueue {
 public:
  HWY_INLINE VisibilityQueue(const Frame& frame, const TileShadows& tile)
      : frame_(frame), tile_(tile) {}

  /// `seen` is right once the queue is finished. The site casts nothing on the lanes that are
  /// `photographed`. Light goes some way into `foliage`, and comes out on its far side.
  HWY_INLINE void add(const SurfacePoints& points, Mask photographed, Mask foliage,
                      Visibility& seen) {
    seen = {all(1.0F), all(1.0F)};
    if (!tile_.contacts.empty())
      seen.sky = seen.sky - hidden_sky(tile_, points.place, photographed);
    if (!frame_.lighting.sun_shines) return;
    const Float3& to_sun = frame_.lighting.to_sun;
    const Floats facing = share_facing_sun(frame_.lighting, points.normal);
    seen.sun = hn::IfThenElse(hn::Or(photographed, foliage), seen.sun, facing);
    if (tile_.under_moving) seen.sun = all(0.0F);
    if (tile_.site == Sunlight::all_dark) seen.sun = hn::IfThenElseZero(photographed, seen.sun);
    if (tile_.site != Sunlight::mixed && tile_.moving.empty()) return;

    // Lanes that show nothing may hold any place, for which no page must be drawn.
    const auto within = [&](Floats value, std::size_t axis) HWY_ATTR {
      return hn::And(value >= all(tile_.box.low[axis]), value <= all(tile_.box.high[axis]));
    };
    const Mask wanted = hn::And(hn::And(within(points.place.x, 0), within(points.place.y, 1)),
                                hn::And(within(points.place.z, 2), seen.sun > all(0.0F)));
    if (hn::AllFalse(floats, wanted)) return;
    add_lookups(points, hn::IfThenElseZero(foliage, all(0.8F * to_sun[2])), wanted,
                hn::Not(photographed), seen.sun);
  }

  HWY_INLINE void finish() {
    if (count_ > 0) look_up();
  }

 private:
  struct Lookup {
    SunPoints points;
    Floats texel;   // The widest that will do.
    Floats weight;  // What it takes from `sun` if it is wholly hidden.
    Floats seen;    // Past what moves.
    Floats hidden_by_site;
    Mask wanted;
    Mask takes_site;
    Floats* sun;
  };

  // A pixel on a road that is seen at a graze is long, so it takes two lookups along it.
  HWY_NOINLINE void add_lookups(const SurfacePoints& points, Floats lift, Mask wanted,
                                Mask takes_site, Floats& sun) {
    if (count_ + 2 > lookups_.size()) look_up();
    const FrameShadows& shadows = *frame_.shadows;
    Lookup& first = lookups_[count_++];
    first = {in_sun_view(shadows, points.place, points.normal),
             points.pixel_size * all(pixels_per_texel),
             sun,
             all(1.0F),
             all(0.0F),
             wanted,
             takes_site,
             &sun};
    first.points.z = first.points.z + lift;
    const Floats levelness = between(points.normal.z * all(20.0F) - all(18.0F), 0, 1);
    if (hn::AllFalse(floats, levelness > all(0.0F))) return;

    const Floats facing = dot(points.normal, points.to_eye);
    const Floats length = points.pixel_size * levelness / hn::Max(facing, all(0.02F));
    const Points along{(points.to_eye.x - points.normal.x * facing) * length,
                       (points.to_eye.y - points.normal.y * facing) * length,
                       (points.to_eye.z - points.normal.z * facing) * length};
    const Points span{dot(along, all(shadows.sun_x)), dot(along, all(shadows.sun_y)), along.z};
    const Floats extent = hn::Max(hn::Abs(span.x), hn::Abs(span.y));
    first.texel = hn::Max(first.texel, extent * all(0.4F));
    const Mask twice =
        hn::And(wanted, extent > hn::Max(first.texel, all(2 * finest_shadow_texel)) * all(2.2F));
    if (hn::AllFalse(floats, twice)) return;

    first.weight = hn::IfThenElse(twice, sun * all(0.5F), sun);
    Lookup& second = lookups_[count_++];
    second = first;
    second.wanted = twice;
    const auto shift = [&](SunPoints& at, float share) HWY_ATTR {
      at.x = hn::IfThenElse(twice, at.x + span.x * all(share), at.x);
      at.y = hn::IfThenElse(twice, at.y + span.y * all(share), at.y);
      at.z = hn::IfThenElse(twice, at.z + span.z * all(share), at.z);
    };
    shift(first.points, -0.25F);
    shift(second.points, 0.25F);
  }

  HWY_NOINLINE void look_up() {
    const std::span lookups(lookups_.data(), std::exchange(count_, 0));
    for (const MovingShadow* moving : tile_.moving) {
      const float texel = moving->texel;
      const Float2 corner{moving->corner[0] / texel, moving->corner[1] / texel};
      for (Lookup& lookup : lookups) {
        const PagePoints on_page = lookup.points.on_page(texel, corner, 0);
        const Mask here = hn::And(lookup.wanted, lie_on(moving->page, on_page.x, on_page.y));
        if (hn::AllFalse(floats, here)) continue;
        lookup.seen = lookup.seen *
                      (all(1.0F) - hidden_on(moving->page, on_page, here) * all(moving->strength));
      }
    }
    if (tile_.site == Sunlight::mixed) {
      SiteLookups site(*frame_.shadows, *tile_.pages);
      for (Lookup& lookup : lookups) {
        site.add(lookup.points, lookup.texel,
                 hn::And(hn::And(lookup.wanted, lookup.takes_site), lookup.seen > all(0.0F)),
                 lookup.hidden_by_site);
      }
      site.finish();
    }
    for (Lookup& lookup : lookups) {
      const Floats seen = lookup.seen * (all(1.0F) - lookup.hidden_by_site);
      *lookup.sun =
          *lookup.sun - hn::IfThenElseZero(lookup.wanted, lookup.weight * (all(1.0F) - seen));
    }
  }

  const Frame& frame_;
  const TileShadows& tile_;
  std::size_t count_ = 0;
  std::array<Lookup, 16> lookups_;
};

/// The same for one vector.
HWY_INLINE Visibility visibility_at(const Frame& frame, const TileShadows& tile,
                                    const SurfacePoints& points, Mask photographed, Mask foliage) {
  VisibilityQueue queue(frame, tile);
  Visibility seen;
  queue.add(points, photographed, foliage, seen);
  queue.finish();
  return seen;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
