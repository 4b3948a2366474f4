#pragma once

#include <tbb/parallel_sort.h>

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
class GreedyEdges {
 public:
  explicit GreedyEdges(Cdt& cdt) : cdt_(cdt) {}

  void keep_all() {
    // Most pairs are known at the start, and sorting them is far kinder to the cache than a heap.
    std::vector<Pair> sorted;
    sorted.reserve(3 * cdt_.number_of_vertices());
    for (const auto& [face, corner] : cdt_.finite_edges()) {
      const VertexRef a = face->vertex(Cdt::cw(corner));
      const VertexRef b = face->vertex(Cdt::ccw(corner));
      if (face->is_constrained(corner)) {
        offer_ears(face, corner);
      } else {
        sorted.push_back(pair_of(a, b));
      }
    }
    tbb::parallel_sort(sorted);
    while (!sorted.empty() || !queue_.empty()) {
      const bool queued = !queue_.empty() && (sorted.empty() || sorted.back() < queue_.top());
      const Pair pair = queued ? queue_.top() : sorted.back();
      queued ? queue_.pop() : sorted.pop_back();
      prefetch_next(sorted);
      keep_if_free(pair.lower, pair.upper);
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

  // Pairs come from all over the survey, so what they touch is fetched ahead, a link at a time.
  static void prefetch_next(const std::vector<Pair>& sorted) {
    if (sorted.size() < 12) return;
    for (const auto end : {&Pair::lower, &Pair::upper}) {
      __builtin_prefetch(&*(sorted.end()[-12].*end));
      __builtin_prefetch(&*(sorted.end()[-8].*end)->face());
      const FaceRef face = (sorted.end()[-4].*end)->face();
      for (int corner = 0; corner < 3; ++corner) {
        __builtin_prefetch(&*face->neighbor(corner));
        __builtin_prefetch(&*face->vertex(corner));
      }
    }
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

  // Decides whether to keep the pair, if its segment leaves `from` through this face.
  bool settle_in(FaceRef face, VertexRef from, VertexRef to) {
    const int corner = face->index(from);
    const VertexRef right = face->vertex(Cdt::ccw(corner));
    const VertexRef left = face->vertex(Cdt::cw(corner));
    if (right == to) {
      const int edge = Cdt::cw(corner);
      if (face->is_constrained(edge)) return true;
      face->set_constraint(edge, true);
      face->neighbor(edge)->set_constraint(cdt_.mirror_index(face, edge), true);
      offer_ears(face, edge);
      return true;
    }
    if (cdt_.is_infinite(face) || side_of(place_of(from), place_of(to), place_of(right)) >= 0 ||
        side_of(place_of(from), place_of(to), place_of(left)) <= 0) {
      return false;
    }
    if (way_is_free(face, corner, from, to)) force_edge(from, to);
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
  std::priority_queue<Pair> queue_;
  std::vector<VertexRef> beside_;
};

}  // namespace crashreel::cgal
