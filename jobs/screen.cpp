#include "crashreel/jobs/screen.hpp"

#include <fmt/format.h>
#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <cmath>

#include "crashreel/formats/backdrops/footage.hpp"
#include "crashreel/renderer/cameras/distortion.hpp"
#include "crashreel/renderer/compositor/arrows.hpp"
#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/renderer/compositor/overlay.hpp"
#include "crashreel/renderer/compositor/overlay_layout.hpp"
#include "crashreel/renderer/embedding.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/panels/panels.hpp"
#include "crashreel/scenes/events/impact_speed.hpp"

namespace crashreel {

/// A camera and its place on the screen.
struct PlacedCamera {
  Camera camera{};
  int left = 0;
  int top = 0;
  std::optional<Footage> footage{};
};

namespace {

// Columns and rows.
Size grid_for(std::size_t panes) {
  const auto columns = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(panes))));
  return {columns, (static_cast<int>(panes) + columns - 1) / columns};
}

Size default_size(const Deck& deck, bool even_sides) {
  const auto matched = std::ranges::find_if(
      deck.cameras, [](const CameraSpec& camera) { return camera.backdrop.has_value(); });
  if (matched == deck.cameras.end()) return View().size;
  const Size grid = grid_for(deck.cameras.size());
  const Size size{matched->backdrop->size.width * grid.width,
                  matched->backdrop->size.height * grid.height};
  return even_sides ? Size{size.width / 2 * 2, size.height / 2 * 2} : size;
}

std::vector<PlacedCamera> cameras_in_grid(const Deck& deck, Size area) {
  const Size grid = grid_for(deck.cameras.size());
  const Size cell{area.width / grid.width, area.height / grid.height};
  if (cell.width < 1 || cell.height < 1) {
    throw Error("the picture is too small for so many cameras", "Give a larger --size.");
  }
  std::vector<PlacedCamera> cameras;
  for (const CameraSpec& spec : deck.cameras) {
    const auto index = static_cast<int>(cameras.size());
    const Size size = spec.backdrop ? fitted_size(spec.backdrop->size, cell) : cell;
    cameras.push_back({make_camera(spec, deck.scene, size),
                       index % grid.width * cell.width + (cell.width - size.width) / 2,
                       index / grid.width * cell.height + (cell.height - size.height) / 2});
    PlacedCamera& placed = cameras.back();
    if (placed.camera.backdrop) placed.footage.emplace(*placed.camera.backdrop, size);
  }
  return cameras;
}

bool is_on_paper(const Deck& deck) {
  return deck.output.style.value_or(Style::shaded) != Style::shaded &&
         !deck.cameras.front().backdrop;
}

std::vector<Annotator> annotators_of(const Deck& deck, const std::vector<PlacedCamera>& cameras,
                                     Size size) {
  std::vector<Annotator> annotators;
  if (!deck.scene.annotations) return annotators;
  for (const PlacedCamera& placed : cameras) {
    const Size pane = placed.camera.view_at(deck.scene.start()).size;
    const AnnotationLook look{box_at(Vec2(placed.left, placed.top), Vec2(pane.width, pane.height)),
                              OverlayLayout(size, false).em * (cameras.size() > 1 ? 0.75 : 0.9),
                              deck.output.display, deck.output.style.value_or(Style::shaded),
                              is_on_paper(deck)};
    annotators.emplace_back(deck.scene, placed.camera, look);
  }
  return annotators;
}

std::unique_ptr<const PanelColumn> panels_of(const Deck& deck, Size picture) {
  check_placed(deck.scene);
  const OutputSettings& output = deck.output;
  if (output.panels.empty()) return nullptr;
  return std::make_unique<PanelColumn>(
      deck.scene, output.panels, picture, output.display, output.style.value_or(Style::shaded),
      output.from.value_or(deck.scene.start()), output.to.value_or(deck.scene.end()));
}

}  // namespace

struct Screen::State {
  const Deck& deck;
  Studio studio;
  Size whole{};
  std::unique_ptr<const PanelColumn> panels = panels_of(deck, whole);
  /// Of the views and their overlay, which are on the left of any panels.
  Size size{whole.width - (panels ? panels->size().width : 0), whole.height};
  VehicleArrows arrows{deck.scene, deck.output.display};
  std::vector<PlacedCamera> cameras = cameras_in_grid(deck, size);
  std::vector<Annotator> annotators = annotators_of(deck, cameras, size);
  Countdown countdown =
      deck.output.display.countdown ? countdown_of(deck.scene, deck.output.display) : Countdown();
  std::optional<double> uncertain_from = uncertain_speeds_from(deck.scene);
  tbb::concurrent_queue<Image> spare_buffers{};
  tbb::concurrent_queue<Image> spare_columns{};

  [[nodiscard]] Composition frame_at(const Instant& instant, bool as_vectors = false) const {
    const OutputSettings& output = deck.output;
    const Style style = output.style.value_or(Style::shaded);
    Composition frame{.size = size, .treatment = {style, output.quality}};
    frame.embed_views = as_vectors && beyond_vectors(*deck.scene.site, style);
    frame.moments.push_back(moment_at(deck.scene, instant.time));
    for (const auto& [camera, left, top, footage] : cameras) {
      Pane& pane = frame.panes.emplace_back(
          pane_of(camera, instant.time, footage ? footage->at(instant.time) : nullptr));
      pane.left = left;
      pane.top = top;
    }
    frame.overlay =
        overlay(deck.scene, {.size = size,
                             .time = instant.time,
                             .playback_speed = instant.playback_speed,
                             .display = output.display,
                             .on_paper = is_on_paper(deck),
                             .panes = frame.panes,
                             .style = style,
                             .countdown = output.display.countdown ? &countdown : nullptr,
                             .annotators = annotators,
                             .bare = output.bare,
                             .arrows = &arrows,
                             .as_vectors = as_vectors,
                             .uncertain_speeds_from = uncertain_from});
    return frame;
  }
};

Screen::Screen(const Deck& deck, Studio studio, bool even_sides)
    : state_(new State{deck, std::move(studio),
                       deck.output.size.value_or(default_size(deck, even_sides))}) {}

Size Screen::size() const { return state_->whole; }

Notes Screen::notes() const {
  Notes notes;
  for (const PlacedCamera& placed : state_->cameras) {
    notes.insert(notes.end(), placed.camera.notes.begin(), placed.camera.notes.end());
  }
  const Scene& scene = state_->deck.scene;
  const OutputSettings& output = state_->deck.output;
  const double latest = output.to.value_or(output.time.value_or(scene.end()));
  Notices notices = notices_of(scene, latest, output.style.value_or(Style::shaded));
  if (latest >= state_->uncertain_from.value_or(HUGE_VAL))
    notices.merge(notices_of_uncertain_impact());
  if (output.bare && !notices.empty()) {
    notes.push_back(
        spelled(fmt::format("a bare picture has no labels, so its caption should say: {}",
                            fmt::join(words_for(notices), "; ")),
                output.display));
  }
  if (const auto scales = state_->arrows.scales(); output.bare && !scales.empty()) {
    notes.push_back(
        fmt::format("a bare picture has no key, so its caption should give the arrows' scales: {}",
                    fmt::join(scales, "; ")));
  }
  return notes;
}

void Screen::paint(const Instant& instant, const Canvas& canvas) const {
  paint_frame(state_->studio, state_->frame_at(instant), canvas.part(0, 0, state_->size));
  if (const auto& panels = state_->panels)
    panels->paint(instant.time, canvas.part(state_->size.width, 0, panels->size()));
}

void Screen::paint_rows(const Instant& instant, const TakeRows& take) const {
  Image buffer;
  state_->spare_buffers.try_pop(buffer);
  const Composition frame = state_->frame_at(instant);
  if (const auto& panels = state_->panels) {
    Image column;
    if (!state_->spare_columns.try_pop(column)) column = Image(panels->size());
    panels->paint(instant.time, column.canvas());
    paint_frame_rows(state_->studio, frame, buffer, with_column_beside(column, take));
    state_->spare_columns.push(std::move(column));
  } else {
    paint_frame_rows(state_->studio, frame, buffer, take);
  }
  state_->spare_buffers.push(std::move(buffer));
}

Drawing Screen::draw(const Instant& instant) const {
  Drawing views = draw_frame(state_->studio, state_->frame_at(instant, true));
  if (!state_->panels) return views;
  const Vec2 whole(state_->whole.width, state_->whole.height);
  const Box2 left(Vec2::Zero(), views.size);
  const Box2 right(Vec2(views.size.x(), 0), whole);
  return {.size = whole,
          .marks = {Inset{std::make_shared<Drawing>(std::move(views)), left},
                    Inset{std::make_shared<Drawing>(state_->panels->draw(instant.time)), right}}};
}

}  // namespace crashreel
