#pragma once

#include <span>
#include <vector>

#include "crashreel/renderer/drawing/drawing.hpp"
#include "crashreel/renderer/lines/stage.hpp"

namespace crashreel::lines {

struct Pen {
  Color color = black;
  double width = 1;   ///< In pen units.
  float opacity = 1;  ///< Only what is at least as opaque can hide the line.
  /// How many metres behind a face the line may lie and still count as lying on it.
  double slack = 1e-5;
  double shortest = 0;     ///< Shorter lines are left out; in pen units.
  bool on_ground = false;  ///< Then of the ground only its far sides can hide the line.

  bool operator==(const Pen&) const = default;
};

/// Gathers the lines of one view, and strokes their visible parts.
class LineBatch {
 public:
  explicit LineBatch(const Stage& stage);

  const Projector& projector;
  const double unit;  ///< The pen unit: the width in pixels of a pen of width 1.
  bool on_paper;      ///< Otherwise the lines lie over a backdrop.

  void add_projected(const Pen& pen, const Segment3& screen_points);
  /// In camera axes.
  void add(const Pen& pen, const Segment3& camera);
  void add(const Pen& pen, std::span<const Vec3> path, const Transform& to_camera);

  /// A shape of joined paths for each pen, the pale and thin ones first.
  [[nodiscard]] std::vector<Shape> inked() const;

 private:
  struct Strokes {
    Pen pen{};
    std::vector<Segment3> segments{};
  };
  const Stage& stage_;
  std::vector<Strokes> strokes_;
  std::size_t last_used_ = 0;
};

}  // namespace crashreel::lines
