#include "crashreel/formats/gltf/gltf_animation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace crashreel {
namespace {

// How far a point that is blended between two morph targets may lie from its true place.
constexpr double morph_tolerance = 0.001;

std::vector<float> key_times(std::span<const std::size_t> frames, const GltfFrames& all) {
  std::vector<float> times;
  for (const std::size_t frame : frames) {
    times.push_back(static_cast<float>(static_cast<double>(frame) / all.fps));
  }
  return times;
}

/// `changes` are the frames at which the node appears and vanishes in turn.
void animate_presence(GlbFile& file, int node, std::span<const std::size_t> changes,
                      const GltfFrames& all) {
  const bool at_start = changes.front() == 0;
  if (at_start && changes.size() == 1) return;
  float scale = at_start ? 1 : 0;
  if (!at_start) file.node(node).scale = {0, 0, 0};
  Keyframes keys{{0}, {scale, scale, scale}, true};
  for (const std::size_t frame : changes.subspan(at_start ? 1 : 0)) {
    // Between two frames, so that a reader's rounding cannot put the change a frame late.
    keys.times.push_back(static_cast<float>((static_cast<double>(frame) - 0.5) / all.fps));
    scale = 1 - scale;
    keys.values.insert(keys.values.end(), 3, scale);
  }
  file.animate(node, "scale", keys);
}

bool any_change(std::span<const float> values, std::size_t width) {
  for (std::size_t i = width; i < values.size(); ++i) {
    if (std::abs(values[i] - values[i % width]) > 1e-6F) return true;
  }
  return false;
}

bool differ_only_in_points(const Mesh& a, const Mesh& b) {
  const auto length = [](const std::vector<Vec3>& seam) { return seam.size(); };
  return a.points.size() == b.points.size() && a.materials == b.materials &&
         a.triangles == b.triangles && a.material_of == b.material_of && a.textures == b.textures &&
         std::ranges::equal(a.seams, b.seams, {}, length, length);
}

double blend_error(const Mesh& from, const Mesh& to, double share, const Mesh& truth) {
  if (&from == &truth && &to == &truth) return 0;
  double worst = 0;
  const auto compare = [&](const auto& starts, const auto& ends, const auto& points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      worst =
          std::max(worst, (starts[i] + share * (ends[i] - starts[i]) - points[i]).squaredNorm());
    }
  };
  compare(from.points, to.points, truth.points);
  for (std::size_t i = 0; i < truth.seams.size(); ++i) {
    compare(from.seams[i], to.seams[i], truth.seams[i]);
  }
  return std::sqrt(worst);
}

/// The samples between which the others can be blended, by Douglas and Peucker's method.
std::vector<std::size_t> key_shapes(std::span<const MeshPtr> shapes,
                                    std::span<const std::size_t> frames) {
  std::vector<std::size_t> keys{0};
  std::vector<std::size_t> ends{shapes.size() - 1};
  while (!ends.empty() && shapes.size() > 1) {
    const std::size_t from = keys.back();
    const std::size_t to = ends.back();
    std::pair<double, std::size_t> worst{morph_tolerance, to};
    for (std::size_t i = from + 1; i < to; ++i) {
      // Along a run of one shape, the error is greatest at an end.
      if (shapes[i - 1] == shapes[i] && shapes[i] == shapes[i + 1]) continue;
      const double share = static_cast<double>(frames[i] - frames[from]) /
                           static_cast<double>(frames[to] - frames[from]);
      worst = std::max(worst, {blend_error(*shapes[from], *shapes[to], share, *shapes[i]), i});
    }
    if (worst.second == to) {
      keys.push_back(to);
      ends.pop_back();
    } else {
      ends.push_back(worst.second);
    }
  }
  return keys;
}

/// The morph targets that a part needs besides its first shape, and their weights.
struct Morphing {
  std::vector<MeshPtr> targets{};
  Keyframes weights{};
};

Morphing morphing_of(std::span<const MeshPtr> shapes, std::span<const std::size_t> frames,
                     const GltfFrames& all) {
  Morphing morphing;
  std::vector<std::size_t> key_frames;
  std::vector<std::size_t> targets_so_far;
  for (const std::size_t key : key_shapes(shapes, frames)) {
    const Mesh& last = morphing.targets.empty() ? *shapes[0] : *morphing.targets.back();
    if (blend_error(last, last, 0, *shapes[key]) > 1e-6) morphing.targets.push_back(shapes[key]);
    key_frames.push_back(frames[key]);
    targets_so_far.push_back(morphing.targets.size());
  }
  morphing.weights.times = key_times(key_frames, all);
  for (const std::size_t shown : targets_so_far) {
    for (std::size_t target = 1; target <= morphing.targets.size(); ++target) {
      morphing.weights.values.push_back(target == shown ? 1 : 0);
    }
  }
  return morphing;
}

}  // namespace

void show_from(GlbFile& file, int node, std::size_t frame, const GltfFrames& frames) {
  animate_presence(file, node, {&frame, 1}, frames);
}

void GltfTrack::add(std::size_t frame, const Transform& to_parent) {
  if (frames_.empty()) first_ = to_parent;
  frames_.push_back(frame);
  const Eigen::Vector3f place = y_up(to_parent.translation());
  translations_.insert(translations_.end(), place.begin(), place.end());
  Eigen::Vector4f turn = y_up_rotation(to_parent.linear()).coeffs().cast<float>();
  // Some readers blend the four numbers as they stand, so neighbours must agree in sign.
  if (!rotations_.empty() && turn.dot(Eigen::Vector4f(&rotations_[rotations_.size() - 4])) < 0) {
    turn = -turn;
  }
  rotations_.insert(rotations_.end(), turn.begin(), turn.end());
}

void GltfTrack::write(GlbFile& file, int node, const GltfFrames& all) const {
  file.place(node, first_);
  const std::vector<float> times = key_times(frames_, all);
  if (any_change(translations_, 3)) file.animate(node, "translation", {times, translations_});
  if (any_change(rotations_, 4)) file.animate(node, "rotation", {times, rotations_});
  std::vector<std::size_t> changes;
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    if (i == 0 || frames_[i - 1] + 1 != frames_[i]) changes.push_back(frames_[i]);
    const std::size_t next = i + 1 < frames_.size() ? frames_[i + 1] : all.size();
    if (next != frames_[i] + 1) changes.push_back(frames_[i] + 1);
  }
  animate_presence(file, node, changes, all);
}

std::size_t PartTracks::kind_of(const MeshPtr& mesh) {
  const auto [kind, is_new] = kinds_.try_emplace(mesh, first_of_kind_.size());
  if (!is_new) return kind->second;
  if (mesh && !rigid_) {
    const auto alike = std::ranges::find_if(first_of_kind_, [&](const MeshPtr& other) {
      return other && differ_only_in_points(*mesh, *other);
    });
    kind->second = static_cast<std::size_t>(alike - first_of_kind_.begin());
  }
  if (kind->second == first_of_kind_.size()) first_of_kind_.push_back(mesh);
  return kind->second;
}

void PartTracks::add(std::size_t frame, std::span<const NamedPart> parts) {
  std::map<std::size_t, std::size_t> seen;
  for (const NamedPart& part : parts) {
    const std::size_t kind = kind_of(part.placed.mesh);
    const auto [found, is_new] = track_of_.try_emplace({kind, seen[kind]++}, tracks_.size());
    if (is_new) tracks_.push_back({part});
    Track& track = tracks_[found->second];
    const MeshPtr& first = track.first.placed.mesh;
    track.motion.add(frame,
                     part.placed.to_world * placement(first ? pivot_of(*first) : Vec3::Zero()));
    track.shapes.push_back(part.placed.mesh);
  }
}

void PartTracks::write(GlbFile& file, GltfMeshes& meshes, int parent,
                       const GltfFrames& frames) const {
  for (const auto& [first, motion, shapes] : tracks_) {
    const int node = file.add_node(first.name, parent);
    motion.write(file, node, frames);
    if (!first.placed.mesh) continue;
    const Morphing morphing = morphing_of(shapes, motion.frames(), frames);
    file.node(node).mesh = meshes.add(first.name, first.placed, morphing.targets);
    if (!morphing.targets.empty() && file.node(node).mesh >= 0) {
      file.animate(node, "weights", morphing.weights);
    }
  }
}

}  // namespace crashreel
