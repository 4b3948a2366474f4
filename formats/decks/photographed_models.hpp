#pragma once

#include "crashreel/formats/decks/deck_tables.hpp"

namespace crashreel {

/// Takes the site's ground and its aerial image from the meshes that hold them, and cuts the rest
/// of each photographed mesh into pieces. It must follow all that may move them or give the ground.
void cut_photographed_models(SiteDraft& site);

}  // namespace crashreel
