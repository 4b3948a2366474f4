#pragma once

#include <algorithm>
#include <cmath>
#include <queue>
#include <vector>

#include "crashreel/scenes/terrain/constrained_delaunay-inl.hpp"

namespace crashreel::cgal {

// The greedy method, with the edges kept so far as constraints. Take the shortest pair that is
// still free. If it sees no point in the circle on it as diameter, it is a constrained Delaunay
// edge. If it sees one, that point is nearer to both ends, so it is joined to both already, and the
// pair closes an ear. So only those two kinds of pair need wait in the queue.
//
// About two Delaunay edges in five can be shown at once to cross no shorter pair. Those are kept
// first, and they cut the plane into small regions that cannot affect one another. Each region is
// then finished with a queue of its own, so the work stays in the cache however large the survey.
class GreedyEdges {
 public:
  explicit GreedyEdges(Cdt& cdt) : cdt_(cdt) {}

  void keep_all() {
    for (const auto& [face, corner] : cdt_.finite_edges()) {
      if (crosses_no_shorter_pair(face, corner)) keep(face, corner);
    }
    const std::vector<FaceRef> faces = faces_by_region();
    for (auto face = faces.begin(); face != faces.end();) {
      region_ = (*face)->info().value;
      for (; face != faces.end() && (*face)->info().value == region_; ++face) offer_from(*face);
      while (!queue_.empty()) {
        const Pair pair = queue_.top();
        queue_.pop();
        keep_if_free(pair.lower, pair.upper);
      }
    }
  }

 private:
  struct Pair {
    std::array<double, 2> legs{};  // The shorter and the longer of its spans in x and y.
    bool legs_exact = false;
    std::array<std::uint32_t, 2> indices{};
    VertexRef lower{};
    VertexRef upper{};

    [[nodiscard]] double squared_length() const { return legs[0] * legs[0] + legs[1] * legs[1]; }

    // The queue gives its greatest first, so the shorter pair is the greater.
    bool operator<(const Pair& other) const {
      const double longer_by = squared_length() - other.squared_length();
      if (std::abs(longer_by) > 2e-15 * squared_length()) return longer_by > 0;
      if (indices == other.indices) return false;
      // The many equal lengths in a grid are compared without slow exact arithmetic.
      const auto order =
          legs_exact && other.legs_exact && legs == other.legs
              ? CGAL::EQUAL
              : Kernel::Compare_distance_2()(lower->point(), upper->point(), other.lower->point(),
                                             other.upper->point());
      return order == CGAL::EQUAL ? indices > other.indices : order == CGAL::LARGER;
    }
  };

  // The sine and cosine of a face's angle.
  static std::pair<double, double> angle_at(FaceRef face, int corner) {
    const Vec2 tip = place_of(face->vertex(corner));
    const Vec2 right = (place_of(face->vertex(Cdt::ccw(corner))) - tip).normalized();
    const Vec2 left = (place_of(face->vertex(Cdt::cw(corner))) - tip).normalized();
    return {cross(right, left), right.dot(left)};
  }

  // A sufficient test. A pair that crosses the edge reaches the empty circumcircle on each side.
  // With opposite angles A and B, it is therefore longer than the edge if sin(A + B) exceeds both
  // sin A and sin B.
  [[nodiscard]] bool crosses_no_shorter_pair(FaceRef face, int corner) const {
    const FaceRef other = face->neighbor(corner);
    if (cdt_.is_infinite(face) || cdt_.is_infinite(other)) return true;
    const auto [sin_a, cos_a] = angle_at(face, corner);
    const auto [sin_b, cos_b] = angle_at(other, other->index(face));
    constexpr double rounding = 1e-9;
    return sin_a * cos_b + cos_a * sin_b > std::max(sin_a, sin_b) + rounding;
  }

  void keep(FaceRef face, int corner) {
    face->set_constraint(corner, true);
    face->neighbor(corner)->set_constraint(cdt_.mirror_index(face, corner), true);
  }

  // Gives each face the number of its region, which is the faces that no kept edge separates.
  std::vector<FaceRef> faces_by_region() {
    std::vector<FaceRef> faces;
    faces.reserve(cdt_.number_of_faces());
    for (const FaceRef seed : cdt_.finite_face_handles()) {
      const auto region = static_cast<std::uint32_t>(faces.size());
      const auto add = [&](FaceRef face) {
        if (face->info().value != no_face) return;
        face->info().value = region;
        faces.push_back(face);
      };
      add(seed);
      for (std::size_t i = region; i < faces.size(); ++i) {
        for (int corner = 0; corner < 3; ++corner) {
          if (!faces[i]->is_constrained(corner)) add(faces[i]->neighbor(corner));
        }
      }
    }
    return faces;
  }

  static Pair pair_of(VertexRef a, VertexRef b) {
    if (a->info().value > b->info().value) std::swap(a, b);
    const Vec2 span = place_of(b) - place_of(a);
    // Undoing a subtraction from its larger term is exact, so it shows any rounding.
    const bool exact = place_of(b) - span == place_of(a) && place_of(a) + span == place_of(b);
    return {{span.cwiseAbs().minCoeff(), span.cwiseAbs().maxCoeff()},
            exact,
            {a->info().value, b->info().value},
            a,
            b};
  }

  void offer(VertexRef a, VertexRef b) { queue_.push(pair_of(a, b)); }

  // Rotates about the edge's end `tip` to the next kept edge, and queues the ear between them. Only
  // an obtuse ear that is not yet a triangle needs to be queued.
  void offer_ear(FaceRef face, VertexRef tip, VertexRef end) {
    VertexRef last = end;
    for (bool first = true; !cdt_.is_infinite(face); first = false) {
      const int behind = face->index(last);
      last = face->vertex(3 - behind - face->index(tip));
      if (face->is_constrained(behind)) {
        if (!first && CGAL::angle(end->point(), tip->point(), last->point()) != CGAL::ACUTE) {
          offer(end, last);
        }
        return;
      }
      face = face->neighbor(behind);
    }
  }

  // Over all of a region's faces, this queues each of its edges and ears once.
  void offer_from(FaceRef face) {
    for (int corner = 0; corner < 3; ++corner) {
      const VertexRef a = face->vertex(Cdt::cw(corner));
      const VertexRef b = face->vertex(Cdt::ccw(corner));
      if (face->is_constrained(corner)) {
        offer_ear(face, a, b);
      } else if (a < b) {
        offer(a, b);
      }
    }
  }

  void offer_ears(FaceRef face, int corner) {
    const VertexRef a = face->vertex(Cdt::cw(corner));
    const VertexRef b = face->vertex(Cdt::ccw(corner));
    for (const FaceRef side : {face, face->neighbor(corner)}) {
      offer_ear(side, a, b);
      offer_ear(side, b, a);
    }
  }

  // Gathers the corners of the triangles between the two; false if a kept edge or a point is in
  // the way. `face` and `corner` start as the first edge to be crossed.
  bool way_is_free(FaceRef face, int corner, VertexRef from, VertexRef to) {
    beside_ = {from, face->vertex(Cdt::cw(corner)), face->vertex(Cdt::ccw(corner))};
    while (!face->is_constrained(corner)) {
      const FaceRef next = face->neighbor(corner);
      const int apex = next->index(face);
      beside_.push_back(next->vertex(apex));
      if (beside_.back() == to) return true;
      const int side = side_of(place_of(from), place_of(to), place_of(beside_.back()));
      if (side == 0) return false;
      corner = side > 0 ? Cdt::ccw(apex) : Cdt::cw(apex);
      face = next;
    }
    return false;
  }

  void force_edge(VertexRef from, VertexRef to) {
    cdt_.insert_constraint(from, to);
    std::ranges::sort(beside_);
    for (const VertexRef vertex : beside_) {
      auto other = cdt_.incident_vertices(vertex);
      for (const auto first = other; true;) {
        if (vertex < VertexRef(other) && std::ranges::binary_search(beside_, VertexRef(other))) {
          offer(vertex, other);
        }
        if (++other == first) break;
      }
    }
    FaceRef face;
    int corner = 0;
    cdt_.is_edge(from, to, face, corner);
    offer_ears(face, corner);
  }

  // Decides whether to keep the pair, if its segment leaves `from` through this face. A pair that
  // lies in another region is left for that region's turn.
  bool settle_in(FaceRef face, VertexRef from, VertexRef to) {
    const int corner = face->index(from);
    const VertexRef right = face->vertex(Cdt::ccw(corner));
    const VertexRef left = face->vertex(Cdt::cw(corner));
    const bool in_region = face->info().value == region_ || face->info().value == no_face;
    if (right == to) {
      const int edge = Cdt::cw(corner);
      if (face->is_constrained(edge) || !in_region) return true;
      keep(face, edge);
      offer_ears(face, edge);
      return true;
    }
    if (cdt_.is_infinite(face) || side_of(place_of(from), place_of(to), place_of(right)) >= 0 ||
        side_of(place_of(from), place_of(to), place_of(left)) <= 0) {
      return false;
    }
    if (in_region && way_is_free(face, corner, from, to)) force_edge(from, to);
    return true;
  }

  // Rotates about both ends alternately, since one of them may have very many edges.
  void keep_if_free(VertexRef a, VertexRef b) {
    auto around_a = cdt_.incident_faces(a);
    auto around_b = cdt_.incident_faces(b);
    const auto first_a = around_a;
    const auto first_b = around_b;
    while (!settle_in(around_a, a, b) && !settle_in(around_b, b, a)) {
      if (++around_a == first_a || ++around_b == first_b) return;
    }
  }

  Cdt& cdt_;
  std::uint32_t region_ = 0;  // The one being finished. Faces made since it began have no number.
  std::priority_queue<Pair> queue_;
  std::vector<VertexRef> beside_;
};

}  // namespace crashreel::cgal
