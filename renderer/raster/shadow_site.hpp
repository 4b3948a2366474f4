#pragma once

// The shadows of everything that never moves. The sun's view of the site is cut into pages at
// levels that double in texel size. A page is drawn when a picture first needs it.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "crashreel/renderer/raster/contact.hpp"
#include "crashreel/renderer/raster/shadow_casters.hpp"

namespace crashreel::raster {

inline constexpr int site_page_side = 128;
/// Neighbouring pages share a row or a column, so that a lookup needs only one of them.
inline constexpr int site_page_step = site_page_side - 1;
inline constexpr int shadow_levels = 16;
inline constexpr float finest_shadow_texel = 1.0F / 64;

inline double shadow_texel(int level) { return double{finest_shadow_texel} * (1 << level); }

struct PageKey {
  int level = -1;
  int column = 0;
  int row = 0;

  auto operator<=>(const PageKey&) const = default;
};

/// Any thread may ask at any time, and a page is the same whenever it is drawn.
class SiteShadows {
 public:
  /// The site must outlive this. Pages that were not used lately are dropped, to keep within
  /// `most_bytes`.
  explicit SiteShadows(const Site& site, std::size_t most_bytes = 200 << 20);

  [[nodiscard]] const Site& site() const { return *site_; }
  [[nodiscard]] bool sun_shines() const { return sun_shines_; }
  /// From world axes to the sun's view. x and y lie across its rays, and z is still the height,
  /// which grows toward any sun and is constant on level surfaces.
  [[nodiscard]] const Transform& to_sun_view() const { return to_sun_view_; }
  /// The site's objects, without its ground.
  [[nodiscard]] const Casters& objects() const { return objects_; }
  /// Its objects and its ground.
  void add_casters(PageView& view) const;
  [[nodiscard]] const SiteContacts& contacts() const { return contacts_; }

  [[nodiscard]] std::shared_ptr<const ShadowPage> page(const PageKey& key) const;
  /// What the site does to a box in the sun's view, in which texels are at most `texel` wide.
  [[nodiscard]] Sunlight sunlight_in(Box3 box, double texel) const;
  [[nodiscard]] std::size_t bytes_held() const;

 private:
  friend class PagesInUse;
  struct Slot {
    std::once_flag made{};
    ShadowPage page{};
  };
  using Slots = std::map<PageKey, std::shared_ptr<Slot>>;

  const Site* site_;
  std::size_t most_bytes_;
  std::uint64_t serial_;  // Tells one site from another in each thread's own list of pages.
  bool sun_shines_;
  Casters objects_;
  Casters ground_;
  SiteContacts contacts_;
  Transform to_sun_view_;
  Box3 bounds_;  // Of all that casts, in the sun's view.

  mutable std::mutex mutex_;
  mutable Slots recent_;
  mutable Slots older_;
  mutable std::size_t recent_bytes_ = 0;
  mutable std::size_t older_bytes_ = 0;
};

/// The pages that one thread has used lately, which it can then find without a lock.
class PagesInUse {
 public:
  static PagesInUse& of_this_thread();

  [[nodiscard]] bool holds(const SiteShadows& site, const PageKey& key) const {
    const Entry& entry = entries_[index_of(key)];
    return entry.serial == site.serial_ && entry.key == key;
  }

  /// The reference lasts until this is asked for a page that it does not hold.
  const ShadowPage& get(const SiteShadows& site, const PageKey& key) {
    Entry& entry = entries_[index_of(key)];
    if (!holds(site, key)) [[unlikely]]
      fetch(site, key, entry);
    return *entry.page;
  }

 private:
  struct Entry {
    std::uint64_t serial = 0;
    PageKey key{};
    std::shared_ptr<const ShadowPage> page{};
  };
  static std::size_t index_of(const PageKey& key) {
    const int index = (key.column & 7) + (key.row & 7) * 8 + (key.level & 3) * 64;
    return static_cast<std::size_t>(index);
  }
  static void fetch(const SiteShadows& site, const PageKey& key, Entry& entry);

  std::array<Entry, 256> entries_;
};

}  // namespace crashreel::raster
