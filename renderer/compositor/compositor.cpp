#include "crashreel/renderer/compositor/compositor.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "crashreel/renderer/backdrop/backdrop.hpp"
#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/embedding.hpp"

namespace crashreel {
namespace {

constexpr Pixel gap_pixel = 0xff1b1d20;
/// A grey on which lines and vehicles both show.
constexpr Pixel no_film_pixel = 0xffb4b7bb;

bool has_gaps(const Composition& frame) { return frame.panes.front().view.size != frame.size; }

const Moment& first_moment(const Composition& frame, const Pane& pane) {
  static const Moment nothing;
  return pane.film_only ? nothing : frame.moments.front();
}

Treatment laid_on_top(Treatment treatment) {
  treatment.over_backdrop = true;
  return treatment;
}

void paint_pane(const Studio& studio, const Composition& frame, const Pane& pane,
                const Canvas& canvas) {
  const Moment& moment = first_moment(frame, pane);
  if (pane.backdrop) {
    paint_over(*pane.backdrop, pane.distortion, studio, moment, pane.view, frame.treatment, canvas);
  } else {
    studio.paint(moment, pane.view, frame.treatment, canvas);
  }
  for (const Moment& later : std::span(frame.moments).subspan(1)) {
    studio.paint(later, pane.view, laid_on_top(frame.treatment), canvas);
  }
}

Drawing draw_pane(const Studio& studio, const Composition& frame, const Pane& pane) {
  if (frame.embed_views) {
    Pane printed = pane;
    // A photograph has no more detail to give.
    if (!pane.backdrop) printed.view = print_view(pane.view);
    return embedded_picture(pane.view.size, printed.view.size, [&](const Canvas& canvas) {
      paint_pane(studio, frame, printed, canvas);
    });
  }
  const Moment& moment = first_moment(frame, pane);
  Drawing picture = pane.backdrop ? draw_over(pane.backdrop, pane.distortion, studio, moment,
                                              pane.view, frame.treatment)
                                  : studio.draw(moment, pane.view, frame.treatment);
  std::vector<Drawing> layers(frame.moments.size() - 1);
  tbb::parallel_for(std::size_t{0}, layers.size(), [&](std::size_t i) {
    layers[i] = studio.draw(frame.moments[i + 1], pane.view, laid_on_top(frame.treatment));
  });
  for (Drawing& layer : layers) std::ranges::move(layer.marks, std::back_inserter(picture.marks));
  return picture;
}

/// A box that holds all that a mark paints.
struct PaintedArea {
  Box2 operator()(const Shape& shape) const {
    return padded(bounds_of(shape.paths), shape.stroke ? shape.stroke->width : 0);
  }
  /// Accents rise above the capitals.
  Box2 operator()(const Text& text) const { return padded(bounds_of(text), 0.4 * text.size); }
  Box2 operator()(const auto& rectangle) const { return rectangle.area; }
};

}  // namespace

Pane pane_of(const Camera& camera, double time, std::shared_ptr<const Image> photograph) {
  Pane pane{.camera = camera.name,
            .view = camera.view_at(time),
            .film_only = shows_film_only(camera),
            .no_film = camera.backdrop && !photograph,
            .backdrop = std::move(photograph),
            .distortion = camera.distortion};
  if (pane.no_film) pane.backdrop = std::make_shared<const Image>(pane.view.size, no_film_pixel);
  return pane;
}

void paint_frame(const Studio& studio, const Composition& frame, const Canvas& canvas) {
  if (has_gaps(frame)) {
    for (int y = 0; y < frame.size.height; ++y)
      std::fill_n(canvas.row(y), frame.size.width, gap_pixel);
  }
  for (const Pane& pane : frame.panes) {
    paint_pane(studio, frame, pane, canvas.part(pane.left, pane.top, pane.view.size));
  }
  if (!frame.overlay.marks.empty()) paint(frame.overlay, canvas);
}

void paint_frame_rows(const Studio& studio, const Composition& frame, Image& buffer,
                      const TakeRows& take) {
  const Pane& pane = frame.panes.front();
  if (frame.treatment.style != Style::shaded || has_gaps(frame) || pane.backdrop ||
      frame.moments.size() > 1) {
    if (buffer.size != frame.size) buffer = Image(frame.size);
    paint_frame(studio, frame, buffer.canvas());
    take(0, buffer.canvas());
    return;
  }
  const std::vector<Mark>& marks = frame.overlay.marks;
  std::vector<Box2> painted;
  for (const Mark& mark : marks) painted.push_back(std::visit(PaintedArea(), mark));
  studio.paint_rows(
      frame.moments.front(), pane.view, frame.treatment.quality, [&](int top, const Canvas& rows) {
        const auto overlay = std::make_shared<Drawing>(Drawing{.size = frame.overlay.size});
        for (std::size_t i = 0; i < marks.size(); ++i) {
          if (painted[i].min().y() < top + rows.size.height + 1 && painted[i].max().y() > top - 1)
            overlay->marks.push_back(marks[i]);
        }
        if (!overlay->marks.empty()) {
          const Inset shifted{overlay,
                              {Vec2(0, -top), Vec2(frame.size.width, frame.size.height - top)}};
          paint({.size = Vec2(rows.size.width, rows.size.height), .marks = {shifted}}, rows);
        }
        take(top, rows);
      });
}

Drawing draw_frame(const Studio& studio, const Composition& frame) {
  Drawing page{Vec2(frame.size.width, frame.size.height), rgb(gap_pixel & 0xffffffU)};
  for (const Pane& pane : frame.panes) {
    Drawing picture = draw_pane(studio, frame, pane);
    if (has_gaps(frame)) {
      page.marks.emplace_back(Inset{std::make_shared<Drawing>(std::move(picture)), pane.area()});
    } else {
      page = std::move(picture);
    }
  }
  std::ranges::copy(frame.overlay.marks, std::back_inserter(page.marks));
  return page;
}

}  // namespace crashreel
