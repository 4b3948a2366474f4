#pragma once

// Reads decks and tapes as the command does. Settings are text, in the deck's own units. All that
// is returned is in metres, seconds, radians and ISO axes.
//
//     const Deck deck = load_deck({"site.toml", "run.csv"}, {{"output.camera", "chase"}});

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/motion/tape.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

/// A deck key set from outside the deck, such as {"camera.side.focal", "85"}.
struct Setting {
  std::string key{};
  std::string value{};
  std::string flag = "--set";  ///< What an error about it names.
};

struct TapeTable;

/// A value of a deck that is made in code. Switches and dates are text, as TOML spells them. A
/// table of columns stands for a file, as the value of a `tape` key.
struct DeckValue {
  using List = std::vector<DeckValue>;
  using Table = std::vector<std::pair<std::string, DeckValue>>;

  std::variant<Table, List, double, std::string, std::shared_ptr<const TapeTable>> value{};
};

/// It holds either numbers, with NaN for an empty cell, or the cells as text.
struct TapeColumn {
  std::string heading{};  ///< Such as "yaw [deg]".
  std::vector<double> numbers{};
  std::vector<std::string> texts{};
};

/// A tape as columns in memory. It is read and checked as a CSV file of those columns would be. An
/// error gives its name as the file, and the row, counted from 1, as the line.
struct TapeTable {
  std::string name{};
  std::vector<TapeColumn> columns{};
  DeckValue::Table keys{};        ///< Of its `[[vehicle]]`, where the deck does not give them.
  DeckValue::Table parameters{};  ///< Its values in a sweep's results, by heading.
};

/// A deck in TOML. The paths in it are relative to the working folder.
struct DeckText {
  std::string toml{};
};

/// A file, a deck or a tape. Decks in memory count as if they were named after those in files.
using Input = std::variant<std::filesystem::path, DeckText, DeckValue::Table,
                           std::shared_ptr<const TapeTable>, std::shared_ptr<const Tape>>;

/// Plays `speed` times as fast between two times.
struct SlowMotion {
  double from = 0;
  double to = 0;
  double speed = 0.2;
};

/// What a movie does with a long time in which nothing was recorded.
enum class LongGaps : std::uint8_t { skip, keep };

/// The `[output]` table, with events resolved to times.
struct OutputSettings {
  std::optional<double> time{};
  std::optional<double> from{};
  std::optional<double> to{};
  double fps = 30;
  double speed = 1;
  std::optional<SlowMotion> slow{};
  std::optional<LongGaps> gaps{};  ///< Without it, a movie over such a gap is refused.
  std::optional<Size> size{};
  std::optional<Style> style{};
  Quality quality = Quality::standard;
  bool bare = false;
  Display display{};
  std::vector<std::string> panels{};  ///< Beside the view: "map", or as in `FigureSettings::plots`.
  std::vector<Vec3> probes{};         ///< Where `inspect` gives the illuminance.
};

/// The terrain as it was triangulated, before any of it is dropped for drawing.
struct SurveyFacts {
  std::size_t points = 0;
  std::size_t triangles = 0;
  Box3 bounds{};
};

/// An input that was given in memory, as an output's provenance records it.
struct MemoryDigest {
  std::string name{};
  std::string sha256{};
};

/// Everything that the inputs say, with defaults, units and names resolved.
struct Deck {
  Scene scene{};                      ///< Prepared.
  std::vector<CameraSpec> cameras{};  ///< Those chosen, never none. Several make a split screen.
  bool cameras_chosen = false;        ///< By the user, not by default.
  std::vector<CameraSpec> declared_cameras{};  ///< All of the deck's own, in its order.
  SurveyFacts survey{};
  std::optional<double> length_unit{};  ///< The deck's, in metres. Empty with tapes alone.
  OutputSettings output{};
  FigureSettings figure{};
  std::vector<Setting> settings{};             ///< As given.
  std::vector<std::filesystem::path> files{};  ///< Every file that was read.
  std::vector<MemoryDigest> memory_inputs{};
  Notes notes{};
  Notes warnings{};  ///< Those of the notes that say a vehicle may be misplaced.
};

/// Reads decks (`.toml`) and tapes. Throws `Error`. `tapes` and `deck_texts` are inputs in memory,
/// which count as if they were named after the files. Each text is TOML, and the paths in it are
/// relative to the working folder.
/// With `for_plots`, a table needs no positions, and is then good only for the plots figure.
Deck load_deck(const std::vector<std::filesystem::path>& inputs,
               const std::vector<Setting>& settings = {}, std::vector<Tape> tapes = {},
               const std::vector<std::string>& deck_texts = {}, bool for_plots = false,
               const Progress& progress = {});

}  // namespace crashreel
#pragma GCC visibility pop
