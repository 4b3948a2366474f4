#include "crashreel/renderer/figures/shots.hpp"

#include <algorithm>

#include "crashreel/renderer/backdrop/backdrop.hpp"
#include "crashreel/renderer/compositor/annotator.hpp"
#include "crashreel/renderer/compositor/compositor.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/embedding.hpp"
#include "crashreel/renderer/figures/crowds.hpp"
#include "crashreel/renderer/figures/tags.hpp"
#include "crashreel/renderer/figures/typography.hpp"
#include "crashreel/renderer/lines/vector_renderer.hpp"

namespace crashreel {

Size shot_size(const FigureContext& context, const Vec2& frame) {
  // Vectors leave out what is under a pixel of their view, here a third of a point.
  const Vec2 pixels = (frame * (context.raster ? context.zoom : 3)).array().round().max(1);
  return {static_cast<int>(pixels.x()), static_cast<int>(pixels.y())};
}

Drawing shot(const FigureContext& context, std::vector<Moment> moments, const Camera& camera,
             double time, const Vec2& frame) {
  const View view = camera.view_at(time);
  // Lines should print equally wide, whatever the frame's size and its number of pixels.
  Treatment treatment = context.treatment;
  const double pixels_per_point = view.size.width / frame.x();
  treatment.line_scale = pixels_per_point / 3.5 / pen_unit_for(view.size);

  if (!context.raster || treatment.style != Style::shaded) {
    constexpr double speck_points = 14;
    simplify_crowd(moments, context.scene, view, speck_points * pixels_per_point);
  }

  Drawing framed{.size = frame};
  const Box2 area(Vec2::Zero(), frame);
  const Pane pane =
      pane_of(camera, time,
              camera.backdrop ? context.photograph(*camera.backdrop, view.size, time) : nullptr);
  Composition composition{view.size, {pane}, std::move(moments), treatment};
  composition.embed_views = beyond_vectors(*context.scene.site, treatment.style).has_value();
  if (context.raster) {
    const auto image = std::make_shared<Image>(view.size);
    paint_frame(context.studio, composition, image->canvas());
    framed.marks.emplace_back(Bitmap{image, area});
  } else {
    framed.marks.emplace_back(
        Inset{std::make_shared<Drawing>(draw_frame(context.studio, composition)), area});
  }
  if (pane.no_film) {
    Text notice = label_text(no_film_words, frame - Vec2(3, 3), Align::right);
    notice.size *= std::min(1.0, (frame.x() - 6) / width_of(notice));
    framed.marks.emplace_back(std::move(notice));
  }
  framed.marks.emplace_back(stroked({box_path(area)}, frame_pen));
  return framed;
}

std::vector<Box2> annotate_shot(const FigureContext& context, Drawing& shot, const Camera& camera,
                                double time, std::vector<Box2> taken) {
  const Style style = context.treatment.style;
  const AnnotationLook look{{Vec2::Zero(), shot.size},
                            shot.size.x() < 300 ? 5.5 : label_size,
                            context.display,
                            style,
                            style != Style::shaded && !camera.backdrop,
                            shot.size.x() < 300};
  Annotator(context.scene, camera, look, {&time, 1}).draw(shot, time, taken);
  return taken;
}

void add_notices_of_shot(FigureContext& context, const Camera& camera, double time) {
  if (shows_film_only(camera)) return;
  context.notices.merge(
      notices_in_view(context.scene, time, camera.view_at(time), context.treatment.style));
  const auto cause = beyond_vectors(*context.scene.site, context.treatment.style);
  if (context.raster || !cause) return;
  context.notices.merge(notices_of_vectors(context.scene, context.treatment.style));
  const std::string note = embedding_note(*cause);
  if (std::ranges::count(context.notes, note) == 0) context.notes.push_back(note);
}

bool has_tags(const Scene& scene) {
  return scene.vehicles.size() > 1 && scene.vehicles.size() <= most_named_vehicles;
}

Drawing shot_key(const FigureContext& context, double width) {
  if (!has_tags(context.scene)) return {};
  std::vector<KeyItem> items;
  for (std::size_t i = 0; i < context.scene.vehicles.size(); ++i) {
    Drawing tag{.size = {2 * tag_radius + 0.5, 0}};
    add_tag(tag, context.scene, i, context.treatment.style, {tag_radius + 0.5, 0}, tag_radius);
    items.push_back({context.scene.vehicles[i].name, std::move(tag)});
  }
  return key_of(items, width);
}

}  // namespace crashreel
