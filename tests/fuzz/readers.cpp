// Gives each input to one of our readers. Run it through scripts/fuzz.sh, in a folder of its own.
//
// The first line of an input is the reader's name, a file's extension, and options as KEY=VALUE,
// parted by bars. The rest is the file.

#include "crashreel/formats/tapes/readers.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "crashreel/formats/clouds/cloud_file.hpp"
#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/decks/starter_deck.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/lamps/ies_file.hpp"
#include "crashreel/formats/models/completeness.hpp"
#include "crashreel/formats/models/model_file.hpp"
#include "crashreel/formats/pictures/provenance_reader.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/tape_file.hpp"
#include "crashreel/formats/terrain/dxf_outline.hpp"
#include "crashreel/formats/terrain/side_files.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"
#include "crashreel/jobs/sweeps/pattern.hpp"
#include "crashreel/jobs/sweeps/runs.hpp"
#include "crashreel/scenes/clouds/ground.hpp"
#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/motion/inferred_ground.hpp"
#include "crashreel/scenes/terrain/tiles.hpp"

namespace crashreel {
namespace {

struct FuzzCase {
  std::filesystem::path file{};
  std::vector<Setting> options{};
};

void require(bool holds, std::string_view fault) {
  if (holds) return;
  fmt::print(stderr, "FINDING: {}\n", fault);
  std::abort();
}

void check_poses(const Motion& motion) {
  for (const double share : {0.0, 0.3, 0.5, 0.9, 1.0}) {
    const Pose pose = motion.nearest(std::lerp(motion.start(), motion.end(), share));
    require(pose.to_world().matrix().allFinite(), "a pose is not finite");
    for (const auto& wheel : pose.wheels)
      require(wheel.center.allFinite(), "a wheel is not finite");
  }
}

TapeOptions tape_options_of(const FuzzCase& input) {
  TapeOptions options;
  for (const auto& [key, value, flag] : input.options) {
    const Given<std::string> given{value, {flag}};
    if (key == "units") {
      options.units = given;
    } else if (key == "axes") {
      options.axes = given;
    } else if (key == "body_axes") {
      options.body_axes = given;
    } else if (key == "sheet") {
      options.sheet = given;
    } else if (key == "reference") {
      options.reference = given;
    } else if (key == "ids") {
      options.ids.push_back(given);
    } else if (key == "rate") {
      options.rate = {parse_number(value).value_or(0), {flag}};
    } else {
      options.columns[key] = given;
    }
  }
  return options;
}

void fuzz_tape(const FuzzCase& input) {
  TapeOrigin origin;
  TapeFile file = read_tape_file(input.file, tape_options_of(input), origin);
  const Ground ground = inferred_ground(file.tapes);
  for (Tape& tape : file.tapes) check_poses(complete_motion(std::move(tape), ground));
}

/// The first line stands for the .vs file, and the rest for the .vsb.
void fuzz_carsim(const FuzzCase& input) {
  const InputFile file(input.file);
  std::string_view rows = file.bytes();
  const std::string_view header = take_line(rows);
  read_text_record(carsim_as_table(header, input.file, rows, input.file), input.file, {});
}

// A few bytes of DXF can fairly ask for millions of points, which the sanitisers make too slow.
bool has_large_arrays(const FuzzCase& input) {
  if (extension_of(input.file) != ".dxf") return false;
  const InputFile file(input.file);
  const DxfOutline outline = outline_of_dxf(without_byte_order_mark(file.bytes()), input.file);
  double copies = 1;
  for (const DxfEntity& entity : outline.entities)
    copies *= entity.insert ? entity.insert->counts.prod() : 1;
  return copies > 1000;
}

void fuzz_model(const FuzzCase& input) {
  if (!has_large_arrays(input)) read_model(input.file, {"--model"});
}

void fuzz_terrain(const FuzzCase& input) {
  TerrainOptions options{.named_at = {"--terrain"}};
  for (const auto& [key, value, flag] : input.options) {
    if (key == "order") options.order = value;
    if (key == "surface") options.surface = value;
    if (key == "method") options.method = tin_method(value, {flag});
    if (key == "feet") options.fallback_unit = foot;
  }
  if (has_large_arrays(input)) return;
  const Tin tin = read_terrain(input.file, options).tin;
  if (tin.fills_hull) {
    require(
        delaunay_by_tiles(tin.points, 6).triangles.size() == delaunay(tin.points).triangles.size(),
        "tiles give other triangles");
  }
  const Ground ground(tin);
  require(std::isfinite(ground.height(in_plan(ground.bounds().center()))),
          "a height is not finite");
}

void fuzz_scan(const FuzzCase& input) {
  const CloudFile file = read_cloud(input.file, {.reading = {.named_at = {"--scan"}}});
  for (const Vec3& point : find_ground({&file.cloud, 1}).points) {
    require(point.allFinite(), "a point of the ground is not finite");
  }
}

void fuzz_deck(const FuzzCase& input) {
  const Deck deck = load_deck({input.file}, input.options);
  for (const Vehicle& vehicle : deck.scene.vehicles) check_poses(vehicle.motion);
}

void fuzz_starter(const FuzzCase& input) {
  Notes notes;
  starter_deck({input.file}, input.options, ".", notes);
}

void fuzz_pattern(const FuzzCase& input) {
  const Pattern pattern(std::string(InputFile(input.file).bytes()), {"tape", "camera.side.focal"});
  require(!pattern.filled({"../%d", "85"}).empty(), "a pattern gave no name");
}

void fuzz_mesh(const FuzzCase& input) {
  if (extension_of(input.file) == ".stl") {
    check_stl_complete(InputFile(input.file).bytes(), input.file);
  } else if (usual_up_axis(input.file) == UpAxis::z) {
    read_model(input.file, {"--model"});
  }
}

void fuzz_ies(const FuzzCase& input) {
  const PhotometricWeb web = read_ies(input.file, {"--ies"}).web;
  for (const Vec3& way : {Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(-0.6, -0.8, 0), Vec3(0, 0.6, 0.8)}) {
    require(web.toward(way) >= 0 && std::isfinite(web.toward(way)), "an intensity is not valid");
  }
}

void fuzz_world_file(const FuzzCase&) {
  std::vector<std::filesystem::path> files;
  read_world_file("input.png", files);
}

const std::map<std::string_view, void (*)(const FuzzCase&)> fuzzed_readers{
    {"tape", fuzz_tape},
    {"carsim", fuzz_carsim},
    {"runs", [](const FuzzCase& input) { read_study({input.file}); }},
    {"deck", fuzz_deck},
    {"init", fuzz_starter},
    {"pattern", fuzz_pattern},
    {"network", [](const FuzzCase& input) { load_deck({input.file}, input.options); }},
    {"terrain", fuzz_terrain},
    {"scan", fuzz_scan},
    {"mesh", fuzz_mesh},
    {"model", fuzz_model},
    {"ies", fuzz_ies},
    {"world", fuzz_world_file},
    {"provenance", [](const FuzzCase& input) { read_provenance(input.file); }}};

/// Empty unless the line names a reader and a plain extension.
std::optional<FuzzCase> case_of(const std::vector<std::string_view>& words) {
  if (words.size() < 2 || !fuzzed_readers.contains(words[0]) || words[1].size() > 8 ||
      words[1].find_first_not_of("abcdefghijklmnopqrstuvwxyz4") != std::string_view::npos) {
    return std::nullopt;
  }
  FuzzCase input{fmt::format("input.{}", words[1])};
  for (const std::string_view word : std::span(words).subspan(2)) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) continue;
    input.options.push_back(
        {std::string(word.substr(0, equals)), std::string(word.substr(equals + 1))});
  }
  return input;
}

}  // namespace
}  // namespace crashreel

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace crashreel;
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  std::string_view bytes(data, size);
  const std::string_view line = take_line(bytes);
  // As on a command line, no option can hold a null.
  const std::vector<std::string_view> words = words_of(line.substr(0, line.find('\0')), "|");
  const std::optional<FuzzCase> input = case_of(words);
  if (!input) return -1;

  std::ofstream(input->file, std::ios::binary) << bytes;
  try {
    fuzzed_readers.at(words[0])(*input);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    // A list of runs may fairly be empty, which is the fault of no one line.
    require(words[0] == "runs" || message.find(": ") < message.rfind('\n'),
            fmt::format("an error names no place: {}", message));
  }
  std::filesystem::remove(input->file);
  return 0;
}
