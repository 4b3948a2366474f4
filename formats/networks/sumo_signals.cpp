// SUMO gives a signal's state as a word, with a letter for each link through its junction.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "crashreel/formats/files/gzip.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/networks/sumo.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/sumo_rows.hpp"

namespace crashreel {
namespace {

constexpr double post_clearance = 0.6;

struct TimedWord {
  double time = 0;
  std::string letters{};
  Source source{};
};

/// With no words, the states are unknown.
struct SumoTiming {
  std::vector<TimedWord> words{};
  std::optional<double> cycle{};
  bool logged = false;
};

using SumoTimings = std::map<std::string, SumoTiming, std::less<>>;

// A programme that answers to traffic, or jumps between phases, does not tell what showed when.
SumoTiming read_programme(XmlFile& xml, pugi::xml_node logic) {
  const std::string_view offset = logic.attribute("offset").as_string("0");
  if (logic.attribute("type").as_string("static") != std::string_view("static")) return {};
  if (offset == "begin") return {};
  SumoTiming timing;
  const double start = sumo_time(offset, xml.source_of(logic));
  double elapsed = 0;
  for (const pugi::xml_node phase : logic.children("phase")) {
    if (phase.attribute("next")) return {};
    const double duration = sumo_number(xml, phase, "duration", 0, 1e10);
    if (duration < 1e-3) continue;
    timing.words.push_back(
        {start + elapsed, phase.attribute("state").value(), xml.source_of(phase)});
    elapsed += duration;
  }
  if (timing.words.empty()) {
    throw Error(xml.source_of(logic), "the signal's programme has no phases",
                "Give it at least one.");
  }
  // A phase of weeks is how a programme is made to hold.
  if (elapsed <= 1e6) timing.cycle = std::max(elapsed, 1.0);
  return timing;
}

// Of several programmes for one signal, SUMO runs the last that it loaded.
void read_programmes(XmlFile& xml, SumoTimings& timings) {
  for (const pugi::xml_node logic : xml.root().children("tlLogic")) {
    timings[logic.attribute("id").value()] = read_programme(xml, logic);
  }
}

void read_logged_states(XmlFile& xml, const std::string& network, SumoTimings& timings) {
  for (const pugi::xml_node node : xml.root().children("tlsState")) {
    const Source source = xml.source_of(node);
    const std::string_view id = node.attribute("id").value();
    const auto found = timings.find(id);
    if (found == timings.end()) {
      throw Error(source, fmt::format("{} has no signal with the id {}", network, excerpt(id)),
                  "Give the states that were logged on this network.");
    }
    SumoTiming& timing = found->second;
    if (!timing.logged) timing = {.logged = true};
    const double time = sumo_time(node.attribute("time").value(), source);
    const std::string_view letters = node.attribute("state").value();
    if (!timing.words.empty() && time < timing.words.back().time) {
      throw Error(source, "the time goes back", "Give each run's states a file of their own.");
    }
    if (!timing.words.empty() && time == timing.words.back().time) timing.words.pop_back();
    if (timing.words.empty() || timing.words.back().letters != letters) {
      timing.words.push_back({time, std::string(letters), source});
    }
  }
}

void read_signal_file(const NetworkOptions& options, const std::string& network,
                      SumoTimings& timings) {
  const std::string name = options.signals.string();
  const InputFile input(options.signals, options.signals_named_at);
  const Unpacked text = gunzip(input.bytes(), name);
  const std::string_view root = xml_root_name(text.bytes);
  if (root != "tlsStates" && root != "additional" && root != "tlLogics") {
    throw Error(options.signals_named_at, fmt::format("{} holds no signal states", name),
                "Give the file that SUMO's SaveTLSStates or SaveTLSSwitchStates writes, or an "
                "additional file of tlLogic programmes.");
  }
  XmlFile xml(text.bytes, {name, 1}, root);
  if (!xml.root().child("tlsState") && !xml.root().child("tlLogic")) {
    throw Error(xml.source_of(xml.root()), "there are no signal states or programmes in this file",
                "Give the file that its timedEvent names as dest.");
  }
  read_programmes(xml, timings);
  read_logged_states(xml, network, timings);
}

Aspect aspect_in(const TimedWord& word, const SumoLink& link) {
  if (link.index >= word.letters.size()) {
    throw Error(word.source,
                fmt::format("the state has {} letters, but the signal has a link {}",
                            word.letters.size(), link.index),
                "Give a letter for each of its links, which count from 0.");
  }
  using enum Aspect;
  // s lets a driver turn on red after a stop.
  constexpr std::string_view letters = "rRsyYgGuoO";
  constexpr std::array aspects{red,   red,   red,       amber,          amber,
                               green, green, red_amber, flashing_amber, dark};
  const std::size_t found = letters.find(word.letters[link.index]);
  if (found != letters.npos) return aspects.at(found);
  throw Error(word.source, fmt::format("{} is not a signal's state", excerpt(word.letters)),
              "Use the letters r, y, g, G, s, u, o and O.");
}

SignalArrow arrow_of(const SumoLink& link, Traffic traffic) {
  if (link.direction == 's') return SignalArrow::ahead;
  const bool back = link.direction == 't' || link.direction == 'T';
  const bool left =
      back ? traffic == Traffic::right : link.direction == 'l' || link.direction == 'L';
  return left ? SignalArrow::left : SignalArrow::right;
}

/// What one lane is shown, through the words of its signal.
struct LaneAspects {
  std::string_view signal{};
  std::vector<SignalState> states{};
  SignalArrow only_way = SignalArrow::none;  ///< If all of its links turn one way.
};

// The round lamps are for going ahead, and an arrow is for the first turn that ever differs.
LaneAspects aspects_of_lane(std::vector<SumoLink> links, const SumoTiming& timing,
                            Traffic traffic) {
  const auto turns_back = [](const SumoLink& link) {
    return link.direction == 't' || link.direction == 'T';
  };
  if (!std::ranges::all_of(links, turns_back)) std::erase_if(links, turns_back);
  std::ranges::stable_partition(links, [](const SumoLink& link) { return link.direction == 's'; });
  const auto differs = std::ranges::find_if(links, [&](const SumoLink& link) {
    return std::ranges::any_of(timing.words, [&](const TimedWord& word) {
      return aspect_in(word, link) != aspect_in(word, links[0]);
    });
  });
  LaneAspects lane{.signal = links[0].signal};
  const SignalArrow first = arrow_of(links[0], traffic);
  const auto same_way = [&](const SumoLink& link) { return arrow_of(link, traffic) == first; };
  if (first != SignalArrow::ahead && differs == links.end() &&
      std::ranges::all_of(links, same_way)) {
    lane.only_way = first;
  }
  for (const TimedWord& word : timing.words) {
    SignalState& state = lane.states.emplace_back(SignalState{aspect_in(word, links[0])});
    if (differs == links.end() || aspect_in(word, *differs) == state.aspect) continue;
    state.arrow = arrow_of(*differs, traffic);
    state.arrow_aspect = aspect_in(word, *differs);
  }
  return lane;
}

/// Neighbouring lanes that share a head.
struct HeadGroup {
  LaneAspects aspects{};
  const SumoLane* outer = nullptr;
  const SumoLane* inner = nullptr;
};

std::vector<HeadGroup> head_groups(const SumoEdge& edge, const SumoTimings& timings,
                                   const SumoDocument& document, RoadNetwork& network) {
  std::vector<HeadGroup> groups;
  for (const SumoLane& lane : edge.lanes) {
    std::vector<SumoLink> links = lane.links;
    std::erase_if(links, [](const SumoLink& link) { return link.signal.empty(); });
    if (links.empty()) continue;
    const auto timing = timings.find(links[0].signal);
    if (lane.use == LaneUse::foot) {
      network.not_drawn["pedestrian signal"] += links.size();
    } else if (timing == timings.end()) {
      ++network.not_drawn["railway signal"];
    } else if (edge.function == SumoEdge::Function::normal && lane.shape.size() > 1) {
      LaneAspects aspects = aspects_of_lane(std::move(links), timing->second, document.traffic);
      HeadGroup* last = groups.empty() ? nullptr : &groups.back();
      if (last != nullptr && last->inner + 1 == &lane && last->aspects.signal == aspects.signal &&
          last->aspects.states == aspects.states) {
        last->inner = &lane;
        if (last->aspects.only_way != aspects.only_way) last->aspects.only_way = SignalArrow::none;
      } else {
        groups.push_back({std::move(aspects), &lane, &lane});
      }
    }
  }
  return groups;
}

// A vehicle that brakes late halts with its bumper right at the end of its lane.
LinePlace stop_place(const SumoLane& lane) {
  const CenterLine line = up_to_stop_line(lane);
  return place_along(line, length_in_plan(line) + 0.2);
}

/// A post stands beside the stop line, as near as it can without being in any lane or sidewalk. It
/// is on a post of its own if that is right beside its lanes, and else on a mast arm over them.
void place_head(const HeadGroup& group, double ahead, const PavedPlaces& roads, double inward,
                SignalSpec& signal, Vec3& foot) {
  const LinePlace outer = stop_place(*group.outer);
  const Vec3 from = outer.moved(0, -inward * group.outer->width / 2);
  const Vec3 to = stop_place(*group.inner).moved(0, inward * group.inner->width / 2);
  const Vec2 across = inward * outer.direction.unitOrthogonal();
  const LinePlace middle{(from + to) / 2, outer.direction};
  const double half = std::abs(across.dot(in_plan(to - from))) / 2;
  signal.heading = std::atan2(-outer.direction.y(), -outer.direction.x());
  signal.stop_line = {{in_plan(from), from.z()}, {in_plan(to), to.z()}};
  for (int step = 0; step < 40; ++step) {
    const double reach = half + post_clearance + 0.1 + 0.5 * step;
    for (const double side : {-inward, inward}) {
      for (const double along : {ahead, ahead - 1.5}) {
        foot = middle.moved(along, side * reach);
        if (!roads.is_clear(foot, post_clearance)) continue;
        signal.arm = step > 6 ? reach : 0;
        return;
      }
    }
  }
  foot = middle.moved(ahead, 0);
  signal.post = false;
  signal.height = 5.6;
}

/// A driver who waits at the line cannot see the head beside it, so it is repeated across the
/// junction, by the lane straight ahead.
std::optional<Vec3> far_side_post(const HeadGroup& group, const PavedPlaces& roads, double inward) {
  const auto ahead = std::ranges::find(group.outer->links, 's', &SumoLink::direction);
  if (ahead == group.outer->links.end() || ahead->to->shape.size() < 2) return {};
  const LinePlace stop = stop_place(*group.outer);
  const LinePlace exit = place_along(ahead->to->shape, 2.5);
  for (int step = 0; step < 9; ++step) {
    const Vec3 foot = exit.moved(0, -inward * (ahead->to->width / 2 + 1 + 0.5 * step));
    const Vec2 way = in_plan(foot - stop.point);
    const bool in_view = way.norm() > 8 && way.norm() < 45 &&
                         way.normalized().dot(stop.direction) > std::cos(radians(25));
    if (in_view && roads.is_clear(foot, post_clearance)) return foot;
  }
  return {};
}

}  // namespace

void add_sumo_signals(XmlFile& xml, const SumoDocument& document, const NetworkOptions& options,
                      NetworkFile& file) {
  SumoTimings timings;
  read_programmes(xml, timings);
  if (!options.signals.empty()) {
    read_signal_file(options, document.file, timings);
    file.files.push_back(options.signals);
  }
  const PavedPlaces roads(file.network, Paving::sidewalk);
  const double inward = document.traffic == Traffic::right ? 1 : -1;
  for (const SumoEdge& edge : document.edges) {
    const std::vector<HeadGroup> groups = head_groups(edge, timings, document, file.network);
    double ahead = 0.8;
    for (const HeadGroup& group : groups) {
      const SumoTiming& timing = timings.find(group.aspects.signal)->second;
      SignalSpec signal{.name = std::string(group.outer->id),
                        .in_overlay = false,
                        .cycle = timing.cycle,
                        .source = {document.file, edge.line}};
      const SignalArrow way = groups.size() > 1 ? group.aspects.only_way : SignalArrow::none;
      for (std::size_t i = 0; i < timing.words.size(); ++i) {
        SignalState state = group.aspects.states[i];
        if (way != SignalArrow::none) state = {Aspect::dark, way, state.aspect};
        signal.states.push_back({timing.words[i].time, state});
      }
      Vec3 foot = Vec3::Zero();
      place_head(group, ahead, roads, inward, signal, foot);
      ahead += 0.5;
      signal.at = {in_plan(foot), foot.z()};
      if (!document.has_heights) {
        for (SitePoint* point : {&signal.at, &signal.stop_line[0], &signal.stop_line[1]})
          point->z.reset();
      }
      file.layout.signals.push_back(signal);
      if (const std::optional<Vec3> far = far_side_post(group, roads, inward)) {
        file.layout.signals.push_back(
            {.name = signal.name + " far side",
             .in_overlay = false,
             .at = {in_plan(*far), document.has_heights ? std::optional(far->z()) : std::nullopt},
             .heading = signal.heading,
             .states = signal.states,
             .cycle = signal.cycle,
             .source = signal.source});
      }
    }
  }
  std::size_t logged = 0;
  std::size_t unknown = 0;
  for (const auto& [id, timing] : timings) {
    logged += timing.logged ? 1 : 0;
    unknown += timing.words.empty() ? 1 : 0;
  }
  file.counts.insert(file.counts.end(),
                     {{"signal head", file.layout.signals.size()},
                      {"logged signal programme", logged},
                      {"fixed-time signal programme", timings.size() - logged - unknown}});
  if (unknown == 0) return;
  file.notes.push_back(located(
      {document.file},
      fmt::format("{} of its signal programmes vary with the run, so their states are unknown; "
                  "give the logged states as [[network]] signals",
                  unknown)));
}

}  // namespace crashreel
