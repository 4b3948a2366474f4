#pragma once

// Turns what is placed at each frame into nodes with keyframes. glTF cannot hide a node, so one
// that is absent has a scale of zero.

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "crashreel/formats/gltf/glb_file.hpp"
#include "crashreel/formats/gltf/gltf_meshes.hpp"

namespace crashreel {

/// The frames of the animation. Frame k is played at k / fps, and shows the scene at `times[k]`.
struct GltfFrames {
  std::vector<double> times{};
  double fps = 30;

  [[nodiscard]] std::size_t size() const { return times.size(); }
};

/// Shows the node from that frame on. It must be one of the frames.
void show_from(GlbFile& file, int node, std::size_t frame, const GltfFrames& frames);

/// Where one node is, in the frames in which it is present.
class GltfTrack {
 public:
  /// Frames must rise.
  void add(std::size_t frame, const Transform& to_parent);

  [[nodiscard]] std::span<const std::size_t> frames() const { return frames_; }

  /// Places the node, and animates whatever changes. Requires a frame.
  void write(GlbFile& file, int node, const GltfFrames& all) const;

 private:
  Transform first_ = Transform::Identity();
  std::vector<std::size_t> frames_;
  std::vector<float> translations_;
  std::vector<float> rotations_;
};

/// One part at one frame, in its parent's axes. With no mesh it only marks a place.
struct NamedPart {
  std::string name{};
  Placed placed{};
};

/// Follows the parts of one thing from frame to frame. A part keeps its node while its faces and
/// materials stay the same, and if its points move, it gets morph targets.
class PartTracks {
 public:
  /// With `rigid`, meshes are never taken for bent forms of each other.
  explicit PartTracks(bool rigid = false) : rigid_(rigid) {}

  void add(std::size_t frame, std::span<const NamedPart> parts);
  [[nodiscard]] bool empty() const { return tracks_.empty(); }
  void write(GlbFile& file, GltfMeshes& meshes, int parent, const GltfFrames& frames) const;

 private:
  struct Track {
    NamedPart first{};
    GltfTrack motion{};
    std::vector<MeshPtr> shapes{};  ///< One for each of the motion's frames.
  };

  std::size_t kind_of(const MeshPtr& mesh);

  bool rigid_;
  std::vector<Track> tracks_;
  std::map<MeshPtr, std::size_t> kinds_;
  std::vector<MeshPtr> first_of_kind_;
  /// By kind of mesh, and by how many of that kind come before it in a frame.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> track_of_;
};

}  // namespace crashreel
