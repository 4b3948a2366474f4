#include "crashreel/renderer/panels/panel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"

namespace crashreel {

Color PanelFrame::color_of(std::size_t vehicle) const {
  if (on_paper) return vehicle_pen(*scene, vehicle).color;
  constexpr float darkest = 0.58F;
  Color color = scene->vehicles[vehicle].color;
  color = color * (0.95F / std::max({color.red, color.green, color.blue, 0.4F}));
  const float luma = luma_of(color);
  return luma >= darkest ? color : mix(color, white, (darkest - luma) / (1 - luma));
}

Text PanelFrame::small_text(std::string words, const Vec2& at, Align align) const {
  return {std::move(words), at, 0.78 * em, shade(0.66F), align};
}

Box2 PanelFrame::body() const { return {area.min() + Vec2(0, 1.75 * em), area.max()}; }

LiveMarks add_panel_heading(Drawing& fixed, const PanelFrame& frame, const Chart& chart,
                            std::shared_ptr<const std::vector<ShownSeries>> series) {
  const Box2 bounds = chart.bounds();
  const double peak = std::max(-bounds.min().y(), bounds.max().y());
  const int decimals = chart.y.name == "speed" ? 0 : chart.y.decimals_for(peak);
  const Text number{
      .size = frame.em, .color = frame.ink(), .align = Align::right, .bold = true, .tabular = true};
  double slot = 0;
  for (const double value : {bounds.min().y(), bounds.max().y()}) {
    Text widest = number;
    widest.text = chart.y.with_unit(value, decimals);
    slot = std::max(slot, width_of(widest) + 0.7 * frame.em);
  }
  // Values that would crowd out the title are left to be read from the axis.
  std::vector<std::size_t> vehicles;
  for (const Curve& curve : chart.curves) vehicles.push_back(curve.vehicle);
  if (vehicles.size() > 1 &&
      slot * static_cast<double>(vehicles.size()) > 0.6 * frame.area.sizes().x())
    vehicles.clear();

  const Vec2 baseline = frame.area.min() + Vec2(0, std::round(0.95 * frame.em));
  const double room = frame.area.sizes().x() - slot * static_cast<double>(vehicles.size());
  Text caveat = frame.small_text(chart.y_qualifiers, baseline, Align::left);
  const std::string unit =
      vehicles.empty() && !chart.y.unit.empty() ? " (" + chart.y.unit + ")" : "";
  Text title{chart.y.title + unit, baseline, 0.92 * frame.em, frame.shade(0.9F)};
  const double left = room - width_of(caveat) - 0.5 * frame.em;
  if (width_of(title) > left) title.text = chart.y.name + unit;
  title = shortened(title, std::max(left, 2 * frame.em));
  caveat.at.x() += width_of(title) + 0.5 * frame.em;
  fixed.marks.emplace_back(title);
  if (!caveat.text.empty()) fixed.marks.emplace_back(caveat);

  return [=, channel = chart.y, series = std::move(series)](double time, Drawing& drawing) {
    Text text = number;
    text.at = {frame.area.max().x() - slot * static_cast<double>(vehicles.size()), baseline.y()};
    for (const std::size_t i : vehicles) {
      const auto value = shown_value(frame.scene->vehicles[i].motion, channel, (*series)[i], time);
      text.text = value ? channel.with_unit(*value, decimals) : "–";
      text.at.x() += slot;
      if (frame.scene->vehicles.size() > 1) text.color = frame.color_of(i);
      drawing.marks.emplace_back(text);
    }
  };
}

}  // namespace crashreel
