#include "crashreel/scenes/roadside/barrier_designs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/scenes/roadside/checks.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_profile_points = 1000;
constexpr Material galvanised_post{rgb(0x9aa1a6), Finish::metal};

Polygon wall_profile(Ring points, const Source& source) {
  if (points.size() > most_profile_points) {
    throw Error(source, fmt::format("the profile has over {} points", most_profile_points),
                "Give fewer.");
  }
  for (const Vec2& point : points) {
    check_length(point.x(), -100, 100, "an offset of the profile", source);
    check_length(point.y(), -100, 100, "a height of the profile", source);
  }
  const bool half = std::ranges::all_of(points, [](const Vec2& p) { return p.x() >= 0; }) ||
                    std::ranges::all_of(points, [](const Vec2& p) { return p.x() <= 0; });
  if (half) {
    if (points.size() > 2 && points.front() == points.back()) points.pop_back();
    for (std::size_t i = points.size(); i-- > 0;) {
      const Vec2 mirrored(-points[i].x(), points[i].y());
      if (mirrored.x() != 0) points.push_back(mirrored);
    }
  }
  return checked_polygon(std::move(points), {}, source);
}

BarrierDesign concrete(const Ring& profile, const Source& source) {
  return {{CrossSection(wall_profile(profile, source))}, {rgb(0xc4c1b8)}};
}

// A steel I-section whose web runs across the barrier, from `near` to `far`.
Upright steel_post(double near, double far, double flange, double top) {
  const double low = std::min(near, far);
  const double high = std::max(near, far);
  const double plate = 0.008;
  Ring ring{{high, flange / 2},       {high - plate, flange / 2}, {high - plate, plate / 2},
            {low + plate, plate / 2}, {low + plate, flange / 2},  {low, flange / 2}};
  for (std::size_t i = ring.size(); i-- > 0;) ring.push_back(ring[i].cwiseProduct(Vec2(1, -1)));
  return {CrossSection({ring}), rectangle_section({low, -flange / 2}, {high, flange / 2}), 0, top,
          galvanised_post};
}

// A rail of two or three waves 83 mm deep, on 200 mm blockouts and W150 posts. The path is the
// rail's traffic face. Two waves are 312 mm high, and each further one adds 186 mm.
BarrierDesign steel_beam(double back, int waves, double top) {
  constexpr double wave_pitch = 0.186;
  const double bottom = top - 0.312 - wave_pitch * (waves - 2);
  Ring face{{0.083, bottom}, {0.070, bottom + 0.014}};
  for (int i = 0; i < waves; ++i) {
    const double crest = bottom + 0.063 + wave_pitch * i;
    if (i > 0) face.insert(face.end(), {{0.079, crest - 0.115}, {0.079, crest - 0.071}});
    face.insert(face.end(), {{0, crest - 0.015}, {0, crest + 0.015}});
  }
  face.insert(face.end(), {{0.070, top - 0.014}, {0.083, top}});
  Ring sheet;
  for (const Vec2& point : face) sheet.emplace_back(back * point.x(), point.y());
  for (std::size_t i = face.size(); i-- > 0;) sheet.push_back(sheet[i] + Vec2(back * 0.004, 0));
  const CrossSection block = rectangle_section({std::min(back * 0.085, back * 0.285), -0.075},
                                               {std::max(back * 0.085, back * 0.285), 0.075});
  return {{CrossSection(checked_polygon(sheet, {}, {}))},
          {rgb(0xbcc2c6), Finish::metal},
          radians(50),
          1.905,
          {steel_post(back * 0.285, back * 0.435, 0.1, top + 0.025),
           {block, block, bottom - 0.023, top + 0.025, {rgb(0x6f5b45)}}}};
}

// Clipped, with rounded shoulders.
BarrierDesign hedge(const BarrierSpec& barrier) {
  const double height = barrier.height.value_or(1.8);
  const double half = barrier.width.value_or(1) / 2;
  check_length(height, 0.2, 30, "height", barrier.source);
  check_length(2 * half, 0.2, 30, "width", barrier.source);
  const double shoulder = std::min({0.25, 0.5 * half, 0.2 * height});
  const double side = height - shoulder;
  BarrierDesign design = concrete({{0.9 * half, 0},
                                   {0.955 * half, 0.2 * side},
                                   {0.985 * half, 0.4 * side},
                                   {half, 0.6 * side},
                                   {0.995 * half, 0.8 * side},
                                   {0.98 * half, side},
                                   {half - 0.4 * shoulder, height - 0.3 * shoulder},
                                   {half - 1.2 * shoulder, height}},
                                  barrier.source);
  design.material = {rgb(0x466f35), Finish::foliage};
  design.crease_angle = radians(70);
  design.roughness = 0.5 * shoulder;
  return design;
}

// Three timber rails on 100 mm posts. The path is the rails' traffic face.
BarrierDesign fence(const BarrierSpec& barrier, double back) {
  const double height = barrier.height.value_or(1.2);
  check_length(height, 0.5, 30, "height", barrier.source);
  const auto across = [&](double near, double far, double low, double high) {
    return rectangle_section({std::min(back * near, back * far), low},
                             {std::max(back * near, back * far), high});
  };
  const Color timber = barrier.color.value_or(rgb(0x9a8163));
  const CrossSection post = across(0.042, 0.142, -0.05, 0.05);
  BarrierDesign design{{}, {timber}, radians(20), 2.4, {{post, post, 0, height, {timber * 0.85F}}}};
  for (const double share : {0.33, 0.64, 0.95}) {
    design.rails.push_back(across(0, 0.04, share * height - 0.09, share * height));
  }
  return design;
}

// Three 19 mm ropes, on S75 posts.
BarrierDesign cable_barrier(double back) {
  BarrierDesign design{{}, {rgb(0x70777c), Finish::metal}, radians(65), 4.88};
  for (const double height : {0.610, 0.686, 0.762}) {
    design.rails.push_back(circle_section({0, height}, 0.0095, 6));
  }
  design.uprights.push_back(steel_post(back * 0.01, back * 0.086, 0.059, 0.84));
  return design;
}

}  // namespace

BarrierDesign design_of(const BarrierSpec& barrier, double back) {
  const bool is_hedge = barrier.section.empty() && barrier.profile == BarrierProfile::hedge;
  const bool is_fence = barrier.section.empty() && barrier.profile == BarrierProfile::fence;
  if ((barrier.height && !is_hedge && !is_fence) || (barrier.width && !is_hedge)) {
    throw Error(barrier.source, "only a hedge or a fence has a height, and only a hedge a width",
                "For a barrier of another size, give its own profile = [[offset, height], ...].");
  }
  if (!barrier.section.empty()) return concrete(barrier.section, barrier.source);
  switch (barrier.profile) {
    case BarrierProfile::w_beam:
      return steel_beam(back, 2, 0.787);
    case BarrierProfile::thrie_beam:
      return steel_beam(back, 3, 0.864);
    case BarrierProfile::hedge:
      return hedge(barrier);
    case BarrierProfile::fence:
      return fence(barrier, back);
    case BarrierProfile::cable:
      return cable_barrier(back);
    case BarrierProfile::curb:
      return concrete({{0.075, 0}, {0.075, 0.125}, {0.05, 0.15}}, {});
    case BarrierProfile::f_shape:
      return concrete({{0.305, 0}, {0.305, 0.075}, {0.18, 0.255}, {0.12, 0.81}}, {});
    case BarrierProfile::new_jersey:
      break;
  }
  return concrete({{0.305, 0}, {0.305, 0.075}, {0.125, 0.33}, {0.075, 0.81}}, {});
}

}  // namespace crashreel
