#include "crashreel/scenes/roadside/signs.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <memory>
#include <string>

#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/lettering.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"

namespace crashreel {
namespace {

constexpr Color sign_red = rgb(0xc8102e);
constexpr Color sign_white = rgb(0xf6f6f2);
constexpr Color sign_black = rgb(0x1c1c1c);
constexpr Color sign_yellow = rgb(0xf2c21b);
constexpr Material sign_steel{rgb(0x9aa1a6)};

// As the driver sees it, in metres. Each coat lies within the one before.
struct SignFace {
  struct Coat {
    std::vector<Polygon> areas{};
    Color color{};
  };
  std::vector<Coat> coats{};
  std::vector<Polygon> letters{};
  Color letter_color = sign_black;

  SignFace(const Ring& outline, double corner_radius, Color color) {
    const std::vector<Polygon> plate{{outline}};
    coats.push_back({corner_radius > 0 ? grown(grown(plate, -corner_radius, Corners::mitred),
                                               corner_radius, Corners::round)
                                       : plate,
                     color});
  }

  void inset(double distance, Color color) {
    coats.push_back({grown(coats.back().areas, -distance, Corners::mitred), color});
  }

  void write(const std::string& text, const Vec2& middle, const Vec2& size, const Source& source) {
    for (Polygon& letter : lettering(text, {middle - size / 2, middle + size / 2}, 1.45, source)) {
      letters.push_back(std::move(letter));
    }
  }
};

// `first` is the direction of a corner.
Ring regular_outline(int sides, double radius, double first) {
  Ring ring = circle_section(Vec2::Zero(), radius, sides).points;
  for (Vec2& point : ring) point = Eigen::Rotation2Dd(first) * point;
  return ring;
}

Ring oblong_outline(double width, double height) {
  return rectangle_section(Vec2(width, height) / -2, Vec2(width, height) / 2).points;
}

// 750 mm (30 in) across its flats.
SignFace stop_face(const PropSpec& sign) {
  SignFace face(regular_outline(8, 0.375 / std::cos(pi / 8), pi / 8), 0, sign_white);
  face.inset(0.02, sign.color.value_or(sign_red));
  face.write("STOP", {0, 0}, {0.63, 0.25}, sign.source);
  face.letter_color = sign_white;
  return face;
}

// Its sides are 900 mm (36 in).
SignFace yield_face(const PropSpec& sign, const std::string& words) {
  SignFace face(regular_outline(3, 0.52, -pi / 2), 0.04, sign.color.value_or(sign_red));
  face.inset(0.085, sign_white);
  if (words == "YIELD") {
    face.write(words, {0, 0.085}, {0.37, 0.1}, sign.source);
    face.letter_color = sign_red;
  } else if (!words.empty()) {
    face.write(words, {0, 0.045}, {0.26, 0.2}, sign.source);
  }
  return face;
}

SignFace no_entry_face(const PropSpec& sign) {
  SignFace face(regular_outline(40, 0.375, 0), 0, sign_white);
  face.inset(0.015, sign.color.value_or(sign_red));
  face.coats.push_back({{{oblong_outline(0.6, 0.13)}}, sign_white});
  return face;
}

SignFace roundel_face(const PropSpec& sign, const std::string& words) {
  SignFace face(regular_outline(40, 0.375, 0), 0, sign_red);
  face.inset(0.075, sign.color.value_or(sign_white));
  if (!words.empty()) face.write(words, {0, 0}, {0.46, 0.3}, sign.source);
  return face;
}

// 600 by 750 mm (24 by 30 in).
SignFace american_limit_face(const PropSpec& sign, const std::string& number) {
  const Color color = sign.color.value_or(sign_white);
  SignFace face(oblong_outline(0.6, 0.75), 0.04, color);
  face.inset(0.01, sign_black);
  face.inset(0.016, color);
  face.write("SPEED", {0, 0.245}, {0.48, 0.1}, sign.source);
  face.write("LIMIT", {0, 0.095}, {0.48, 0.1}, sign.source);
  face.write(number, {0, -0.15}, {0.48, 0.26}, sign.source);
  return face;
}

SignFace worded_face(const PropSpec& sign) {
  const SignShape shape =
      sign.shape.value_or(sign.face.empty() ? SignShape::diamond : SignShape::rectangle);
  if (shape == SignShape::circle) return roundel_face(sign, sign.face);
  if (shape == SignShape::triangle) {
    SignFace face(regular_outline(3, 0.52, pi / 2), 0.04, sign_red);
    face.inset(0.075, sign.color.value_or(sign_white));
    if (!sign.face.empty()) face.write(sign.face, {0, -0.055}, {0.29, 0.2}, sign.source);
    return face;
  }
  const bool diamond = shape == SignShape::diamond;
  const Color color = sign.color.value_or(diamond ? sign_yellow : sign_white);
  const Color ink =
      0.3F * color.red + 0.6F * color.green + 0.1F * color.blue > 0.45F ? sign_black : sign_white;
  const double width =
      std::clamp(0.27 * std::sqrt(static_cast<double>(sign.face.size())), 0.75, 1.8);
  SignFace face(diamond ? regular_outline(4, 0.545, 0) : oblong_outline(width, width * 2 / 3), 0.04,
                color);
  face.inset(0.01, ink);
  face.inset(0.02, color);
  const Vec2 room = diamond ? Vec2(0.58, 0.36) : Vec2(width - 0.15, width * 2 / 3 - 0.15);
  if (!sign.face.empty()) face.write(sign.face, {0, 0}, room, sign.source);
  face.letter_color = ink;
  return face;
}

SignFace face_of(const PropSpec& sign, Traffic traffic) {
  if (sign.shape) return worded_face(sign);
  std::string plain;
  for (const char letter : sign.face) {
    if (std::string_view(" -_/").find(letter) != std::string_view::npos) continue;
    plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (plain == "stop") return stop_face(sign);
  if (plain == "noentry") return no_entry_face(sign);
  if (plain == "yield") return yield_face(sign, "YIELD");
  if (plain == "giveway") return yield_face(sign, traffic == Traffic::left ? "GIVE\nWAY" : "");
  // The digits are taken from the text itself, so that "1-2" is no speed.
  const std::string number = sign.face.substr(0, sign.face.find_first_not_of("0123456789"));
  if (number.empty() || number.size() > 3) return worded_face(sign);
  const std::string unit = plain.substr(number.size());
  if (unit == "mph" && traffic == Traffic::right) return american_limit_face(sign, number);
  const bool is_speed = unit.empty() || unit == "mph" || unit == "kmh" || unit == "kph";
  return is_speed ? roundel_face(sign, number) : worded_face(sign);
}

// The coats are cut out of one another and lie in one plane, so none can show through another.
Mesh plate_mesh(const std::vector<SignFace::Coat>& coats, double scale, double lift) {
  constexpr double back = 0.032;
  constexpr double front = 0.045;
  const auto place = [&](double x, const Vec2& point) {
    return Vec3(x, point.x() * scale, point.y() * scale + lift);
  };
  Mesh mesh;
  for (std::size_t i = 0; i < coats.size(); ++i) {
    const auto& areas = coats[i].areas;
    for (const Polygon& area : i + 1 < coats.size() ? without(areas, coats[i + 1].areas) : areas) {
      const CrossSection section(area);
      for (const auto& [a, b, c] : section.triangles) {
        mesh.add_face({place(front, section.points[a]), place(front, section.points[b]),
                       place(front, section.points[c])},
                      {coats[i].color, Finish::retroreflective});
      }
    }
  }
  const Ring rim = CrossSection(coats.front().areas.front()).points;
  std::vector<Vec3> rear;
  for (std::size_t i = rim.size(); i-- > 0;) {
    const Vec2& next = rim[(i + 1) % rim.size()];
    mesh.add_face(
        {place(back, rim[i]), place(back, next), place(front, next), place(front, rim[i])},
        sign_steel);
    rear.push_back(place(back, rim[i]));
  }
  mesh.add_face(rear, sign_steel);
  return mesh;
}

// For a sign that is a few pixels wide: few corners, and the mean of its colours.
SignFace::Coat blurred_coat(const std::vector<SignFace::Coat>& coats) {
  Ring outline;
  const Ring& rim = coats.front().areas.front().outline;
  for (const Vec2& point : rim) {
    const auto near = [&](const Vec2& kept) { return (kept - point).norm() < 0.2; };
    if (std::ranges::none_of(outline, near)) outline.push_back(point);
  }
  Color color = coats.front().color;
  for (std::size_t i = 1; i < coats.size(); ++i) {
    double area = 0;
    for (const Polygon& part : coats[i].areas) {
      area += signed_area(part.outline);
      for (const Ring& hole : part.holes) area += signed_area(hole);
    }
    const auto share = static_cast<float>(area / signed_area(rim));
    const Color& over = coats[i].color;
    const Color& under = coats[i - 1].color;
    color = {color.red + share * (over.red - under.red),
             color.green + share * (over.green - under.green),
             color.blue + share * (over.blue - under.blue)};
  }
  return {{{outline}}, color};
}

}  // namespace

Mesh sign_mesh(const PropSpec& sign, double height, Traffic traffic) {
  SignFace face = face_of(sign, traffic);
  const Box2 plate = bounding_box(face.coats.front().areas.front().outline);
  const double scale = std::min(1.0, 0.6 * height / plate.sizes().y());
  const double lift = height - plate.max().y() * scale;
  const auto on_post = [&](const std::vector<SignFace::Coat>& coats) {
    Mesh mesh;
    add_prism(mesh, rectangle_section({-0.03, -0.03}, {0.03, 0.03}), 0,
              height - 0.2 * plate.sizes().y() * scale, sign_steel);
    mesh.add(plate_mesh(coats, scale, lift));
    return finish_mesh(std::move(mesh));
  };
  if (!face.letters.empty()) face.coats.push_back({face.letters, face.letter_color});
  Mesh mesh = on_post(face.coats);
  mesh.coarser = std::make_shared<Mesh>(on_post({blurred_coat(face.coats)}));
  mesh.coarser_error = 0.08;
  return mesh;
}

}  // namespace crashreel
