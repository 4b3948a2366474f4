#include "crashreel/renderer/raster/shadow_site.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/roadside/models.hpp"

namespace crashreel::raster {
namespace {

std::uint64_t next_site_serial() {
  static std::atomic<std::uint64_t> count = 0;
  return ++count;
}

std::vector<Placed> fixed_parts_of(const Site& site) {
  std::vector<Placed> parts;
  for (const SiteObject& object : site.objects) {
    // A photographed site holds its true shadows, and an illustrative sun must not add false ones.
    if (is_photographed_site(object) && !site.light.sun_given) continue;
    parts.insert(parts.end(), object.parts.begin(), object.parts.end());
  }
  return parts;
}

Vec3 toward_sun(const Site& site) { return daylight_of(site.light).to_sun.cast<double>(); }

std::vector<Placed> casting_ground_of(const Site& site, bool sun_shines) {
  if (!sun_shines || !site.ground_shown) return {};
  return {sun_blocking_ground(site.ground, toward_sun(site))};
}

Transform sun_view_from(const Vec3& origin, const Vec3& sun) {
  const Vec3 level = Vec3::UnitZ().cross(sun);
  const Vec3 across = level.norm() > 1e-6 ? level.normalized() : Vec3::UnitX();
  // A low sun draws each texel out along the ground, so they are made shorter that way.
  const double stretch = std::clamp(0.6 / sun.z(), 1.0, 3.0);
  Mat3 linear;
  linear << across.transpose(), stretch * sun.cross(across).transpose(), 0, 0, 1;
  return placement(-(linear * origin), linear);
}

std::size_t bytes_of(const ShadowPage& page) {
  constexpr std::size_t bookkeeping = 200;
  return bookkeeping +
         (page.texels.size() + page.quads.size() + page.blocks.size()) * sizeof(std::int32_t);
}

}  // namespace

SiteShadows::SiteShadows(const Site& site, std::size_t most_bytes)
    : site_(&site),
      most_bytes_(most_bytes),
      serial_(next_site_serial()),
      sun_shines_(daylight_of(site_->light).sun_shines),
      objects_(fixed_parts_of(*site_)),
      ground_(casting_ground_of(*site_, sun_shines_)),
      contacts_(*site_) {
  const Box3 all = objects_.bounds().merged(ground_.bounds());
  to_sun_view_ =
      sun_view_from(all.isEmpty() ? Vec3::Zero() : Vec3(all.center()), toward_sun(*site_));
  if (!all.isEmpty()) bounds_ = all.transformed(to_sun_view_);
}

void SiteShadows::add_casters(PageView& view) const {
  objects_.add_to(view);
  ground_.add_to(view);
}

std::shared_ptr<const ShadowPage> SiteShadows::page(const PageKey& key) const {
  std::unique_lock lock(mutex_);
  const auto [place, is_new] = recent_.try_emplace(key);
  if (is_new) {
    auto older = older_.extract(key);
    place->second = older ? std::move(older.mapped()) : std::make_shared<Slot>();
  }
  const std::shared_ptr<Slot> slot = place->second;
  lock.unlock();

  std::call_once(slot->made, [&] {
    const double texel = shadow_texel(key.level);
    PageView view(to_sun_view_, Vec2(key.column, key.row) * site_page_step * texel,
                  {site_page_side, site_page_side}, texel);
    add_casters(view);
    slot->page = view.draw();
  });
  if (!is_new) return {slot, &slot->page};
  lock.lock();
  recent_bytes_ += bytes_of(slot->page);
  if (recent_bytes_ > most_bytes_ / 2) {
    older_ = std::exchange(recent_, {});
    older_bytes_ = std::exchange(recent_bytes_, 0);
  }
  return {slot, &slot->page};
}

PagesInUse& PagesInUse::of_this_thread() {
  thread_local PagesInUse pages;
  return pages;
}

void PagesInUse::fetch(const SiteShadows& site, const PageKey& key, Entry& entry) {
  entry = {site.serial_, key, site.page(key)};
}

Sunlight SiteShadows::sunlight_in(Box3 box, double texel) const {
  constexpr double most_texels_across = 64;
  if (bounds_.isEmpty() || box.min().z() > bounds_.max().z()) return Sunlight::all_lit;
  const double filter_reach = 2.5 * std::max<double>(texel, finest_shadow_texel);
  box.min() -= Vec3(filter_reach, filter_reach, 0);
  box.max() += Vec3(filter_reach, filter_reach, 0);
  const Box3 shaded = box.intersection(bounds_);
  if ((shaded.sizes().head<2>().array() < 0).any()) return Sunlight::all_lit;

  const double least =
      std::max(texel / 2, shaded.sizes().head<2>().maxCoeff() / most_texels_across);
  int level = 0;
  while (level < shadow_levels - 1 && shadow_texel(level) < least) ++level;
  const double size = shadow_texel(level);
  const Vec3 low(shaded.min().x() / size, shaded.min().y() / size, box.min().z());
  const Vec3 high(shaded.max().x() / size, shaded.max().y() / size, box.max().z());
  const Eigen::Array3i first = (low.array() / site_page_step).floor().cast<int>();
  const Eigen::Array3i last = (high.array() / site_page_step).floor().cast<int>();
  bool lit = true;
  bool dark = shaded.sizes().head<2>() == box.sizes().head<2>();
  for (int row = first.y(); row <= last.y(); ++row) {
    for (int column = first.x(); column <= last.x(); ++column) {
      const Vec3 corner = Vec3(column, row, 0) * site_page_step;
      const Sunlight light = PagesInUse::of_this_thread()
                                 .get(*this, {level, column, row})
                                 .light_in({low - corner, high - corner}, 4 * size);
      lit = lit && light == Sunlight::all_lit;
      dark = dark && light == Sunlight::all_dark;
      if (!lit && !dark) return Sunlight::mixed;
    }
  }
  return lit ? Sunlight::all_lit : Sunlight::all_dark;
}

std::size_t SiteShadows::bytes_held() const {
  const std::scoped_lock lock(mutex_);
  return recent_bytes_ + older_bytes_;
}

}  // namespace crashreel::raster
