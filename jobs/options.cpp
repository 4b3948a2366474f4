#include "crashreel/jobs/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/jobs/loaded_scene.hpp"

namespace crashreel {

std::vector<Option> input_options() {
  return {
      {"units", "LENGTH,ANGLE", "The units of a tape that does not state them, such as ft,deg.",
       "vehicle.units"},
      {"axes", "iso|sae", "The axes of such a tape. Three letters, such as rdf, name any others.",
       "vehicle.axes"},
      {"body-axes", "AXES", "The body's axes, where they differ from those: rdf for a camera's.",
       "vehicle.body_axes"},
      {"sheet", "NAME", "The sheet of a workbook. The default is the first that holds a table.",
       "vehicle.sheet"},
      {"reference", "POINT",
       "The point that a tape records: cg (the default), center, front-axle, rear-axle, "
       "front-bumper, or X,Y,Z from the centre of gravity.",
       "vehicle.reference"},
      {"ids", "ID,...", "The vehicles to keep from a tape that holds many.", "vehicle.ids"},
      {"rate", "N", "Rows a second, for a tape that has no times.", "vehicle.rate"},
      {"order", "PNEZD", "The columns of a terrain's point file that has no header.",
       "terrain.order"},
      {"compare", "",
       "The tapes are alternative runs: they do not meet, and all but the first are ghosts.",
       "compare"},
      {"set", "KEY=VALUE", "Any deck key, such as camera.side.focal=85 or vehicle.color=teal."},
  };
}

std::vector<Option> camera_options() {
  return {
      {"camera", "NAME,...",
       "A camera of the deck, or pan, chase, side, front, overhead, driver, mirror-left, "
       "mirror-right or mirror-center. Several split the "
       "screen. The default is the deck's first, or else pan.",
       "output.camera"},
      {"at", "X,Y,Z", "Where the camera stands, in the deck's units, or else in metres.",
       "output.at"},
      {"look-at", "TARGET", "A vehicle's name, or a point X,Y,Z.", "output.look_at"},
      {"focal", "MM", "The focal length on a frame 36 mm wide, or auto.", "output.focal"},
      {"size", "WxH", "The picture's size in pixels. A movie or a still is 1920x1080 by default.",
       "output.size"},
  };
}

std::vector<Option> picture_options() {
  return {
      {"style", "shaded|hidden-line|wireframe", "How the scene is drawn.", "output.style"},
      {"quality", "draft|standard|best", "Trades time for finer pictures.", "output.quality"},
      {"from", "T", "Where to start: seconds, or an event such as collision-1.", "output.from"},
      {"to", "T", "Where to end. The default is the whole tape.", "output.to"},
      {"zero", "T", "The time or event from which clocks count.", "output.zero"},
      {"bare", "", "No clock, caption or scale bar.", "output.bare"},
      {"display-units", "si|us|uk", "Show metres and km/h, feet and mph, or metres and mph.",
       "output.display_units"},
      {"display-axes", "iso|sae", "The signs of the values shown.", "output.display_axes"},
      {"filter", "cfcN",
       "Filter the accelerations, rates and forces shown to SAE J211, as in cfc60.",
       "output.filter"},
  };
}

std::vector<Option> frame_options() {
  return {
      {"countdown", "T", "Show the time and distance left until T, such as collision.",
       "output.countdown"},
      {"time", "T", "The instant of a still: seconds, or an event. The default is the start.",
       "output.time"},
      {"fps", "N", "Frames a second. The default is 30.", "output.fps"},
      {"speed", "S", "The playback rate: 0.25 is a quarter of real time.", "output.speed"},
      {"slow", "T[,T]", "Slow motion for a second around one time or event, or between two.",
       "output.slow"},
      {"slow-speed", "S", "The playback rate of that part. The default is 0.2.",
       "output.slow_speed"},
      {"gaps", "skip|keep", "What a movie does with a long time in which nothing was recorded.",
       "output.gaps"},
      {"panels", "NAME,...", "Live panels beside the view: any channels, and map.",
       "output.panels"},
  };
}

std::vector<Option> figure_options() {
  return {
      {"times", "T,...", "The instants: times or events, such as 0,collision,collision+0.5.",
       "figure.times"},
      {"every", "SECONDS", "Instants at this interval.", "figure.every"},
      {"count", "N", "This many instants, evenly spaced.", "figure.count"},
      {"paper", fmt::format("{}", fmt::join(paper_names, "|")),
       "A journal's column (88 mm) or page (180 mm), as tall as needed, or a sheet.",
       "figure.paper"},
      {"orientation", "portrait|landscape", "Of a sheet.", "figure.orientation"},
      {"dpi", "N", "The resolution of a PNG. The default is 300.", "figure.dpi"},
      {"scale", "1:N", "A plan's scale on paper, such as 1:200.", "figure.scale"},
      {"swept", "", "A plan shows the ground that each body passes over, and its greatest width.",
       "figure.swept"},
      {"rotate", "auto|DEGREES",
       "Turns a plan anticlockwise, or so that the run lies along the page.", "figure.rotate"},
      {"stretch", "N", "Enlarges a plan N times up the page, and says so.", "figure.stretch"},
      {"plots", "NAME,...",
       "The channels to plot against time. Y:X plots one against another, as in ay:steer.",
       "figure.plots"},
  };
}

std::vector<Option> inspect_options() {
  return {{.name = "probe",
           .value = "X,Y,Z",
           .help = "Gives the illuminance on a level surface there. May be repeated.",
           .key = "output.probes",
           .repeats = true}};
}

std::vector<Option> joined(const std::vector<std::vector<Option>>& groups) {
  std::vector<Option> options;
  for (const auto& group : groups) options.insert(options.end(), group.begin(), group.end());
  return options;
}

std::string with_flags(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const Option& option :
       joined({camera_options(), picture_options(), frame_options(), figure_options()})) {
    if (option.key.empty()) continue;
    boost::replace_all(message, "`" + option.key + "`", "--" + option.name);
  }
  return message;
}

Setting flag_setting(const std::string& flag, const DeckValue& value) {
  static const std::vector<Option> options =
      joined({input_options(), camera_options(), picture_options(), frame_options(),
              figure_options(), inspect_options()});
  const auto option = std::ranges::find(options, flag, &Option::name);
  if (option == options.end() || option->key.empty()) {
    std::vector<std::string> names;
    for (const Option& known : options) names.push_back(known.name);
    throw Error(fmt::format("there is no option {}", excerpt(flag)), spelling_cure(flag, names));
  }
  std::string text = flag_text(value);
  if (option->value == "WxH") std::ranges::replace(text, ',', 'x');
  return {option->key, text, "--" + flag};
}

Setting key_setting(const std::string& key, const DeckValue& value) {
  return {key, flag_text(value)};
}

Setting variation_of(const std::string& key, const DeckValue& values) {
  const std::string text = flag_text(values);
  const bool bracketed =
      std::holds_alternative<DeckValue::List>(values.value) && text.starts_with('[');
  return {key, bracketed ? text.substr(1, text.size() - 2) : text, "--vary"};
}

}  // namespace crashreel
