#include "crashreel/renderer/figures/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"
#include "crashreel/renderer/figures/heat_map.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/typography.hpp"

namespace crashreel {
namespace {

constexpr double millimetre = 72 / 25.4;
constexpr double sheet_margin = 15 * millimetre;
constexpr double trim_margin = 3;
constexpr double title_gap = 6;

struct PageSize {
  double width = 0;
  std::optional<double> height{};
  double margin = trim_margin;
};

PageSize page_size_of(Paper paper, Orientation orientation) {
  const std::array<Vec2, paper_names.size()> millimetres{{{88, 0},
                                                          {180, 0},
                                                          {210, 297},
                                                          {297, 420},
                                                          {420, 594},
                                                          {594, 841},
                                                          {215.9, 279.4},
                                                          {279.4, 431.8}}};
  Vec2 size = millimetres.at(static_cast<std::size_t>(paper)) * millimetre;
  if (size.y() == 0) return {size.x()};
  if (orientation == Orientation::landscape) size.reverseInPlace();
  return {size.x(), size.y(), sheet_margin};
}

/// The smallest sheet that holds the plan at its scale, or else one cut to fit.
PageSize page_size_for_scale(const FigureContext& context) {
  constexpr double title_and_notices = 60;
  const Vec2 needed = plan_room_at(context, *context.settings.scale) +
                      Vec2(2 * sheet_margin, 2 * sheet_margin + title_and_notices);
  const Orientation orientation = context.settings.orientation.value_or(
      needed.x() > needed.y() ? Orientation::landscape : Orientation::portrait);
  const auto papers = context.display.us_units()
                          ? std::vector{Paper::letter, Paper::tabloid}
                          : std::vector{Paper::a4, Paper::a3, Paper::a2, Paper::a1};
  for (const Paper paper : papers) {
    const PageSize page_size = page_size_of(paper, orientation);
    if (page_size.width >= needed.x() && *page_size.height >= needed.y()) return page_size;
  }
  constexpr double largest_pdf = 14'400;
  const Vec2 size = needed.array().ceil().max(600).min(largest_pdf);
  return {size.x(), size.y(), sheet_margin};
}

PageSize paper_page_size(const FigureType& type, const FigureContext& context) {
  const FigureSettings& settings = context.settings;
  if (type.is_plan() && settings.scale && !settings.paper) return page_size_for_scale(context);
  const Paper sheet = context.display.us_units() ? Paper::letter : Paper::a4;
  const bool on_sheet = type.fills_sheet || settings.orientation;
  PageSize page_size =
      page_size_of(settings.paper.value_or(on_sheet ? sheet : Paper::page),
                   settings.orientation.value_or(type.landscape ? Orientation::landscape
                                                                : Orientation::portrait));
  if (type.fills_sheet && !page_size.height) page_size.height = 235 * millimetre;
  return page_size;
}

/// A picture of a given size is a page of about a journal's width, enlarged, so its type keeps in
/// proportion.
double zoom_for_size(const FigureType& type, const Vec2& size) {
  const double side = std::sqrt(size.prod());
  if (type.fills_sheet) return std::min({side / 640, size.x() / 420, size.y() / 460});
  const double least_height = type.has_plots ? (size.x() > 1.5 * size.y() ? 330 : 420) : 240;
  return std::min({std::max(side / 470, 1.0), size.x() / 260, size.y() / least_height});
}

/// Also sets `zoom` and `print_zoom`.
PageSize choose_page_size(const FigureType& type, FigureContext& context) {
  const std::optional<double>& dpi = context.settings.dpi;
  if (!context.size) {
    context.zoom = context.raster ? dpi.value_or(300) / 72 : 1;
    return paper_page_size(type, context);
  }
  const Vec2 size(context.size->width, context.size->height);
  context.zoom = zoom_for_size(type, size);
  context.print_zoom = context.zoom * (context.raster ? 72 / dpi.value_or(72) : 1);
  return {size.x() / context.zoom, size.y() / context.zoom, 10};
}

void check_pixels(const FigureContext& context, const Vec2& page) {
  constexpr double most_side = 32'000;
  constexpr double most_pixels = 150e6;
  const Vec2 pixels = page * context.zoom;
  if (!context.raster || (pixels.maxCoeff() <= most_side && pixels.prod() <= most_pixels)) return;
  throw Error(fmt::format("a picture of {:.0f}x{:.0f} pixels is too large", pixels.x(), pixels.y()),
              "Give a lower `figure.dpi`, or write PDF or SVG.");
}

Drawing notice_line(const Notices& notices, const Display& display, double width) {
  if (notices.empty()) return {};
  return paragraph(
      fine_text(spelled(fmt::format("Note: {}.", fmt::join(words_for(notices), "; ")), display)),
      width, 2);
}

}  // namespace

FigurePage figure_page(FigureKind kind, const FigureRequest& request) {
  const FigureType& type = figure_type(kind);
  if (request.scene.vehicles.empty() && !type.is_plan()) {
    throw Error(fmt::format("the {} figure needs a vehicle", type.name),
                "Give a tape, or add a [[vehicle]] to the deck. A plan needs none.");
  }
  return page_around(type, request, type.draw);
}

FigurePage page_around(const FigureType& type, const FigureRequest& request,
                       const std::function<FigureBody>& body) {
  FigureContext context(request);
  const PageSize page_size = choose_page_size(type, context);
  check_pixels(context, {page_size.width, page_size.height.value_or(page_size.width)});
  Room room{page_size.width - 2 * page_size.margin};
  const Text title{.text = context.bare ? "" : context.scene.title,
                   .size = room.width < 300 ? 9 : title_size,
                   .color = text_ink,
                   .bold = true};
  Drawing content = paragraph(title, room.width, 3);
  context.notices = notices_of_numbers(context.scene, context.events);
  // Which notices apply is known only once the views are drawn, so room is kept for all.
  const Style style = context.treatment.style;
  Notices possible = context.notices;
  if (type.has_views) {
    possible.merge(notices_of(context.scene, context.scene.end(), style));
    if (!context.raster) possible.merge(notices_of_vectors(context.scene, style));
  }
  const Drawing notices = notice_line(possible, context.display, room.width);
  const std::optional<ColorKey>& color_key = context.settings.color_key;
  const Drawing key = color_key ? color_key_part(*color_key, room.width) : Drawing();
  if (page_size.height) {
    room.height = *page_size.height - 2 * page_size.margin - notices.size.y() - key.size.y() -
                  content.size.y() - (content.marks.empty() ? 0 : title_gap) -
                  (notices.marks.empty() ? 0 : 2);
  }
  stack(content, body(context, room), title_gap);
  stack(content, key, 0);
  stack(content, notice_line(context.notices, context.display, room.width), 2);

  const Vec2 page(page_size.width,
                  page_size.height.value_or(content.size.y() + 2 * page_size.margin));
  check_pixels(context, page);
  Drawing drawing{.size = page * context.zoom, .background = white};
  if (context.raster || context.size) drawing.size = drawing.size.array().round();
  place(drawing, content, Vec2::Constant(page_size.margin * context.zoom), context.zoom);
  const bool printed =
      !context.size || context.settings.scale || (context.raster && context.settings.dpi);
  return {std::move(drawing), printed ? 72 * context.zoom / context.print_zoom : 0, context.notes};
}

}  // namespace crashreel
