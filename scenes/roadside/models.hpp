#pragma once

#include "crashreel/scenes/spec.hpp"

namespace crashreel {

/// Throws `Error` for a model with no mesh, or with a place or a scale that makes no sense.
void check_model(const ModelSpec& model);

/// A photographed mesh that is longer than a vehicle is a place and not a thing, and has no
/// footprint.
SiteObject build_model(const Ground& ground, const ModelSpec& model);

/// Whether the object is such a mesh. An upright sheet has no footprint either, but is not one.
bool is_photographed_site(const SiteObject& object);

}  // namespace crashreel
