#include "crashreel/renderer/studio.hpp"

#include "crashreel/renderer/coincident.hpp"
#include "crashreel/renderer/embedding.hpp"
#include "crashreel/renderer/lines/vector_renderer.hpp"
#include "crashreel/renderer/mirrors/cab_view.hpp"
#include "crashreel/renderer/raster/rasteriser.hpp"
#include "crashreel/scenes/lazy.hpp"

namespace crashreel {

struct Studio::Renderers {
  std::shared_ptr<const Site> site;
  std::shared_ptr<const GroundPatches> patches;
  Lazy<Rasteriser> raster;
  Lazy<VectorRenderer> vector;

  void paint_scene(const Moment& moment, const View& view, const Treatment& treatment,
                   const Destination& destination) const {
    const auto apart = with_coincident_set_back(moment, view);
    raster.of(site, patches).paint(apart ? *apart : moment, view, treatment, destination);
  }

  [[nodiscard]] Drawing draw_scene(const Moment& moment, const View& view,
                                   const Treatment& treatment) const {
    const auto apart = with_coincident_set_back(moment, view);
    return vector.of(site, patches).draw(apart ? *apart : moment, view, treatment);
  }

  /// The same, with the inside of a cab that the camera is in, and what its mirrors show.
  void paint(const Moment& moment, const View& view, const Treatment& treatment,
             const Destination& destination) const {
    const auto cab = treatment.over_backdrop ? std::nullopt : cab_view(moment, view);
    if (!cab) return paint_scene(moment, view, treatment, destination);
    std::vector<Image> pictures;
    for (const auto& [reflection, through_cab] : cab->mirrors) {
      paint_scene(through_cab ? cab->inside : moment, reflection.view, treatment,
                  pictures.emplace_back(reflection.view.size).canvas());
    }
    const auto add_reflections = [&](int top, const Canvas& rows) {
      for (std::size_t i = 0; i < pictures.size(); ++i)
        cab->mirrors[i].reflection.paint(pictures[i], top, rows);
    };
    if (const auto* canvas = std::get_if<Canvas>(&destination)) {
      paint_scene(cab->inside, view, treatment, *canvas);
      return add_reflections(0, *canvas);
    }
    paint_scene(cab->inside, view, treatment, TakeRows([&](int top, const Canvas& rows) {
                  add_reflections(top, rows);
                  std::get<TakeRows>(destination)(top, rows);
                }));
  }
};

Studio::Studio(std::shared_ptr<const Site> site) : renderers_(std::make_shared<Renderers>()) {
  renderers_->patches = std::make_shared<GroundPatches>(site->ground);
  renderers_->site = std::move(site);
}

void Studio::paint(const Moment& moment, const View& view, const Treatment& treatment,
                   const Canvas& canvas) const {
  if (treatment.style == Style::shaded) {
    renderers_->paint(moment, view, treatment, canvas);
  } else {
    crashreel::paint(draw(moment, view, treatment), canvas);
  }
}

void Studio::paint_rows(const Moment& moment, const View& view, Quality quality,
                        const TakeRows& take) const {
  renderers_->paint(moment, view, {.quality = quality}, take);
}

Drawing Studio::draw(const Moment& moment, const View& view, const Treatment& treatment) const {
  if (!treatment.over_backdrop && beyond_vectors(*renderers_->site, treatment.style)) {
    const View printed = print_view(view);
    return embedded_picture(view.size, printed.size, [&](const Canvas& canvas) {
      paint(moment, printed, treatment, canvas);
    });
  }
  const auto cab = treatment.over_backdrop ? std::nullopt : cab_view(moment, view);
  if (!cab) return renderers_->draw_scene(moment, view, treatment);
  Drawing drawing = renderers_->draw_scene(cab->inside, view, treatment);
  for (const auto& [reflection, through_cab] : cab->mirrors) {
    reflection.draw(
        renderers_->draw_scene(through_cab ? cab->inside : moment, reflection.view, treatment),
        drawing.marks);
  }
  return drawing;
}

}  // namespace crashreel
