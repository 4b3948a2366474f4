#include "crashreel/jobs/loaded_scene.hpp"

#include <fmt/format.h>
#include <tbb/concurrent_queue.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <iterator>
#include <limits>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/scene_lookup.hpp"
#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/jobs/drafts.hpp"
#include "crashreel/jobs/inspection.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/jobs/render.hpp"
#include "crashreel/jobs/screen.hpp"
#include "crashreel/jobs/timeline.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"

namespace crashreel {
namespace {

using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

FileStamp stamp_of(const std::filesystem::path& file) {
  std::error_code absent;
  return {std::filesystem::last_write_time(file, absent), std::filesystem::file_size(file, absent)};
}

std::string settings_key(const std::vector<Setting>& settings) {
  std::string key;
  for (const Setting& setting : settings) key += setting.key + '\0' + setting.value + '\0';
  return key;
}

Value text_value(const std::string& key, const std::string& text, const std::string& source) {
  return {.kind = Value::Kind::text,
          .key = key,
          .written = text,
          .origin = std::make_shared<Origin>(Origin{.name = source, .is_flag = true})};
}

RgbImage rgb_of(const Image& image) {
  const auto width = static_cast<std::size_t>(image.size.width);
  RgbImage rgb{image.size, std::make_unique_for_overwrite<std::uint8_t[]>(3 * image.pixels.size())};
  tbb::parallel_for(0, image.size.height, [&](int y) {
    const Pixel* const from = image.row(y);
    std::uint8_t* const to = rgb.bytes.get() + 3 * width * static_cast<std::size_t>(y);
    // One store a pixel. The next overwrites its spare byte.
    for (std::size_t x = 0; x + 1 < width; ++x)
      boost::endian::store_big_u32(to + 3 * x, from[x] << 8U);
    boost::endian::store_big_u24(to + 3 * (width - 1), from[width - 1]);
  });
  return rgb;
}

/// A deck, and the studio of its site.
struct StagedDeck {
  Deck deck;
  Studio studio;
};

struct ScreenOfDeck {
  ScreenOfDeck(std::string settings, StagedDeck shown)
      : key(std::move(settings)), staged(std::move(shown)) {}

  std::string key;
  StagedDeck staged;
  Screen screen{staged.deck, staged.studio};
};

}  // namespace

class LoadedScene::State {
 public:
  State(std::vector<Input> inputs, std::vector<Setting> settings, const Progress& progress)
      : inputs_(std::move(inputs)),
        settings_(std::move(settings)),
        loader_(inputs_, settings_, progress),
        run_(first_run()),
        base_(staged(loader_.present(*run_, settings_), nullptr)) {
    for (const auto& file : base_.deck.files) stamps_[file] = stamp_of(file);
  }

  [[nodiscard]] const Deck& deck() const { return base_.deck; }

  [[nodiscard]] StagedDeck with(const std::vector<Setting>& more, bool for_plots = false) const {
    std::vector<Setting> all = settings_;
    all.insert(all.end(), more.begin(), more.end());
    if (std::ranges::all_of(more, only_presents)) {
      if (!for_plots && without_positions_) std::rethrow_exception(without_positions_);
      return staged(loader_.present(*run_, all), &base_);
    }
    check_unchanged();
    const bool same_site = std::ranges::none_of(more, shapes_site);
    return staged((same_site ? loader_ : DeckLoader(inputs_, all)).load(all, {}, for_plots),
                  &base_);
  }

  /// An output records the digests of its inputs as they are now.
  [[nodiscard]] StagedDeck for_output(const std::filesystem::path& output,
                                      const std::vector<Setting>& more, bool for_plots) const {
    check_unchanged();
    DraftFinder().remove_abandoned_drafts_of(output);
    return with(more, for_plots);
  }

  /// Cameras take longer to plan than a frame takes to paint, so the last screen is kept.
  std::shared_ptr<const ScreenOfDeck> screen_with(const std::vector<Setting>& more, Notes& notes) {
    const std::string key = settings_key(more);
    const std::scoped_lock lock(mutex_);
    if (!screen_ || screen_->key != key) {
      screen_ = std::make_shared<ScreenOfDeck>(key, with(more));
      notes = screen_->screen.notes();
    }
    return screen_;
  }

  tbb::concurrent_queue<Image> spare_images;

 private:
  std::shared_ptr<const DeckLoader::BuiltRun> first_run() {
    try {
      return loader_.build(settings_);
    } catch (const Error&) {
      without_positions_ = std::current_exception();
    }
    try {
      return loader_.build(settings_, {}, true);
    } catch (const Error&) {
      std::rethrow_exception(without_positions_);
    }
  }

  static StagedDeck staged(Deck deck, const StagedDeck* earlier) {
    const bool shares_site = earlier != nullptr && earlier->deck.scene.site == deck.scene.site;
    Studio studio = shares_site ? earlier->studio : Studio(deck.scene.site);
    return {std::move(deck), std::move(studio)};
  }

  void check_unchanged() const {
    for (const auto& [file, stamp] : stamps_) {
      if (stamp_of(file) == stamp) continue;
      throw Error({file.string()}, "this file has changed or gone since the scene was loaded",
                  "Load the scene again. If the working folder has changed, change it back.");
    }
  }

  std::vector<Input> inputs_;
  std::vector<Setting> settings_;
  DeckLoader loader_;
  std::exception_ptr without_positions_;  ///< Why only plots can be made, if that is so.
  std::shared_ptr<const DeckLoader::BuiltRun> run_;
  StagedDeck base_;
  std::map<std::filesystem::path, FileStamp> stamps_;
  std::mutex mutex_;
  std::shared_ptr<const ScreenOfDeck> screen_;
};

FigureKind figure_kind_named(const std::string& name) {
  const auto* found = std::ranges::find(figure_kind_names, name);
  if (found == figure_kind_names.end()) {
    throw Error(
        name.empty() ? "no kind of figure is named"
                     : fmt::format("{} is not a kind of figure", excerpt(name)),
        fmt::format("Put one of these first: {}, grid.", fmt::join(figure_kind_names, ", ")));
  }
  return static_cast<FigureKind>(found - figure_kind_names.begin());
}

std::string provenance_json(const std::filesystem::path& output) {
  return json_text(checked_provenance(output));
}

LoadedScene::LoadedScene(std::vector<Input> inputs, std::vector<Setting> settings,
                         const Progress& progress)
    : state_(std::make_shared<State>(std::move(inputs), std::move(settings), progress)) {}

const Deck& LoadedScene::deck() const { return state_->deck(); }

Notes LoadedScene::render(const std::filesystem::path& output, const std::vector<Setting>& more,
                          const Progress& progress) const {
  auto [deck, studio] = state_->for_output(output, more, false);
  std::ranges::move(crashreel::render(deck, studio, output, progress),
                    std::back_inserter(deck.notes));
  return deck.notes;
}

Notes LoadedScene::write_figure(FigureKind kind, const std::filesystem::path& output,
                                const std::vector<Setting>& more) const {
  auto [deck, studio] = state_->for_output(output, more, kind == FigureKind::plots);
  std::ranges::move(crashreel::write_figure(deck, studio, kind, output),
                    std::back_inserter(deck.notes));
  return deck.notes;
}

std::string LoadedScene::inspect_json(const std::vector<Setting>& more, Notes& notes) const {
  const Deck deck = state_->with(more).deck;
  notes = deck.notes;
  return crashreel::inspect_json(deck, notes);
}

RgbImage LoadedScene::frame(const std::vector<Setting>& more, Notes& notes) const {
  std::vector<Setting> untimed;
  const Setting* time = nullptr;
  for (const Setting& setting : more) {
    if (full_key(setting) == "output.time") {
      time = &setting;
    } else {
      untimed.push_back(setting);
    }
  }
  const auto shown = state_->screen_with(untimed, notes);
  const Deck& deck = shown->staged.deck;
  OutputSettings output = deck.output;
  if (time != nullptr)
    output.time = time_in(deck.scene, text_value("time", time->value, time->flag));

  Image image;
  if (!state_->spare_images.try_pop(image) || image.size != shown->screen.size()) {
    image = Image(shown->screen.size());
  }
  shown->screen.paint(still_instant(deck.scene, output), image.canvas());
  RgbImage rgb = rgb_of(image);
  state_->spare_images.push(std::move(image));
  return rgb;
}

std::vector<NamedSeries> LoadedScene::channels(const std::string& vehicle) const {
  const std::vector<Vehicle>& vehicles = deck().scene.vehicles;
  VehicleNames known;
  for (const Vehicle& one : vehicles) known.names.push_back(one.name);
  const bool implied = vehicle.empty() && vehicles.size() == 1;
  const Motion& motion =
      vehicles[implied ? 0 : known.index_of(text_value("vehicle", vehicle, ""))].motion;

  const Series times(motion.times().begin(), motion.times().end());
  std::vector<NamedSeries> columns{{"time", "s", times}};
  for (const ChannelInfo& channel : motion.channels()) {
    if (channel.name != "time") columns.push_back({channel.name, channel.unit});
  }
  tbb::parallel_for(std::size_t{1}, columns.size(), [&](std::size_t i) {
    TimeSeries own = motion.series(columns[i].name);
    if (own.time != times) {
      own.values.clear();
      for (const double time : times) {
        own.values.push_back(
            motion.value(columns[i].name, time).value_or(std::numeric_limits<double>::quiet_NaN()));
      }
    }
    columns[i].values = std::move(own.values);
  });
  return columns;
}

}  // namespace crashreel
