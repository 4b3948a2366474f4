#include "crashreel/jobs/gltf_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/gltf/gltf_scene.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/jobs/timeline.hpp"
#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/shown_channels.hpp"

namespace crashreel {
namespace {

/// Those that were chosen, and then the deck's others.
std::vector<Camera> cameras_to_export(const Deck& deck, Notes& notes) {
  std::vector<Camera> cameras;
  for (const auto* specs : {&deck.cameras, &deck.declared_cameras}) {
    for (const CameraSpec& spec : *specs) {
      if (std::ranges::count(cameras, spec.name, &Camera::name) > 0) continue;
      const Size size =
          spec.backdrop ? spec.backdrop->size : deck.output.size.value_or(View().size);
      cameras.push_back(make_camera(spec, deck.scene, size));
      notes.insert(notes.end(), cameras.back().notes.begin(), cameras.back().notes.end());
    }
  }
  return cameras;
}

}  // namespace

Notes write_gltf(const Deck& deck, const std::filesystem::path& output, const Progress& progress) {
  refuse_to_replace(output, deck.files);
  check_placed(deck.scene);
  Notes notes;
  GltfRequest request{.scene = deck.scene,
                      .fps = deck.output.fps,
                      .generator = "crashreel " + crashreel_version(),
                      .provenance = provenance(deck),
                      .progress = progress};
  const std::vector<Instant> instants = movie_instants(deck.scene, deck.output);
  for (const Instant& instant : instants) request.times.push_back(instant.time);
  request.cameras = cameras_to_export(deck, notes);
  for (const std::string& words : words_for(notices_of(deck.scene, request.times.back()))) {
    request.notices.push_back(spelled(words, deck.output.display));
  }
  if (std::ranges::any_of(instants, [](const Instant& at) { return at.playback_speed != 1; })) {
    request.notices.emplace_back("not played at true speed");
  }
  write_file(output, encode_glb(request, notes));
  if (!request.notices.empty()) {
    notes.push_back(fmt::format("a glTF viewer shows no notices, so its caption should say: {}",
                                fmt::join(request.notices, "; ")));
  }
  return notes;
}

}  // namespace crashreel
