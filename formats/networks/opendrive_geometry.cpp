#include "crashreel/formats/networks/opendrive_geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <complex>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel::opendrive {
namespace {

using Quadrature = boost::math::quadrature::gauss<double, 7>;

constexpr double most_spiral_turn = 200;
constexpr int cubic_knots = 16;

}  // namespace

Geometry::Geometry(Document& file, Node node)
    : start(file.required(node, "s")),
      length(file.required(node, "length")),
      origin_{{file.required(node, "x"), file.required(node, "y")}, file.required(node, "hdg")} {
  if (length < 0) {
    file.refuse(node, fmt::format("the geometry's length is {:g}", length), "Give one above 0.");
  }
  if (length < 1e-9 || node.child("line")) return;
  if (const Node arc = node.child("arc")) {
    curvature_ = file.required(arc, "curvature");
  } else if (const Node spiral = node.child("spiral")) {
    read_spiral(file, spiral);
  } else if (const Node curve =
                 node.child("paramPoly3") ? node.child("paramPoly3") : node.child("poly3")) {
    read_cubics(file, curve);
  } else {
    file.refuse(node, "the geometry has no known shape",
                "Put a <line/>, <arc>, <spiral>, <poly3> or <paramPoly3> in it.");
  }
}

void Geometry::read_spiral(Document& file, Node spiral) {
  kind_ = Kind::spiral;
  curvature_ = file.required(spiral, "curvStart");
  const double last = file.required(spiral, "curvEnd");
  curvature_rate_ = (last - curvature_) / length;
  const double most_turn = std::max(std::abs(curvature_), std::abs(last)) * length;
  if (most_turn > most_spiral_turn) {
    file.refuse(spiral, "the spiral's curvature times its length is over the limit of 200",
                "Curvature is 1 over the radius in metres.");
  }
  // Over a radian of turn, seven-point quadrature is exact to rounding.
  const int count = static_cast<int>(most_turn) + 1;
  step_ = length / count;
  knots_.emplace_back(Vec2::Zero());
  for (int knot = 1; knot < count; ++knot) {
    const Vec2 place = knots_.back() + spiral_step((knot - 1) * step_, knot * step_);
    knots_.push_back(place);
  }
}

void Geometry::read_cubics(Document& file, Node curve) {
  kind_ = Kind::cubic;
  const auto cubic = [&](const char* a, const char* b, const char* c, const char* d) {
    return Cubic{0, file.required(curve, a), file.required(curve, b), file.required(curve, c),
                 file.required(curve, d)};
  };
  const bool parametric = std::string_view(curve.name()) == "paramPoly3";
  u_ = parametric ? cubic("aU", "bU", "cU", "dU") : Cubic{.b = 1};
  v_ = parametric ? cubic("aV", "bV", "cV", "dV") : cubic("a", "b", "c", "d");
  const std::string range = folded(text_of(curve, "pRange"));
  if (!range.empty() && range != "normalized" && range != "arclength") {
    file.refuse(curve, fmt::format("pRange is {}", excerpt(text_of(curve, "pRange"))),
                R"(Use "arcLength" or "normalized".)");
  }
  // A poly3 ends where its arc length is reached, which is at or before u = length.
  step_ = (parametric && range != "arclength" ? 1 : length) / cubic_knots;
  lengths_.push_back(0);
  for (int knot = 0; knot < cubic_knots; ++knot) {
    lengths_.push_back(lengths_.back() + cubic_length(knot * step_, (knot + 1) * step_));
  }
  if (!parametric && !(lengths_[1] <= length)) {
    file.refuse(curve, "the cubic runs straight sideways", "Check its coefficients b, c and d.");
  }
  if (!parametric) return;
  stretch_ = lengths_.back() / length;
  const bool agrees = std::abs(lengths_.back() - length) < 1 || (stretch_ > 0.5 && stretch_ < 2);
  if (!agrees) {
    file.refuse(curve,
                fmt::format("the curve is {:.6g} m long, but its geometry's length is {:.6g} m",
                            lengths_.back(), length),
                R"(Check pRange: p runs to 1 if it is "normalized", and to the length if it is )"
                R"("arcLength".)");
  }
}

double Geometry::turn(double ds) const { return ds * (curvature_ + ds * curvature_rate_ / 2); }

Vec2 Geometry::spiral_step(double from, double to) const {
  const auto direction = [&](double ds) { return std::polar(1.0, turn(ds)); };
  const std::complex<double> step = Quadrature::integrate(direction, from, to);
  return {step.real(), step.imag()};
}

double Geometry::cubic_length(double from, double to) const {
  return Quadrature::integrate([&](double p) { return Vec2(u_.slope(p), v_.slope(p)).norm(); },
                               from, to);
}

// s is arc length, but p is not, even where pRange is "arcLength". Newton's method finds it.
PlanPose Geometry::on_cubic(double ds) const {
  const double wanted = ds * stretch_;
  const auto next = std::upper_bound(lengths_.begin() + 1, lengths_.end() - 1, wanted);
  const double first = static_cast<double>(next - lengths_.begin() - 1) * step_;
  const double rest = wanted - next[-1];
  double p = first + (*next > next[-1] ? step_ * rest / (*next - next[-1]) : 0);
  for (int pass = 0; pass < 8 && std::isfinite(p); ++pass) {
    const double excess = cubic_length(first, p) - rest;
    const double speed = Vec2(u_.slope(p), v_.slope(p)).norm();
    if (std::abs(excess) < 1e-6 || speed == 0) break;
    p = std::clamp(p - excess / speed, first, first + step_);
  }
  return {{u_.at(p), v_.at(p)}, std::atan2(v_.slope(p), u_.slope(p))};
}

PlanPose Geometry::local(double ds) const {
  if (kind_ == Kind::cubic) return on_cubic(ds);
  if (kind_ == Kind::spiral) {
    const std::size_t knot = std::min(static_cast<std::size_t>(ds / step_), knots_.size() - 1);
    return {knots_[knot] + spiral_step(static_cast<double>(knot) * step_, ds), turn(ds)};
  }
  // Written as a chord, an arc stays exact as its curvature goes to 0.
  const double half = turn(ds) / 2;
  const double chord = half == 0 ? ds : ds * std::sin(half) / half;
  return {chord * Vec2(std::cos(half), std::sin(half)), 2 * half};
}

PlanPose Geometry::at(double s) const {
  const double ds = std::clamp(s - start, 0.0, length);
  const PlanPose own = local(ds);
  const double heading = origin_.heading + own.heading;
  return {origin_.place + Eigen::Rotation2Dd(origin_.heading) * own.place +
              (s - start - ds) * Vec2(std::cos(heading), std::sin(heading)),
          heading};
}

}  // namespace crashreel::opendrive
