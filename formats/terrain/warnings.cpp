#include "crashreel/formats/terrain/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "crashreel/scenes/terrain/repeats.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_warnings_listed = 10;

// Reports the few largest warnings of one kind, and counts the rest.
class Warnings {
 public:
  void add(double size, std::size_t point) { found_.emplace_back(-size, point); }

  void tell(Survey& survey, const char* kind,
            const std::function<std::string(std::size_t)>& words) {
    const std::size_t told = std::min(found_.size(), most_warnings_listed);
    std::ranges::partial_sort(found_, found_.begin() + static_cast<std::ptrdiff_t>(told));
    for (std::size_t i = 0; i < told; ++i) {
      survey.note(survey.source_of(found_[i].second).line, words(found_[i].second));
    }
    if (told < found_.size())
      survey.note(0, fmt::format("and {} more {}", found_.size() - told, kind));
  }

 private:
  std::vector<std::pair<double, std::size_t>> found_;
};

std::string place_in_words(const Vec3& point) {
  return fmt::format("({:.12g}, {:.12g})", point.x(), point.y());
}

void drop_repeats(Survey& survey, const std::vector<Repeat>& repeats) {
  if (!survey.faces.empty()) {
    std::vector<std::uint32_t> new_index(survey.points.size());
    for (std::uint32_t i = 0, passed = 0; i < new_index.size(); ++i) {
      const bool repeated = passed < repeats.size() && repeats[passed].point == i;
      new_index[i] = repeated ? new_index[repeats[passed++].first] : i - passed;
    }
    for (Triangle& face : survey.faces) {
      for (std::uint32_t& corner : face) corner = new_index[corner];
    }
  }
  erase_repeats(survey.points, repeats);
  erase_repeats(survey.lines, repeats);
}

// A point's neighbours, with heights measured from its own.
struct Surroundings {
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -std::numeric_limits<float>::infinity();
  float nearest_squared = std::numeric_limits<float>::infinity();

  void add(const Vec3& step) {
    lowest = std::min(lowest, static_cast<float>(step.z()));
    highest = std::max(highest, static_cast<float>(step.z()));
    nearest_squared = std::min(nearest_squared, static_cast<float>(in_plan(step).squaredNorm()));
  }
};

std::vector<Surroundings> surroundings_in(const Tin& tin) {
  std::vector<Surroundings> around(tin.points.size());
  for (std::size_t face = 0; face < tin.triangles.size(); ++face) {
    // The points are in the file's order, and so may be anywhere in memory.
    for (const std::uint32_t ahead : tin.triangles[std::min(face + 16, tin.triangles.size() - 1)]) {
      __builtin_prefetch(&tin.points[ahead]);
      __builtin_prefetch(&around[ahead]);
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = tin.triangles[face][corner];
      const std::uint32_t to = tin.triangles[face][(corner + 1) % 3];
      const Vec3 step = tin.points[to] - tin.points[from];
      around[from].add(step);
      // The triangle across an edge adds its other direction.
      if (tin.neighbours[face][corner] == no_face) around[to].add(-step);
    }
  }
  return around;
}

double usual_spacing(const std::vector<Surroundings>& around) {
  std::vector<float> squares;
  for (std::size_t i = 0; i < around.size(); i += around.size() / 1000 + 1) {
    squares.push_back(around[i].nearest_squared);
  }
  const auto middle = squares.begin() + std::ssize(squares) / 2;
  std::ranges::nth_element(squares, middle);
  return std::sqrt(*middle);
}

}  // namespace

void merge_repeats(Survey& survey, const Vec3& scale) {
  if (survey.gridded || survey.scanned) return;
  const bool walls = !survey.faces.empty();
  if (walls) drop_repeats(survey, repeats_in(survey.points, Alike::in_space));
  const std::vector<Repeat> repeats = repeats_in(survey.points, Alike::in_plan);
  Warnings clashes;
  for (const auto& [point, first] : repeats) {
    const double step = std::abs(survey.points[point].z() - survey.points[first].z());
    if (step > 0) clashes.add(step, point);
  }
  clashes.tell(survey, "places with two heights", [&](std::size_t i) {
    const Vec3 point = survey.points[i].cwiseQuotient(scale);
    const std::size_t first = std::ranges::lower_bound(repeats, i, {}, &Repeat::point)->first;
    const std::size_t line = survey.source_of(first).line;
    return fmt::format("two heights at {}: {:.10g} here and {:.10g} {}; {}", place_in_words(point),
                       point.z(), survey.points[first].z() / scale.z(),
                       line > 0 ? fmt::format("on line {}", line) : "earlier",
                       walls ? "they are drawn as a step" : "the earlier is used");
  });
  if (!walls) drop_repeats(survey, repeats);
}

void note_lone_points(const Tin& tin, const Vec3& scale, double exaggeration, Survey& survey) {
  const std::vector<Surroundings> around = surroundings_in(tin);
  const double spacing = usual_spacing(around);
  const auto gap_of = [&](std::size_t i) { return std::max(around[i].lowest, -around[i].highest); };
  Warnings spikes;
  Warnings strays;
  for (std::size_t i = 0; i < around.size(); ++i) {
    const double nearest = std::sqrt(around[i].nearest_squared);
    if (!std::isfinite(nearest)) continue;
    const double gap = gap_of(i);
    if (gap > 1 && gap > 2 * (around[i].highest - around[i].lowest) &&
        gap * exaggeration > nearest / 2) {
      spikes.add(gap, i);
    }
    if (nearest > 2000 && nearest > 500 * spacing) strays.add(nearest, i);
  }
  spikes.tell(survey, "lone points far from their neighbours' height", [&](std::size_t i) {
    const Vec3 point = tin.points[i].cwiseQuotient(scale);
    return fmt::format(
        "the point at {}, of height {:.10g}, is {:.1f} {} all its neighbours; it was kept",
        place_in_words(point), point.z(), gap_of(i) / scale.z(),
        around[i].lowest > 0 ? "below" : "above");
  });
  strays.tell(survey, "points far from all others", [&](std::size_t i) {
    return fmt::format("the point at {} is {:.0f} from any other; it was kept",
                       place_in_words(tin.points[i].cwiseQuotient(scale)),
                       std::sqrt(around[i].nearest_squared) / scale.x());
  });
}

}  // namespace crashreel
