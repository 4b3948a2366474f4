#include "crashreel/jobs/plots_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "crashreel/formats/tables/csv_line.hpp"
#include "crashreel/renderer/figures/curves.hpp"

namespace crashreel {
namespace {

/// Each once, in the order in which they are named.
std::vector<ShownChannel> plotted_channels(const FigureContext& context) {
  std::vector<ShownChannel> channels;
  const auto add = [&](const ShownChannel& channel) {
    if (std::ranges::count(channels, channel.name, &ShownChannel::name) == 0)
      channels.push_back(channel);
  };
  std::vector<std::string> omitted;
  for (const std::string& entry : plots_chosen(context, omitted)) {
    for (const ChannelPair& pair :
         channels_asked_for(context.scene, entry, context.display, "figure.plots")) {
      add(pair.y);
      if (pair.x) add(*pair.x);
    }
  }
  return channels;
}

void add_csv_rows(std::string& text, const std::vector<const ShownSeries*>& columns, double zero,
                  const std::string& line_end) {
  constexpr double never = std::numeric_limits<double>::infinity();
  std::vector<std::size_t> rows(columns.size());
  const auto next_time = [&](std::size_t k) {
    return rows[k] < columns[k]->time.size() ? columns[k]->time[rows[k]] : never;
  };
  while (true) {
    double time = never;
    for (std::size_t k = 0; k < columns.size(); ++k) time = std::min(time, next_time(k));
    if (time == never) return;
    fmt::format_to(std::back_inserter(text), "{:.15g}",
                   std::round((time - zero) * 1e9) / 1e9 + 0.0);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      text += ',';
      if (next_time(k) > time + 1e-9) continue;
      fmt::format_to(std::back_inserter(text), "{:.12g}", columns[k]->values[rows[k]++] + 0.0);
    }
    text += line_end;
  }
}

}  // namespace

std::string plots_csv(const FigureContext& context, Notes& notes) {
  const Scene& scene = context.scene;
  std::vector<std::string> headings{"time [s]"};
  std::vector<std::vector<ShownSeries>> by_channel;
  std::vector<Chart> charts;
  for (const ShownChannel& channel : plotted_channels(context)) {
    headings.push_back(heading_text(channel.name, channel.unit));
    const auto& series =
        by_channel.emplace_back(series_of_vehicles(scene, channel, context.start, context.end));
    const Chart& chart = charts.emplace_back(
        chart_of(scene, {channel}, series, {}, {context.start, context.end, 0, 1}));
    if (!chart.y_qualifiers.empty()) notes.push_back(channel.name + ": " + chart.y_qualifiers);
  }
  std::ranges::copy(comparisons(scene, charts), std::back_inserter(notes));
  const bool several = scene.vehicles.size() > 1;
  if (several) headings.emplace_back("vehicle");
  std::string text = csv_line(headings);
  for (std::size_t i = 0; i < scene.vehicles.size(); ++i) {
    std::vector<const ShownSeries*> columns;
    for (const auto& series : by_channel) columns.push_back(&series[i]);
    add_csv_rows(text, columns, context.display.zero,
                 several ? "," + csv_line({scene.vehicles[i].name}) : "\n");
  }
  return text;
}

}  // namespace crashreel
