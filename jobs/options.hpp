#pragma once

// The options that set deck keys. The command makes its flags from them, and Python its keywords.

#include <string>
#include <vector>

namespace crashreel {

struct Option {
  std::string name{};   ///< Without its dashes.
  std::string value{};  ///< As help shows it: "T", or choices as "iso|sae". Empty for a switch.
  std::string help{};
  std::string key{};     ///< The deck key that it sets, if any. A switch sets "true".
  char letter = 0;       ///< Its short form.
  bool repeats = false;  ///< Each use adds to the earlier ones, and does not replace them.
};

/// --units, --axes, --reference, --order, --set and others that say how to read the inputs.
std::vector<Option> input_options();
/// --camera, --at, --look-at, --focal, --size.
std::vector<Option> camera_options();
/// --style, --quality, --from, --to, --bare, --zero, --display-units, --display-axes.
std::vector<Option> picture_options();
/// --time, --fps, --speed, --slow.
std::vector<Option> frame_options();
/// Those that set the keys of `[figure]`.
std::vector<Option> figure_options();
/// --probe.
std::vector<Option> inspect_options();

std::vector<Option> joined(const std::vector<std::vector<Option>>& groups);

}  // namespace crashreel
