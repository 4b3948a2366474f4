#include "crashreel/scenes/roadside/signal_heads.hpp"

#include <array>
#include <cmath>
#include <memory>

#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

// Lenses are 300 mm (12 in), the larger of the two usual sizes.
constexpr double lens_radius = 0.15;
constexpr double signal_candelas = 200;
constexpr double lens_pitch = 0.36;
constexpr double housing_depth = 0.18;
constexpr double backboard_margin = 0.15;
constexpr double distant_head_error = 0.05;

// From the top.
constexpr std::array lamp_aspects{Aspect::red, Aspect::amber, Aspect::green};

Vec2 lens_centre(std::size_t column, std::size_t columns, std::size_t row) {
  return Vec2(static_cast<double>(column) - static_cast<double>(columns - 1) / 2,
              1 - static_cast<double>(row)) *
         lens_pitch;
}

// About a point from which all of it can be seen, so that scaled copies nest.
Ring lamp_outline(SignalArrow arrow, int sides) {
  if (arrow == SignalArrow::none) return circle_section(Vec2::Zero(), lens_radius, sides).points;
  Ring ring{{0, 0.16},       {-0.135, -0.01}, {-0.045, -0.01}, {-0.045, -0.145},
            {0.045, -0.145}, {0.045, -0.01},  {0.135, -0.01}};
  const Eigen::Rotation2Dd turn(arrow == SignalArrow::ahead  ? 0
                                : arrow == SignalArrow::left ? pi / 2
                                                             : -pi / 2);
  for (Vec2& point : ring) point = turn * point;
  return ring;
}

// Nested bands that brighten toward the middle. Line styles ink their borders, which fills the
// lamp.
Mesh lamp_bands(const Ring& outline, Color color, int bands, double forward) {
  Mesh mesh;
  for (int band = 0; band < bands; ++band) {
    const auto corner = [&](std::size_t i, int level) {
      const Vec2 point = outline[i % outline.size()] * (bands - level) / bands;
      return Vec3(forward, point.x(), point.y());
    };
    const Material material{
        mix(color, white, 0.2F * static_cast<float>(band) / static_cast<float>(bands)),
        Finish::lamp};
    for (std::size_t i = 0; i < outline.size(); ++i) {
      mesh.add_face(
          {corner(i, band), corner(i + 1, band), corner(i + 1, band + 1), corner(i, band + 1)},
          material);
    }
  }
  return finish_mesh(std::move(mesh));
}

MeshPtr lit_lamp(SignalArrow arrow, Color color, bool filled) {
  Mesh lamp = lamp_bands(lamp_outline(arrow, 20), color, filled ? 6 : 1, 0.02);
  lamp.coarser =
      std::make_shared<Mesh>(lamp_bands(lamp_outline(arrow, 8), color, filled ? 2 : 1, 0.05));
  lamp.coarser_error = distant_head_error;
  return std::make_shared<Mesh>(std::move(lamp));
}

// By arrow, and then red, amber, green and unknown.
const MeshPtr& lamp_mesh(SignalArrow arrow, std::size_t color) {
  static const auto meshes = [] {
    std::array<std::array<MeshPtr, 4>, 4> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto shape = static_cast<SignalArrow>(i);
      for (std::size_t row = 0; row < lamp_aspects.size(); ++row) {
        all[i][row] = lit_lamp(shape, color_of({lamp_aspects[row]}), true);
      }
      all[i].back() = lit_lamp(shape, color_of({}), false);
    }
    return all;
  }();
  return meshes.at(static_cast<std::size_t>(arrow)).at(color);
}

// A flashing lamp is lit for the first half of each second.
std::array<bool, 3> lit_rows(Aspect aspect, double seconds_shown) {
  using enum Aspect;
  const bool on = seconds_shown - std::floor(seconds_shown) < 0.5;
  return {aspect == red || aspect == red_amber || (on && aspect == flashing_red),
          aspect == amber || aspect == red_amber || (on && aspect == flashing_amber),
          aspect == green || (on && aspect == flashing_green)};
}

// An upright outline, from `back` to `front`.
void add_slab(Mesh& mesh, const CrossSection& section, double back, double front,
              const Material& material) {
  const auto place = [&](std::size_t end, const Vec2& point) {
    return Vec3(end == 0 ? back : front, point.x(), point.y());
  };
  add_tube(mesh, section, 2, place, material);
}

// A hood over the top of a lens, which is shorter at the sides so that the lamp shows from there.
void add_visor(Mesh& mesh, const Vec2& centre, const Material& material) {
  constexpr int chords = 6;
  Ring ring;
  for (int i = 0; i <= 2 * chords + 1; ++i) {
    const bool outer = i <= chords;
    const double angle = pi * (outer ? i : 2 * chords + 1 - i) / chords;
    ring.emplace_back(Vec2(std::cos(angle), std::sin(angle)) *
                      (lens_radius + (outer ? 0.022 : 0.014)));
  }
  const auto place = [&](std::size_t end, const Vec2& point) {
    return Vec3(end == 0 ? -0.002 : 0.06 + 0.8 * point.y(), centre.x() + point.x(),
                centre.y() + point.y());
  };
  add_tube(mesh, CrossSection({ring}), 2, place, material);
}

}  // namespace

Vec3 signal_head_reach(std::size_t columns) {
  return {housing_depth, lens_pitch * static_cast<double>(columns) / 2 + backboard_margin,
          1.5 * lens_pitch + backboard_margin};
}

Mesh signal_head_mesh(std::span<const SignalArrow> columns, Color housing) {
  const Vec2 board = signal_head_reach(columns.size()).tail<2>();
  const Vec2 box = board.array() - backboard_margin;
  const Vec2 inner = board.array() - 0.04;
  const Material matte_black{rgb(0x16181a)};
  Mesh distant;
  add_slab(distant, rectangle_section(-board, board), -0.07, -0.05, matte_black);
  add_slab(distant, rectangle_section(-box, box), -housing_depth, 0, {housing});

  Mesh head = distant;
  const Vec2 outer = board.array() + 0.002;
  const Ring border = rectangle_section(-outer, outer).points;
  const Ring opening = rectangle_section(-inner, inner).points;
  add_slab(head, CrossSection({border, {{opening.rbegin(), opening.rend()}}}), -0.06, -0.045,
           {rgb(0xe9e9e2)});
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t row = 0; row < lamp_aspects.size(); ++row) {
      const Vec2 centre = lens_centre(column, columns.size(), row);
      add_slab(head, circle_section(centre, lens_radius - 0.005, 12), -0.004, 0.006,
               {mix(rgb(0x1c1e20), color_of({lamp_aspects[row]}), 0.13F)});
      add_visor(head, centre, matte_black);
    }
  }
  head.coarser = std::make_shared<Mesh>(finish_mesh(std::move(distant)));
  head.coarser_error = distant_head_error;
  return finish_mesh(std::move(head));
}

void add_signal_lamps(const Signal& signal, double time, Moment& moment) {
  if (signal.appears && time < signal.appears->seconds) return;
  const auto [state, from, to] = phase_at(signal, time);
  const bool unknown = state.aspect == Aspect::unknown;
  for (std::size_t column = 0; column < signal.columns.size(); ++column) {
    const SignalArrow arrow = signal.columns[column];
    const Aspect aspect = arrow == SignalArrow::none ? state.aspect
                          : arrow == state.arrow     ? state.arrow_aspect
                                                     : Aspect::dark;
    const std::array<bool, 3> lit = lit_rows(aspect, std::isinf(from) ? time : time - from);
    for (std::size_t row = 0; row < lit.size(); ++row) {
      if (!lit[row] && !unknown) continue;
      const Vec2 centre = lens_centre(column, signal.columns.size(), row);
      if (!unknown) {
        moment.lamps.push_back({LampKind::signal,
                                signal.head * placement({0.05, centre.x(), centre.y()}),
                                signal_candelas, lens_beam(), color_of({lamp_aspects[row]})});
      }
      moment.meshes.push_back({.mesh = lamp_mesh(arrow, unknown ? lit.size() : row),
                               .to_world = signal.head * placement({0, centre.x(), centre.y()}),
                               .ink = color_of({unknown ? Aspect::unknown : lamp_aspects[row]}),
                               .of_site = true,
                               .overlaid = true});
    }
  }
}

}  // namespace crashreel
