#include "crashreel/scenes/motion/kalman.hpp"

#include <cmath>
#include <utility>

namespace crashreel {
namespace {

/// Multiplies by the transition matrix from the left.
template <typename Matrix>
void advance_rows(Matrix&& matrix, double span) {
  matrix.row(0) += span * (matrix.row(1) + span / 2 * matrix.row(2));
  matrix.row(1) += span * matrix.row(2);
}

/// Multiplies by its transpose from the left.
template <typename Matrix>
void retreat_rows(Matrix&& matrix, double span) {
  matrix.row(2) += span * (matrix.row(1) + span / 2 * matrix.row(0));
  matrix.row(1) += span * matrix.row(0);
}

/// The six entries of a symmetric covariance of position, velocity and acceleration. The forward
/// pass is most of the time that smoothing takes, and is three times as fast on these as on a Mat3.
struct Covariance {
  double pp = 0;
  double pv = 0;
  double pa = 0;
  double vv = 0;
  double va = 0;
  double aa = 0;

  /// Carries it on by `span`, with the variance that jerk adds in that time.
  void advance(double span, double jerk_density) {
    const double half_square = span * span / 2;
    const double next_pa = pa + span * va + half_square * aa;
    const double next_va = va + span * aa;
    const double mixed_pv = pv + span * vv + half_square * va;
    const double jerk = jerk_density * span;
    pp += span * (pv + mixed_pv) + half_square * (pa + next_pa + jerk * half_square / 5);
    pv = mixed_pv + span * (next_pa + jerk * half_square / 4);
    vv += span * (va + next_va + jerk * span / 3);
    pa = next_pa + jerk * half_square / 3;
    va = next_va + jerk * span / 2;
    aa += jerk;
  }

  /// Adds `weight` times the outer product of a vector with itself.
  void add(double weight, double p, double v, double a) {
    pp += weight * p * p;
    pv += weight * p * v;
    pa += weight * p * a;
    vv += weight * v * v;
    va += weight * v * a;
    aa += weight * a * a;
  }
};

}  // namespace

KinematicState carried_on(KinematicState state, double span) {
  advance_rows(state, span);
  return state;
}

KalmanSmoother::KalmanSmoother(std::span<const Fix> fixes, int axes)
    : fixes_(fixes), axes_(axes), steps_(fixes.size()) {}

double KalmanSmoother::filter(double jerk_density, std::span<const Jump> jumps) {
  Vec2 position = fixes_[0].position;
  Vec2 velocity = Vec2::Zero();
  Vec2 acceleration = Vec2::Zero();
  Covariance c{.pp = 1e4 * fixes_[0].variance, .vv = 1e4, .aa = 100};
  auto jump = jumps.begin();
  double cost = 0;
  double product = 1;  // Of the variances. One logarithm serves many.
  for (std::size_t k = 0; k < fixes_.size(); ++k) {
    const double span = k > 0 ? fixes_[k].time - fixes_[k - 1].time : 0;
    position += span * (velocity + span / 2 * acceleration);
    velocity += span * acceleration;
    c.advance(span, jerk_density);
    for (; jump != jumps.end() && jump->fix == k; ++jump) {
      const Vec3 pushed = jump->acceleration_effect();
      const Vec3 struck = jump->velocity_effect();
      c.add(jump->acceleration_variance, pushed.x(), pushed.y(), pushed.z());
      c.add(jump->velocity_variance, struck.x(), struck.y(), struck.z());
    }
    Step& step = steps_[k];
    step.predicted.row(0) = position;
    step.predicted.row(1) = velocity;
    step.predicted.row(2) = acceleration;
    step.covariance.col(0) = Vec3(c.pp, c.pv, c.pa);
    step.covariance.col(1) = Vec3(c.pv, c.vv, c.va);
    step.covariance.col(2) = Vec3(c.pa, c.va, c.aa);
    const Vec2 innovation = fixes_[k].position - position;
    const double variance = c.pp + fixes_[k].variance;
    const double weight = 1 / variance;
    position += c.pp * weight * innovation;
    velocity += c.pv * weight * innovation;
    acceleration += c.pa * weight * innovation;
    c.add(-weight, c.pp, c.pv, c.pa);
    cost += innovation.squaredNorm() * weight;
    product *= variance;
    if (k % 8 == 0) cost += axes_ * std::log(std::exchange(product, 1));
  }
  return cost + axes_ * std::log(product);
}

// The modified Bryson-Frazier recursion, which inverts no matrix.
void KalmanSmoother::smooth() {
  KinematicState score = KinematicState::Zero();
  Mat3 information = Mat3::Zero();
  for (std::size_t k = fixes_.size(); k-- > 0;) {
    Step& step = steps_[k];
    const Eigen::RowVector2d innovation = fixes_[k].position.transpose() - step.predicted.row(0);
    const double weight = 1 / (step.covariance(0, 0) + fixes_[k].variance);
    const Vec3 gain = weight * step.covariance.col(0);
    score.row(0) += (weight * innovation - gain.transpose() * score).eval();
    information.row(0) -= (gain.transpose() * information).eval();
    information.col(0) -= (information * gain).eval();
    information(0, 0) += weight;
    step.score = score;
    step.information = information;
    if (k == 0) break;
    const double span = fixes_[k].time - fixes_[k - 1].time;
    retreat_rows(score, span);
    retreat_rows(information, span);
    retreat_rows(information.transpose(), span);
  }
}

KinematicState KalmanSmoother::state(std::size_t fix) const {
  const Step& step = steps_[fix];
  return step.predicted + step.covariance * step.score;
}

double KalmanSmoother::velocity_variance(std::size_t fix) const {
  const Step& step = steps_[fix];
  const Vec3 column = step.covariance.col(1);
  return column.y() - column.dot(step.information * column);
}

}  // namespace crashreel
