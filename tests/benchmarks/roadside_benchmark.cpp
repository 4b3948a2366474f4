#include <benchmark/benchmark.h>

#include <cmath>

#include "build_site.hpp"
#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "maze.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

void time_layout(benchmark::State& state, const SiteLayout& layout) {
  for ([[maybe_unused]] auto round : state) {
    Site site;
    build_site(site, layout);
    benchmark::DoNotOptimize(site);
  }
}

void time_events(benchmark::State& state, const Scene& scene) {
  for ([[maybe_unused]] auto round : state) {
    state.counters["events"] = static_cast<double>(find_events(scene).size());
  }
}

void build_maze(benchmark::State& state) {
  time_layout(state, {.solids = testing::maze_walls(32, 1)});
}

void build_street_grid(benchmark::State& state) {
  SiteLayout layout;
  const auto streets = static_cast<int>(state.range());
  for (int i = 0; i < streets; ++i) {
    layout.roads.push_back({.path = {{-50, 100 * i}, {100 * streets, 100 * i}}});
    layout.roads.push_back({.path = {{100 * i, -50}, {100 * i, 100 * streets}}});
  }
  time_layout(state, layout);
}

void build_guardrail(benchmark::State& state) {
  const Vec2 end(static_cast<double>(state.range()), 0);
  time_layout(state, {.barriers = {{.path = {{}, {end}}, .profile = BarrierProfile::w_beam}}});
}

void events_of_example(benchmark::State& state, const std::string& name) {
  time_events(state, load_deck({testing::project_file("examples/decks/" + name + ".toml")}).scene);
}

// A minute of four lanes at ten rows a second, between a barrier and a thousand walls.
void events_of_traffic(benchmark::State& state) {
  auto site = std::make_shared<Site>();
  build_site(*site, {.solids = testing::maze_walls(32, 1),
                     .barriers = {{.path = {{{-2000, -15}}, {{2000, -15}}}}}});
  Scene scene{.site = site};
  const Dimensions size = typical_dimensions(VehicleType::sedan);
  for (int car = 0; car < state.range(); ++car) {
    const int lane = car % 4;
    std::vector<MotionRow> rows;
    for (int row = 0; row <= 600; ++row) {
      const double x = (20 + 3 * lane) * row * 0.1 - 6 * car - 300;
      rows.push_back(
          {row * 0.1, {x, -2 - 3.6 * lane + 0.2 * std::sin(x / 50), size.ride_height()}});
    }
    scene.vehicles.push_back({std::to_string(car), size, Motion(size, rows)});
  }
  prepare_scene(scene);
  time_events(state, scene);
}

BENCHMARK(build_maze)->Unit(benchmark::kMillisecond);
BENCHMARK(build_street_grid)->Arg(1)->Arg(10)->Arg(30)->Unit(benchmark::kMillisecond);
BENCHMARK(build_guardrail)->Arg(100)->Arg(10'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(events_of_example, rollover, "rollover")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(events_of_example, junction, "junction")->Unit(benchmark::kMillisecond);
BENCHMARK(events_of_traffic)->Arg(20)->Arg(200)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace crashreel
