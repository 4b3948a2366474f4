#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// Works out tyre marks, trails and debris from the whole tapes. The vehicles need their shapes.
std::shared_ptr<const Traces> find_traces(const Scene& scene);

/// Adds what has been left behind by `time`.
void add_traces(const Traces& traces, double time, Moment& moment);

/// Adds the fragments alone.
void add_debris(const Traces& traces, double time, std::vector<Placed>& meshes);

/// A tyre mark is paint on the ground, and a thin mesh on a bridge.
struct MarkShapes {
  std::vector<Decal> decals{};
  std::vector<Placed> meshes{};
};

/// The stretches of all tyre marks that are laid between two times.
MarkShapes tyre_marks_between(const Traces& traces, double from, double to);

using SegmentTest = std::function<bool(const Vec3& from, const Vec3& to)>;

/// Whether any stretch of the marks that are laid by `time` passes the test.
bool any_tyre_mark(const Traces& traces, double time, const SegmentTest& test);

/// The same for the fragments, each as a segment of no length.
bool any_debris(const Traces& traces, double time, const SegmentTest& test);

}  // namespace crashreel
