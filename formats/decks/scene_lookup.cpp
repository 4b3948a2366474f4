#include "crashreel/formats/decks/scene_lookup.hpp"

#include <algorithm>

#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/events/events.hpp"

namespace crashreel {

std::size_t VehicleNames::index_of(const Value& name) const {
  const std::string word = name.text();
  if (!former_first.empty() && word == former_first) return 0;
  if (std::ranges::find(names, folded(word), folded) == names.end()) {
    throw Error(name.source(), "there is no vehicle named " + excerpt(word),
                names.empty() ? "Name a tape." : spelling_cure(word, names));
  }
  return name.place_in(names);
}

double time_in(const Scene& scene, const Value& when) {
  return when.is_number() ? when.number() : resolve_time(scene, when.text(), when.source());
}

}  // namespace crashreel
