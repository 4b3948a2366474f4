// The events of the simulated example runs, against plain arithmetic on the rows of their tapes.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <sstream>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

constexpr double two_rows = 0.02;

struct PlainRow {
  double time = 0;
  Vec3 centre{};
  Mat3 turn{};
  std::array<Vec3, 4> hubs{};
  Vec3 velocity = Vec3::Zero();  // From the row before.
};

struct PlainTape {
  std::map<std::string, double> size{};
  std::vector<PlainRow> rows{};

  explicit PlainTape(const std::string& name) {
    std::istringstream text(
        testing::read_text(testing::project_file("examples/runs/" + name + ".tape")));
    for (std::string line; std::getline(text, line);) {
      if (line[0] == '#') {
        size[line.substr(2, line.find(':') - 2)] = std::atof(&line[line.find(':') + 1]);
      } else if (line[0] != 't') {
        std::ranges::replace(line, ',', ' ');
        add_row(std::istringstream(line));
      }
    }
  }

  void add_row(std::istringstream line) {
    std::array<double, 14> cell{};
    for (double& value : cell) line >> value;
    const auto about = [](const Vec3& axis, double angle) {
      return Eigen::AngleAxisd(radians(angle), axis).matrix();
    };
    PlainRow row{cell[0],
                 {cell[1], cell[2], cell[3]},
                 about(Vec3::UnitZ(), cell[6]) * about(Vec3::UnitY(), cell[5]) *
                     about(Vec3::UnitX(), cell[4])};
    for (std::size_t right = 0; right < 2; ++right) {
      const double side = right == 0 ? 0.5 : -0.5;
      const double rear = side * size["rear_track"];
      row.hubs[right] =
          row.centre + row.turn * Vec3(size["cg_to_front_axle"], side * size["front_track"],
                                       cell[8 - right] - size["front_drop"]);
      row.hubs[2 + right] = row.centre + row.turn * Vec3(-size["cg_to_rear_axle"], rear,
                                                         cell[11] - size["rear_drop"] +
                                                             rear * std::sin(radians(cell[12])));
    }
    if (!rows.empty())
      row.velocity = (row.centre - rows.back().centre) / (row.time - rows.back().time);
    rows.push_back(row);
  }

  [[nodiscard]] const PlainRow& first(const std::function<bool(const PlainRow&)>& holds,
                                      double after = 0) const {
    return rows.at(static_cast<std::size_t>(
        std::ranges::find_if(rows,
                             [&](const PlainRow& row) { return row.time > after && holds(row); }) -
        rows.begin()));
  }

  // A front corner, at the height of the centre of gravity. The left is side 1.
  [[nodiscard]] Vec3 corner(const PlainRow& row, double side) const {
    return row.centre + row.turn * Vec3(size.at("cg_to_front_axle") + size.at("front_overhang"),
                                        side * size.at("width") / 2, 0);
  }

  [[nodiscard]] bool flying(const PlainRow& row,
                            const std::function<double(double)>& height_at_x) const {
    return std::ranges::all_of(row.hubs, [&](const Vec3& hub) {
      return hub.z() - height_at_x(hub.x()) > size.at("wheel_radius") + 0.03;
    });
  }
};

std::vector<Event> example_events(const std::string& deck, const std::string& tape = "") {
  std::vector inputs{testing::project_file("examples/decks/" + deck + ".toml")};
  if (!tape.empty()) inputs.push_back(testing::project_file("examples/runs/" + tape + ".tape"));
  return find_events(load_deck(inputs).scene);
}

std::vector<Event> only(std::vector<Event> events, EventKind kind, std::size_t vehicle = 0) {
  std::erase_if(events,
                [&](const Event& event) { return event.kind != kind || event.vehicle != vehicle; });
  return events;
}

TEST(ExampleRuns, TheJumpIsOneFlight) {
  const PlainTape tape("jump");
  const auto ramps = [](double x) {
    if (x > 15 && x < 23) return (x - 15) / 8 * 1.4;
    return x > 33 && x < 45 ? (45 - x) / 10 : 0;
  };
  const double up = tape.first([&](const PlainRow& row) { return tape.flying(row, ramps); }).time;
  const double down =
      tape.first([&](const PlainRow& row) { return !tape.flying(row, ramps); }, up).time;
  const auto events = example_events("jump");
  ASSERT_EQ(events.size(), 2U);
  EXPECT_NEAR(only(events, EventKind::airborne)[0].time, up, two_rows);
  EXPECT_NEAR(only(events, EventKind::landing).at(0).time, down, two_rows);
}

TEST(ExampleRuns, ThePickupRollsThreeTimesAcrossTheClearZone) {
  const PlainTape tape("rollover");
  const auto events = example_events("rollover");
  const auto rolls = only(events, EventKind::rollover);
  ASSERT_EQ(rolls.size(), 3U);
  double upright = 0;
  for (const Event& roll : rolls) {
    const double over =
        tape.first([](const PlainRow& row) { return row.turn(2, 2) < 0; }, upright).time;
    EXPECT_NEAR(roll.time, over - 0.005, 0.005);
    upright = tape.first([](const PlainRow& row) { return row.turn(2, 2) > 0; }, over).time;
  }
  // The first jolt after its wheels have left the ground.
  const PlainRow& jolt = tape.first(
      [](const PlainRow& row) { return (row.velocity - (&row - 1)->velocity).norm() > 0.25; }, 1.5);
  EXPECT_NEAR(only(events, EventKind::body_contact).at(0).time, jolt.time - 0.01, two_rows);
  const auto past = [&](double y) {
    return tape.first([&](const PlainRow& row) { return row.centre.y() < y; }).time;
  };
  EXPECT_NEAR(only(events, EventKind::zone_entry).at(0).time, past(-3.6) - 0.005, 0.005);
  EXPECT_NEAR(only(events, EventKind::zone_exit).at(0).time, past(-12.6) - 0.005, 0.005);
  EXPECT_TRUE(only(events, EventKind::collision).empty());
}

TEST(ExampleRuns, TheSedanLeavesTheDeckWithoutHittingIt) {
  const PlainTape tape("end-over-end");
  const auto events = example_events("end-over-end");
  const auto deck = [](double x) { return x < 10 ? 7.0 : 0.0; };
  EXPECT_NEAR(only(events, EventKind::airborne).at(0).time,
              tape.first([&](const PlainRow& row) { return tape.flying(row, deck); }).time,
              two_rows);
  const auto contacts = only(events, EventKind::body_contact);
  const auto street = std::ranges::find(contacts, "", &Event::object);
  ASSERT_NE(street, contacts.end());
  EXPECT_NEAR(street->time,
              tape.first([&](const PlainRow& row) { return tape.corner(row, 0).z() < 0.1; }).time,
              two_rows);
  EXPECT_TRUE(only(events, EventKind::collision).empty());
}

TEST(ExampleRuns, TheSkidOnlyComesToRest) {
  const auto events = example_events("skid");
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].kind, EventKind::rest);
  EXPECT_NEAR(
      events[0].time,
      PlainTape("skid").first([](const PlainRow& row) { return row.velocity.norm() < 0.1; }).time,
      two_rows);
}

TEST(ExampleRuns, EachRunOfTheStudyStrikesTheBarrierAtItsSpeedAndAngle) {
  for (const auto& [speed, angle] : {std::pair(70, 10), {70, 25}, {85, 15}, {100, 20}}) {
    const std::string name = "sweep/v" + std::to_string(speed) + "_a" + std::to_string(angle);
    const PlainTape tape(name);
    // The barrier starts to push it back.
    const double push = tape.first(
                                [&](const PlainRow& row) {
                                  return row.velocity.y() > tape.rows[30].velocity.y() + 0.15;
                                },
                                0.3)
                            .time;
    const Event hit = only(example_events("barrier", name), EventKind::collision).at(0);
    EXPECT_NEAR(hit.time, push - 0.005, two_rows) << name;
    EXPECT_NEAR(*hit.speed * 3.6, speed, 1) << name;
    EXPECT_NEAR(degrees(*hit.angle), angle, 0.3) << name;
    EXPECT_LT(hit.exit_speed.value(), *hit.speed) << name;
  }
}

TEST(ExampleRuns, TheDriversSeeEachOtherPastTheShopAndCollide) {
  const PlainTape sedan("junction-sedan");
  const PlainTape pickup("junction-pickup");
  const auto events = example_events("junction");
  const PlainRow& contact = sedan.first([&](const PlainRow& row) {
    return sedan.corner(row, 0).x() > 1.8 - pickup.size.at("width") / 2;
  });
  ASSERT_EQ(only(events, EventKind::collision).size(), 1U);
  const Event hit = only(events, EventKind::collision)[0];
  EXPECT_NEAR(hit.time, contact.time, two_rows);
  EXPECT_NEAR(*hit.speed, (&contact - 1)->velocity.norm(), 0.15);
  EXPECT_NEAR(degrees(*hit.angle), 90, 0.5);

  const Vec3 eye = driver_eye(typical_dimensions(VehicleType::sedan));
  const Vec2 shop(-7, -7);
  const PlainRow& seen = sedan.first([&](const PlainRow& row) {
    const Vec3 nose =
        pickup.corner(pickup.rows[static_cast<std::size_t>(&row - sedan.rows.data())], -1);
    const Vec2 from = in_plan(row.centre + row.turn * eye);
    return cross(shop - from, in_plan(nose) - from) > 0;
  });
  const Event sighted = only(events, EventKind::sighted).at(0);
  EXPECT_NEAR(sighted.time, seen.time, two_rows);
  EXPECT_NEAR(sighted.sight->time_to_collision.value(), hit.time - sighted.time, 1e-9);
}

// The path bends by 2° just after this exit, so the rows after it would give another angle.
TEST(ExampleExit, HasTheAngleOfThePathAtThatInstant) {
  const Scene scene = load_deck({testing::project_file("examples/decks/barrier.toml"),
                                 testing::project_file("examples/runs/sweep/v70_a25.tape")})
                          .scene;
  const Event hit = find_events(scene, EventKind::collision).at(0);
  const PlainTape tape("sweep/v70_a25");
  const auto after =
      std::ranges::lower_bound(tape.rows, hit.exit_time.value(), {}, &PlainRow::time);
  EXPECT_NEAR(degrees(hit.exit_angle.value()),
              degrees(std::atan2(after->velocity.y(), after->velocity.x())), 0.2);
}

}  // namespace
}  // namespace crashreel
