#pragma once

// Notices say what a picture or figure shows that was not recorded, such as "ground inferred".

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// Each is its row in the one table, which is in notices.cpp, and its words. An uncertain impact,
/// the date and the sun, an embedded view and the credits of road networks follow the last row.
using Notices = std::map<std::size_t, std::string>;

/// The notices for everything that the scene holds by `time`, in view or not.
Notices notices_of(const Scene& scene, double time, Style style = Style::shaded);

/// The notices for what is within the view's frame at `time`.
Notices notices_in_view(const Scene& scene, double time, const View& view, Style style);

/// The notices for a figure that reports the scene's numbers and these events.
Notices notices_of_numbers(const Scene& scene, std::span<const Event> events);

/// What is said besides, where the rows do not settle the speed at an impact.
Notices notices_of_uncertain_impact();

/// What a drawing of the scene says besides, if its views are embedded as pixels.
Notices notices_of_vectors(const Scene& scene, Style style);

std::vector<std::string> words_for(const Notices& notices);

inline constexpr const char* tyre_marks_words = "tyre marks inferred";
inline constexpr const char* no_film_words = "no film at this time";

}  // namespace crashreel
