#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/jobs/sweeps/results.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// A run's results, keyed by the names in `measure_columns`. Each is text, or a number in metres,
/// seconds or degrees.
using Measures = std::map<std::string, nlohmann::json>;

/// The column that is "yes" where the tape does not settle `impact_speed` or `impact_angle`.
inline std::string uncertainty_column(const std::string& measure) { return measure + "_uncertain"; }

/// Measures the scene's first vehicle. Events that did not happen are left out, and a tape of one
/// row gives nothing.
Measures measure(const Scene& scene);

/// Stores each under its own text, in the display's units, and that unit under `unit_key`.
void add_user_measures(const Deck& deck, const std::vector<std::string>& texts, Measures& measures);
std::string unit_key(const std::string& text);

std::vector<ResultColumn> measure_columns();
/// Those that a table has only if some run does, such as occupant risk.
std::vector<ResultColumn> occasional_columns();

}  // namespace crashreel
