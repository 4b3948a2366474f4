#include "crashreel/jobs/sweeps/runner.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/jobs/frame_names.hpp"
#include "crashreel/jobs/render.hpp"
#include "crashreel/jobs/sweeps/earlier_outputs.hpp"
#include "crashreel/jobs/sweeps/job_cache.hpp"
#include "crashreel/jobs/sweeps/leftovers.hpp"

namespace crashreel {
namespace {

/// Passes the workers' progress and messages to the listener, one at a time.
class Reporter {
 public:
  Reporter(SweepListener listener, std::size_t total)
      : listener_(std::move(listener)), total_(total) {}

  void advance(double jobs) {
    const std::scoped_lock lock(mutex_);
    done_ += jobs;
    if (listener_.progress) listener_.progress(done_ + 1e-9, total_);
  }

  /// The summary of the inputs is reported for the first job only, since the rest are alike.
  void report_notes(const Job& job, const Deck& deck, const Notes& drawing_notes) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(described_, true)) {
      for (const std::string& note : deck.notes) print_once(note, note);
    }
    for (const std::string& note : deck.warnings) print_once(note, job.label() + ": " + note);
    for (const std::string& note : drawing_notes) print_once(note, job.label() + ": " + note);
  }

  void report_upgrade(const SetAside& earlier) {
    const std::scoped_lock lock(mutex_);
    const std::string line = fmt::format(
        "the outputs of crashreel {} are made again, so that all are drawn alike; the earlier ones "
        "are moved to {}",
        earlier.version, earlier.folder.string());
    print_once(line, line);
  }

  void finish(const Job& job, const std::string& failure) {
    const std::scoped_lock lock(mutex_);
    ++(failure.empty() ? counts_.made : counts_.failed);
    if (!failure.empty() && !print_once(failure, job.label() + " failed: " + failure)) {
      print(job.label() + " failed in the same way");
    }
  }

  [[nodiscard]] SweepCounts counts() const { return counts_; }

 private:
  void print(const std::string& line) const {
    if (listener_.message) listener_.message(line);
  }

  bool print_once(const std::string& key, const std::string& line) {
    const bool is_new = printed_.insert(key).second;
    if (is_new) print(line);
    return is_new;
  }

  SweepListener listener_;
  std::size_t total_;
  std::mutex mutex_;
  double done_ = 0;
  bool described_ = false;
  std::set<std::string> printed_;
  SweepCounts counts_;
};

struct SweepSite {
  SweepSite(const SweepPlan& plan, const Job& job)
      : loader(plan.study().decks, job.outputs.front().settings),
        studio(loader.site()),
        measures(plan.request().measures) {}

  DeckLoader loader;
  Studio studio;
  std::vector<std::string> measures;
};

using SharedSite = std::shared_future<SweepSite>;

/// Loads a job's deck for each of its outputs. They differ only in how the scene is shown, so the
/// tape is read and the scene is built once.
class JobLoader {
 public:
  JobLoader(SharedSite site, const Job& job) : site_(std::move(site)), job_(job) {}

  [[nodiscard]] const SweepSite& site() const { return site_.get(); }

  Deck load(const JobOutput& output) {
    if (!built_) {
      const Run& run = *job_.run;
      built_ = site().loader.build(output.settings,
                                   run.table ? Input(run.table) : std::optional<Input>(run.tape));
    }
    return site().loader.present(*built_, output.settings);
  }

 private:
  SharedSite site_;
  const Job& job_;
  std::shared_ptr<const DeckLoader::BuiltRun> built_;
};

/// Fills in the record, and returns the files that were read.
std::vector<std::filesystem::path> make_output(JobLoader& loader, const Job& job,
                                               const JobOutput& output, OutputRecord& record,
                                               const Progress& progress, Reporter& reporter) {
  const SweepSite& site = loader.site();
  const Deck deck = loader.load(output);
  record.title = deck.scene.title;
  if ((job.run->tape || job.run->table) && deck.scene.vehicles.front().motion.times().size() < 2) {
    throw Error("the tape has only one row, so the run has no motion to measure",
                "If the simulation or the copy was cut short, make the tape again.");
  }
  record.message = fmt::format("{}", fmt::join(deck.warnings, " "));
  if (record.measures.empty()) record.measures = measure(deck.scene);
  if (output.numbers_only) {
    add_user_measures(deck, site.measures, record.measures);
    reporter.report_notes(job, deck, {});
    return deck.files;
  }
  const bool on_shared_site = deck.scene.site == site.loader.site();
  const Studio studio = on_shared_site ? site.studio : Studio(deck.scene.site);

  const Progress count_frames = [&](std::size_t done, std::size_t total) {
    if (is_numbered(output.path)) record.frames = total;
    progress(done, total);
  };
  reporter.report_notes(job, deck,
                        output.figure ? write_figure(deck, studio, *output.figure, output.path)
                                      : render(deck, studio, output.path, count_frames));
  return deck.files;
}

/// Makes the output, and stores how that went. `measures` may be empty. Throws only if the record
/// cannot be written or the disk is full, which later jobs would find too.
OutputRecord make_and_record(JobLoader& loader, const Job& job, const JobOutput& output,
                             const CacheEntry& entry, const Measures& measures,
                             const Progress& progress, Reporter& reporter) {
  entry.erase();
  OutputRecord record{.measures = measures};
  std::vector<std::filesystem::path> inputs;
  try {
    inputs = make_output(loader, job, output, record, progress, reporter);
  } catch (const DiskFull&) {
    throw;
  } catch (const std::exception& error) {
    record.failed = true;
    record.message = error.what();
  }
  entry.write(record, inputs);
  return record;
}

void do_job(const SweepPlan& plan, const SharedSite& site, const Job& job, Reporter& reporter) {
  const double share = 1 / static_cast<double>(job.outputs.size());
  std::string failure;
  OutputRecord record;
  JobLoader loader(site, job);
  for (const JobOutput& output : job.outputs) {
    double reported = 0;
    const Progress progress = [&](std::size_t done, std::size_t total) {
      const double reached = share * static_cast<double>(done) / static_cast<double>(total);
      reporter.advance(reached - std::exchange(reported, reached));
    };
    if (const CacheEntry entry(plan, job, output); !entry.is_done()) {
      if (const auto earlier = set_aside_earlier_output(plan, output.path)) {
        reporter.report_upgrade(*earlier);
      }
      record = make_and_record(loader, job, output, entry, record.measures, progress, reporter);
      if (record.failed && failure.empty()) failure = record.message;
    }
    progress(1, 1);
  }
  reporter.finish(job, failure);
}

std::map<std::vector<std::string>, std::vector<std::size_t>> grouped_by_site(
    const SweepPlan& plan, const std::vector<std::size_t>& jobs) {
  std::map<std::vector<std::string>, std::vector<std::size_t>> groups;
  for (const std::size_t index : jobs) {
    std::vector<std::string> values;
    for (const Setting& setting : plan.job(index).varied) {
      if (shapes_site(setting)) values.push_back(setting.value);
    }
    groups[values].push_back(index);
  }
  return groups;
}

void check_writable(const std::filesystem::path& path) { const OutputFile abandoned(path); }

/// A movie keeps several cores busy by itself, and holds several frames in memory.
std::size_t jobs_to_fill_cores(const SweepPlan& plan) {
  const auto cores = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  return plan.has_movies() ? std::min(cores, cores / 4 + 2) : cores;
}

}  // namespace

std::vector<std::size_t> unfinished_jobs(const SweepPlan& plan, std::span<const std::size_t> jobs) {
  std::vector<std::size_t> unfinished;
  std::ranges::copy_if(jobs, std::back_inserter(unfinished), [&](std::size_t index) {
    const Job job = plan.job(index);
    return !std::ranges::all_of(job.outputs, [&](const JobOutput& output) {
      return CacheEntry(plan, job, output).is_done();
    });
  });
  return unfinished;
}

SweepCounts run_jobs(const SweepPlan& plan, Shard shard, std::size_t at_once,
                     const SweepListener& listener) {
  const std::vector<std::size_t> share = plan.jobs_of(shard);
  remove_leftovers(plan, share);
  const std::vector<std::size_t> unfinished = unfinished_jobs(plan, share);
  if (at_once == 0) at_once = jobs_to_fill_cores(plan);

  Reporter reporter(listener, unfinished.size());
  for (const auto& group : grouped_by_site(plan, unfinished)) {
    const std::vector<std::size_t>& jobs = group.second;
    const SharedSite site =
        std::async(std::launch::deferred, [&] { return SweepSite(plan, plan.job(jobs.front())); });
    // A fault that every job would meet ends the sweep at once.
    if (group.first.empty()) site.get();
    check_writable(plan.folder() / "results.csv");

    // Threads of their own, so that a job that waits for its encoder never holds up another.
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers;
    while (workers.size() < std::min(at_once, jobs.size())) {
      workers.push_back(std::async(std::launch::async, [&, site] {
        try {
          for (std::size_t i = next++; i < jobs.size(); i = next++) {
            do_job(plan, site, plan.job(jobs[i]), reporter);
          }
        } catch (...) {
          next = jobs.size();
          throw;
        }
      }));
    }
    for (std::future<void>& worker : workers) worker.get();
  }
  SweepCounts counts = reporter.counts();
  counts.up_to_date = share.size() - unfinished.size();
  return counts;
}

}  // namespace crashreel
