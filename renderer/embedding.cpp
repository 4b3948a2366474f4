#include "crashreel/renderer/embedding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

// 3840 pixels print at over 300 dpi across a landscape A4 or letter sheet.
constexpr int print_pixels = 3840;

bool has_photographed_mesh(const Site& site) {
  return std::ranges::any_of(site.objects, [](const SiteObject& object) {
    return !object.parts.empty() && is_photographed(*object.parts[0].mesh);
  });
}

}  // namespace

std::optional<std::string> beyond_vectors(const Site& site, Style style) {
  if (style != Style::shaded) return {};
  if (!site.clouds.empty()) return "a scan";
  if (site.light.visibility) return "fog";
  if (daylight_of(site.light).lamps_lit) return "lamplight";
  if (has_photographed_mesh(site)) return "a photographed mesh";
  return {};
}

std::string embedding_note(const std::string& cause) {
  return fmt::format(
      "vectors cannot show {}, so the shaded view is embedded as pixels; `output.style` "
      "hidden-line gives a line drawing",
      cause);
}

View print_view(View view) {
  const int scale = std::clamp(print_pixels / std::max(view.size.width, view.size.height), 1, 2);
  view.size = {view.size.width * scale, view.size.height * scale};
  return view;
}

Drawing embedded_picture(Size size, Size pixels, const std::function<void(const Canvas&)>& paint) {
  const auto image = std::make_shared<Image>(pixels);
  paint(image->canvas());
  const Vec2 extent(size.width, size.height);
  return {.size = extent, .marks = {Bitmap{image, Box2(Vec2::Zero(), extent)}}};
}

}  // namespace crashreel
