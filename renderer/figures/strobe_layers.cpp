#include "crashreel/renderer/figures/strobe_layers.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

constexpr float palest_instant = 0.58F;

/// Makes the parts of an earlier instant paler. Translucent ones would look darker over a road.
class Paler {
 public:
  explicit Paler(float paleness) : paleness_(paleness) {}

  void operator()(Placed& part) {
    part.mesh = mesh(part.mesh);
    const Color ink = ink_on_paper(part.ink.value_or(black));
    const float most = std::max(0.99F * palest_ink - luma_of(ink), 0.0F) / (1 - luma_of(ink));
    part.ink = mix(ink, white, paleness_ * std::min(most / palest_instant, 1.0F));
  }

 private:
  [[nodiscard]] Pixel pixel(Pixel own) const {
    return opaque_pixel(mix(color_of_texel(own), white, paleness_)) & (own | 0xffffffU);
  }

  std::shared_ptr<const Texture> texture(const std::shared_ptr<const Texture>& own) {
    std::shared_ptr<const Texture>& pale = textures_[own.get()];
    if (pale || own->missing) return pale ? pale : own;
    // An instant is a small part of its figure, and there are many.
    const TextureLevel& level = finest_level_within(*own, 512 * 512);
    Image image({level.width, level.height});
    const auto pixels = std::span(own->pixels).subspan(static_cast<std::size_t>(level.start));
    for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = pixel(pixels[i]);
    return pale = std::make_shared<const Texture>(make_texture(std::move(image), own->wrap, 0.5F));
  }

  MeshPtr mesh(const MeshPtr& own) {
    MeshPtr& pale = meshes_[own];
    if (pale) return pale;
    Mesh copy = *own;
    for (Material& material : copy.materials)
      material.color = mix(material.color, white, paleness_);
    for (auto& corners : copy.corner_colors) {
      for (Pixel& corner : corners) corner = pixel(corner);
    }
    for (auto& each : copy.textures) each = texture(each);
    if (copy.coarser) copy.coarser = mesh(own->coarser);
    return pale = std::make_shared<const Mesh>(std::move(copy));
  }

  float paleness_;
  std::map<MeshPtr, MeshPtr> meshes_;
  std::map<const Texture*, std::shared_ptr<const Texture>> textures_;
};

/// In its own lengths.
double travel_between(const Vehicle& vehicle, const Pose& first, const Pose& second) {
  return (second.position - first.position).norm() / vehicle.dimensions.length;
}

}  // namespace

bool stands_still(const Vehicle& vehicle, const Pose& pose, const Pose& later) {
  return travel_between(vehicle, pose, later) < 0.04 &&
         (later.rotation - pose.rotation).norm() < 0.1;
}

std::vector<Moment> strobe_layers(const Scene& scene, const std::vector<double>& times,
                                  bool layered) {
  // Everything is gathered from the last instant back.
  std::vector<Moment> layers{moment_at(scene, times.back())};
  std::vector<std::optional<Pose>> next_drawn;
  for (const Vehicle& vehicle : scene.vehicles)
    next_drawn.push_back(vehicle.motion.at(times.back()));
  for (std::size_t i = times.size() - 1; i-- > 0;) {
    std::vector<bool> drawn(scene.vehicles.size());
    bool cuts_through = false;
    for (std::size_t k = 0; k < drawn.size(); ++k) {
      const Vehicle& vehicle = scene.vehicles[k];
      const auto pose = vehicle.motion.at(times[i]);
      const auto& later = next_drawn[k];
      drawn[k] = pose && !(later && stands_still(vehicle, *pose, *later));
      if (!drawn[k]) continue;
      cuts_through = cuts_through || (later && travel_between(vehicle, *pose, *later) < 0.9);
      next_drawn[k] = pose;
    }
    if (layered && cuts_through) layers.emplace_back();

    Paler make_paler(palest_instant -
                     0.48F * static_cast<float>(i) / static_cast<float>(times.size() - 1));
    for (Placed& part : moment_at(scene, times[i]).meshes) {
      if (part.vehicle < 0 || !drawn[static_cast<std::size_t>(part.vehicle)]) continue;
      make_paler(part);
      layers.back().meshes.push_back(std::move(part));
    }
  }
  std::swap(layers.front().decals, layers.back().decals);
  std::ranges::reverse(layers);
  return layers;
}

}  // namespace crashreel
