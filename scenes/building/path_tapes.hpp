#pragma once

#include <cstddef>
#include <set>

#include "crashreel/scenes/spec.hpp"

namespace crashreel {

/// Gives each vehicle that has a `path`, or is a `copy`, a tape with positions. The site must be
/// prepared. Throws `Error`.
void add_path_tapes(SceneSpec& spec, Notes& notes);

/// The scene in which events are found that time a copy or a path. It also lacks the vehicles of
/// the specs that are `left_out`, and whatever those tow.
Scene scene_without_copies(const SceneSpec& spec, const std::set<std::size_t>& left_out = {});

/// What a copy is called if it is given no name.
std::string copy_name(const std::string& original);

}  // namespace crashreel
