#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "crashreel/formats/backdrops/footage.hpp"
#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/pictures/dxf_plan.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/jobs/figure_file.hpp"
#include "crashreel/jobs/plots_csv.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/jobs/render.hpp"
#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/page.hpp"
#include "crashreel/renderer/figures/shown_channels.hpp"

namespace crashreel {
namespace {

std::shared_ptr<const Image> photograph_of(const Backdrop& backdrop, Size size, double time) {
  return Footage(backdrop, size).at(time);
}

/// A drawing for CAD has no key, so the words stand on the marks.
void label_tyre_marks(PlanContent& plan, const Display& display) {
  const auto mark = std::ranges::find(plan.items, PlanLayer::tyre_mark, &PlanItem::layer);
  if (mark == plan.items.end()) return;
  plan.labels.push_back(
      {.lines = {spelled(tyre_marks_words, display)}, .subject = mark->paths.front()});
}

/// Whether a setting, named by its whole key, can change this figure.
bool affects_figure(const std::string& key, const FigureType& type, const std::string& extension,
                    bool sized) {
  const auto among = [&](std::initializer_list<const char*> keys) {
    return std::ranges::find(keys, key) != keys.end();
  };
  if (among({"output.time", "output.countdown", "output.fps", "output.speed", "output.slow",
             "output.slow_speed", "output.panels"})) {
    return false;
  }
  if (key.starts_with("camera.") || among({"output.camera", "output.at", "output.look_at",
                                           "output.focal", "output.style", "output.quality"})) {
    return type.has_views;
  }
  if (among({"figure.rotate", "figure.stretch"})) return type.has_plan && extension != ".dxf";
  if (among({"figure.row", "figure.notes"})) return type.fills_sheet;
  if (among({"figure.swept", "figure.scale", "figure.contour_interval"})) return type.has_plan;
  // North also turns the sun.
  if (key == "figure.north") return type.has_plan || type.has_views;
  if (among({"figure.times", "figure.every", "figure.count"})) return !type.has_plots;
  if (among({"figure.paper", "figure.orientation"})) return !sized && extension != ".dxf";
  if (among({"output.size", "output.bare"})) return extension != ".dxf";
  if (key == "figure.plots" || key == "output.filter") return type.has_plots;
  return key != "figure.dpi" || extension == ".png";
}

/// CAD gets the whole site, with text that suits the run, or the scale if one is given.
std::string plan_for_cad(const FigureRequest& request, const std::string& record) {
  const FigureContext context(request);
  Box2 window = plan_extent(context);
  const double text_height =
      context.settings.scale ? *context.settings.scale * 0.002 : window.sizes().maxCoeff() / 150;
  if (const Box3& survey = context.scene.site->ground.bounds(); !survey.isEmpty()) {
    window = {in_plan(survey.min()), in_plan(survey.max())};
  }
  PlanContent plan;
  add_run_to_plan(plan, context, 8 * text_height);
  add_site_to_plan(plan, context);
  add_contours_to_plan(plan, context, window);
  label_tyre_marks(plan, context.display);
  draw_annotations_for_cad(plan, text_height);
  std::vector<std::string> notices =
      words_for(notices_of(context.scene, context.scene.end(), Style::hidden_line));
  for (std::string& words : notices) words = spelled(words, context.display);
  const Vec2 under(window.center().x(), window.min().y() - 4 * text_height);
  plan.labels.push_back({.lines = std::move(notices), .subject = {{under}}});
  return encode_dxf(plan, context.site_unit.value_or(length_unit(context.display).size),
                    text_height, record);
}

std::string encode_page(const FigurePage& page, const std::string& extension,
                        const std::string& record) {
  const Drawing& drawing = page.drawing;
  if (extension == ".pdf") return encode_pdf(drawing, record);
  if (extension == ".svg") {
    return encode_svg(drawing, record, page.dpi == 0 ? PageUnit::pixel : PageUnit::point);
  }
  Image image({static_cast<int>(drawing.size.x()), static_cast<int>(drawing.size.y())});
  paint(drawing, image.canvas());
  return encode_png(image, record, page.dpi);
}

}  // namespace

void check_page_extension(const FigureType& type, const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  if (extension == ".pdf" || extension == ".svg" || extension == ".png") return;
  throw Error({output.string()},
              fmt::format("the {} figure cannot be written as this kind of file", type.name),
              "End the name with .pdf, .svg or .png; a plan may also be .dxf, and plots .csv.");
}

FigureRequest figure_request(const Deck& deck, const Studio& studio,
                             const std::filesystem::path& output) {
  const OutputSettings& settings = deck.output;
  const bool camera_changed = std::ranges::any_of(
      deck.settings, [](const Setting& setting) { return table_of(setting) == "camera"; });
  return {.scene = deck.scene,
          .studio = studio,
          .cameras = deck.cameras,
          .cameras_chosen = deck.cameras_chosen || camera_changed,
          .settings = deck.figure,
          .display = settings.display,
          .treatment = {settings.style.value_or(Style::shaded), settings.quality},
          .size = settings.size,
          .from = settings.from,
          .to = settings.to,
          .bare = settings.bare,
          .raster = extension_of(output) == ".png",
          .site_unit = deck.length_unit,
          .photograph = photograph_of};
}

void write_page(const FigurePage& page, const std::filesystem::path& output,
                const std::string& record) {
  write_file(output, encode_page(page, extension_of(output), record));
}

Notes write_figure(const Deck& deck, const Studio& studio, FigureKind kind,
                   const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  const FigureType& type = figure_type(kind);
  const bool for_cad = extension == ".dxf" && type.is_plan();
  const bool as_numbers = extension == ".csv" && kind == FigureKind::plots;
  if (!for_cad && !as_numbers) check_page_extension(type, output);
  if (kind != FigureKind::plots) check_placed(deck.scene);
  refuse_to_replace(output, deck.files);
  const OutputSettings& settings = deck.output;
  Notes notes;
  Deck recorded{
      .settings = deck.settings, .files = deck.files, .memory_inputs = deck.memory_inputs};
  std::erase_if(recorded.settings, [&](const Setting& setting) {
    if (affects_figure(full_key(setting), type, extension, settings.size.has_value())) return false;
    notes.push_back(fmt::format("{} has no effect on this figure, and is left out of its record",
                                setting.flag == "--set" ? full_key(setting) : setting.flag));
    return true;
  });
  const FigureRequest request = figure_request(deck, studio, output);
  if (as_numbers) {
    write_file(output, plots_csv(FigureContext(request), notes));
    return notes;
  }
  if (for_cad) {
    write_file(output, plan_for_cad(request, provenance(recorded)));
    return notes;
  }
  // A long tape takes as long to hash as to plot.
  auto record = std::async(std::launch::async, [&] { return provenance(recorded); });
  const FigurePage page = figure_page(kind, request);
  write_page(page, output, record.get());
  notes.insert(notes.end(), page.notes.begin(), page.notes.end());
  return notes;
}

}  // namespace crashreel
