#pragma once

// What nearly every file takes from other libraries. A build that compiles one file at a time would
// spend most of its time on this. None of our own headers is here, so that build fails where a file
// leaves one out.

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

// Nothing calls these. They make the compiler instantiate Eigen's commonest expressions once, which
// saves a quarter of each file's time.
namespace precompiled {

template <class Vector>
double vector_expressions(Vector a, const Vector& b, typename Vector::Scalar s) {
  std::vector<Vector> list{a + b,
                           a - b,
                           a * s,
                           s * a,
                           a / s,
                           -a,
                           a + b * s,
                           a + s * b,
                           a - b * s,
                           a - s * b,
                           (a + b) / s,
                           (a - b) * s,
                           (a - b) / s,
                           a + (b - a) * s,
                           a + s * (b - a),
                           a.normalized(),
                           (a - b).normalized(),
                           Vector::Zero(),
                           Vector::UnitX(),
                           Vector::Constant(s),
                           a.cwiseMin(b),
                           a.cwiseMax(b),
                           a.cwiseAbs()};
  a += b;
  a -= b;
  a *= s;
  a /= s;
  a += b * s;
  a += s * b;
  a = a + b;
  list.push_back(a);
  list.insert(list.end(), list.begin(), list.end());
  Eigen::AlignedBox<typename Vector::Scalar, Vector::RowsAtCompileTime> box(a, b);
  box.extend(a).extend(box);
  list = {box.center(), box.sizes()};
  if (a == b || !a.allFinite() || box.isEmpty() || box.contains(a) || box.intersects(box)) return 0;
  return a.dot(b) + (a - b).dot(b) + a.norm() + (a - b).norm() + a.squaredNorm() +
         (a - b).squaredNorm() + a.maxCoeff() + a.minCoeff();
}

inline double expressions(Eigen::Vector2d p, Eigen::Vector3d v, Eigen::Isometry3d t) {
  using Eigen::Vector3d;
  Eigen::Matrix3d m = Eigen::Matrix3d::Identity();
  m = m * Eigen::AngleAxisd(1, v).toRotationMatrix();
  t.linear() = m * m;
  t.translation() = v;
  t = t * Eigen::Isometry3d::Identity();
  t = t.inverse();
  const Eigen::Vector3f f = v.cast<float>();
  const std::array<Vector3d, 10> all{v.cross(v),
                                     (v - v).cross(v - v),
                                     m * v,
                                     m.transpose() * v,
                                     m.col(0),
                                     t * v,
                                     t.linear() * v,
                                     t.translation(),
                                     f.cast<double>(),
                                     Eigen::AlignedBox3d(v, v).transformed(t).min()};
  p = Eigen::Rotation2Dd(1) * Eigen::Vector2d(v.head<2>());
  return vector_expressions(p, p, 1) + vector_expressions(v, all[0], 1) +
         vector_expressions(f, f, 1);
}

}  // namespace precompiled
