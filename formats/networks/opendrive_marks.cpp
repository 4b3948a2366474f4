#include "crashreel/formats/networks/opendrive_marks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/roads/pavement.hpp"

namespace crashreel::opendrive {
namespace {

// For marks whose file gives no sizes.
constexpr double usual_width = 0.12;
constexpr double bold_width = 0.25;
constexpr double usual_dash = 3;
constexpr double usual_gap = 6;
constexpr double dot_spacing = 1.2;

/// One line of a mark. With no gap it is a single dash.
struct MarkLine {
  double first = 0;  ///< The s at which its first dash starts.
  double dash = HUGE_VAL;
  double gap = 0;
  double offset = 0;  ///< To the left of the lane's edge.
  double width = usual_width;
  Color color{};
};

/// The lines of a mark that is given only by a type such as "solid broken". Their dashes count
/// from the road's start, so that they run on evenly through short lane sections.
std::vector<MarkLine> lines_of_type(std::string_view type, MarkLine line, int lane) {
  line.first = 0;
  if (type == "curb") {
    line.color = curb_color;
    return {line};
  }
  if (type == "botts dots") {
    line.dash = line.width;
    line.gap = dot_spacing - std::min(line.width, dot_spacing / 2);
    return {line};
  }
  const std::vector<std::string_view> words = words_of(type, " _");
  // A pair is named from the inside outward, and on the centre lane from left to right.
  double offset = words.size() == 2 ? (lane > 0 ? -line.width : line.width) : 0;
  std::vector<MarkLine> lines;
  for (const std::string_view word : words) {
    if (word != "solid" && word != "broken") return {};
    lines.push_back(line);
    lines.back().offset = std::exchange(offset, -offset);
    if (word == "broken") {
      lines.back().dash = usual_dash;
      lines.back().gap = usual_gap;
    }
  }
  return lines;
}

std::vector<MarkLine> lines_of(Document& file, const MarkRecord& mark, int lane) {
  const Node node = mark.node;
  const std::string_view type = trimmed(text_of(node, "type"));
  if (type == "none") return {};
  const MarkLine plain{
      .width = file.size(node, "width")
                   .value_or(text_of(node, "weight") == "bold" ? bold_width : usual_width),
      .color = mark_color(node)};
  std::vector<MarkLine> lines;
  for (const bool repeats : {true, false}) {
    for (const Node line : node.child(repeats ? "type" : "explicit").children("line")) {
      const double length = file.or_zero(line, "length");
      const double gap = repeats && length > 0 ? std::max(file.or_zero(line, "space"), 0.0) : 0;
      lines.push_back({mark.start + file.or_zero(line, "sOffset"),
                       repeats && gap == 0 ? HUGE_VAL : length, gap, file.or_zero(line, "tOffset"),
                       file.size(line, "width").value_or(plain.width),
                       mark_color(line, plain.color)});
    }
  }
  if (!lines.empty()) return lines;
  lines = lines_of_type(type, plain, lane);
  file.dashes_assumed |=
      std::ranges::any_of(lines, [](const MarkLine& one) { return one.gap > 0; });
  return lines;
}

RoadMark dash_between(const LaneEdge& edge, const MarkLine& line, const Profile& sway, double from,
                      double to) {
  const std::vector<Station>& stations = edge.stations;
  const auto next_after = [&](double s) {
    return std::ranges::upper_bound(stations.begin() + 1, stations.end() - 1, s, {}, &Station::s);
  };
  std::vector<double> along{from, to};
  for (auto station = next_after(from); station->s < to; ++station) along.push_back(station->s);
  for (double s = from + 1; !sway.empty() && s < to; ++s) along.push_back(s);
  std::ranges::sort(along);

  RoadMark mark{.width = line.width, .color = line.color};
  for (const double s : along) {
    const auto next = next_after(s);
    const double share = (s - next[-1].s) / (next->s - next[-1].s);
    const double offset = std::clamp(line.offset + value_at(sway, s), -100.0, 100.0);
    const auto beside = [&](const Station& station) -> Vec3 {
      return station.points[edge.point] + station.across * offset;
    };
    mark.points.emplace_back(beside(next[-1]) * (1 - share) + beside(*next) * share +
                             Vec3(0, 0, edge.lift));
  }
  return mark;
}

}  // namespace

Color mark_color(Node node, Color otherwise) {
  static const std::map<std::string_view, Color> by_name{
      {"white", RoadMark{}.color}, {"yellow", rgb(0xe6bd3a)}, {"orange", rgb(0xe8862a)},
      {"red", rgb(0xc23b30)},      {"blue", rgb(0x2f6fc0)},   {"green", rgb(0x2f9a58)},
      {"violet", rgb(0x8a55b8)},   {"black", rgb(0x1c1c1e)}};
  const auto found = by_name.find(text_of(node, "color"));
  return found != by_name.end() ? found->second : otherwise;
}

void add_marks(Document& file, const LaneRecord& lane, const LaneEdge& edge,
               std::vector<RoadMark>& marks) {
  if (lane.marks.empty()) return;
  const double first = edge.stations.front().s;
  const double last = edge.stations.back().s;
  const MarkRecord* const end = lane.marks.data() + lane.marks.size();
  for (const MarkRecord* mark = &nearest_record(lane.marks, first);
       mark != end && mark->start < last; ++mark) {
    const double from = std::max(mark->start, first);
    const double to = mark + 1 == end ? last : std::min(mark[1].start, last);
    const Profile sway = read_profile(file, mark->node, "sway", "ds", mark->start);
    for (const MarkLine& line : lines_of(file, *mark, lane.id)) {
      const auto add_dash = [&](double start) {
        const double begin = std::max(start, from);
        const double finish = std::min(start + line.dash, to);
        if (finish - begin < 0.01) return;
        marks.push_back(dash_between(edge, line, sway, begin, finish));
        file.count_points(static_cast<double>(marks.back().points.size()), mark->node);
      };
      if (line.gap == 0) {
        add_dash(line.first);
        continue;
      }
      const double period = line.dash + line.gap;
      const double start =
          line.first < from ? from - std::fmod(from - line.first, period) : line.first;
      const double count = std::max(std::ceil((to - start) / period), 0.0);
      file.count_points(4 * count, mark->node);
      for (int dash = 0; dash < count; ++dash) add_dash(start + dash * period);
    }
  }
}

}  // namespace crashreel::opendrive
