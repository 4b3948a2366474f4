#include "crashreel/cli/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

namespace po = boost::program_options;

std::vector<po::option> split_options(const Command& command,
                                      const std::vector<std::string>& line) {
  po::options_description known;
  std::vector<std::string> flags;
  for (const Option& option : command.options) {
    const std::string names =
        option.letter != 0 ? fmt::format("{},{}", option.name, option.letter) : option.name;
    known.add_options()(names.c_str(), new po::untyped_value(option.value.empty()));
    flags.push_back("--" + option.name);
  }
  const std::string see_help = fmt::format("See crashreel {} --help.", command.name);
  try {
    // Abbreviated flags are not accepted, so that a new flag never breaks a script.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    return po::command_line_parser(line).options(known).style(style).run().options;
  } catch (const po::unknown_option& unknown) {
    const std::string typed = unknown.get_option_name();
    const std::string flag = typed.substr(0, typed.find('='));
    const auto likely = likely_name(flag, flags);
    throw Error(fmt::format("{} has no option {}", command.name, flag),
                likely ? fmt::format("Did you mean {}?", *likely) : see_help);
  } catch (const po::error& error) {
    throw Error(error.what(), see_help);
  }
}

}  // namespace

Setting parse_setting(const std::string& text, const std::string& flag) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw Error({flag}, fmt::format("{} has no value", excerpt(text)),
                "Write KEY=VALUE, such as camera.side.focal=85.");
  }
  const std::string_view whole = text;
  return {std::string(trimmed(whole.substr(0, equals))),
          std::string(trimmed(whole.substr(equals + 1))), flag};
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& line) {
  Arguments arguments;
  for (const po::option& given : split_options(command, line)) {
    const std::string value = given.value.empty() ? "true" : given.value.front();
    if (given.position_key >= 0) {
      arguments.words.push_back(value);
      continue;
    }
    const Option& option = *std::ranges::find(command.options, given.string_key, &Option::name);
    if (option.name == "output" && !option.repeats && arguments.has("output")) {
      throw Error("-o is given twice", "Write one output at a time, or use crashreel sweep.");
    }
    arguments.options[option.name].push_back(value);
    if (option.name == "set") arguments.settings.push_back(parse_setting(value, "--set"));
    if (option.key.empty()) continue;
    const auto earlier = std::ranges::find(arguments.settings, "--" + option.name, &Setting::flag);
    if (option.repeats && earlier != arguments.settings.end()) {
      earlier->value += ";" + value;
    } else {
      arguments.settings.push_back({option.key, value, "--" + option.name});
    }
  }
  return arguments;
}

}  // namespace crashreel
