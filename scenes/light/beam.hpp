#pragma once

// How a lamp's intensity depends on direction. A beam's axes have x ahead, y left and z up.

#include <functional>
#include <memory>
#include <vector>

#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/light/beam_table.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// The ways in which two angles give a direction, numbered as in IES LM-63.
enum class PhotometricType : std::uint8_t {
  c = 1,  ///< Vertical angles count from straight down, and horizontal ones from +x toward +y.
  b,      ///< Both count from +x, up and to the right. The poles are at the sides.
  a       ///< The same, but the poles are above and below.
};

/// Candelas on a grid of angles in degrees. Each list of angles rises.
struct PhotometricWeb {
  PhotometricType type = PhotometricType::c;
  std::vector<double> vertical{};
  /// They may cover only the part that symmetry repeats, as LM-63 allows.
  std::vector<double> horizontal{};
  std::vector<double> candelas{};  ///< All the vertical angles of one horizontal angle in a run.

  /// Toward a unit vector. It is linear between the angles, and 0 outside them.
  [[nodiscard]] double toward(const Vec3& direction) const;
};

struct Beam {
  using Candelas = std::function<double(const Vec3& unit_direction)>;

  Beam(Candelas toward, BeamGrid cells) : candelas(std::move(toward)), grid(cells) {}

  /// `candelas`, sampled for the rasteriser on first use.
  [[nodiscard]] const BeamTable& table() const { return table_.of(candelas, grid); }

  Candelas candelas;
  BeamGrid grid;

 private:
  Lazy<BeamTable> table_;
};

using BeamPtr = std::shared_ptr<const Beam>;

/// `tilt` raises the beam about its y axis.
BeamPtr beam_of(PhotometricWeb web, double tilt = 0);

/// A made-up passing beam in the manner of UN Regulation 112, class B.
const BeamPtr& low_beam(Traffic traffic);

/// A made-up cut-off street lantern, which is the same all round.
const BeamPtr& street_beam();

/// That of tail lamps, indicators and signals. It is 1 straight ahead.
const BeamPtr& lens_beam();

/// Whether the lamp has one of those beams, which no one measured.
bool is_assumed(const Lamp& lamp);

/// The lamp's intensity toward a unit vector in world axes.
double candelas_toward(const Lamp& lamp, const Vec3& direction);

}  // namespace crashreel
