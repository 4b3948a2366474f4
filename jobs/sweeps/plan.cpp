#include "crashreel/jobs/sweeps/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/jobs/sweeps/user_measure.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_jobs = 1'000'000;

std::vector<std::string> values_to_vary(const Setting& variation) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false;
  for (const char letter : variation.value) {
    quoted ^= letter == '"';
    if (!quoted) depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    if (letter == ',' && depth == 0 && !quoted) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  for (std::string& value : values) {
    value = std::string(trimmed(value));
    if (value.empty()) {
      throw Error({"--vary " + variation.key}, "one of the values is empty", "Write KEY=A,B.");
    }
  }
  return values;
}

bool can_change(const Setting& setting, const Pattern& pattern) {
  const std::vector<std::string> path = path_of(setting);
  if (path.size() < 2) return true;
  if (path[0] == "figure") return pattern.figure().has_value();
  if (path[0] != "output") return true;
  if (path[1] == "time") return !pattern.moves() && !pattern.figure();
  if (path[1] == "to") return pattern.moves() || pattern.figure();
  const bool paces = path[1] == "fps" || path[1] == "speed" || path[1].starts_with("slow");
  return !paces || pattern.moves();
}

std::vector<Setting> settings_for(const Pattern& pattern, std::vector<Setting> settings) {
  std::erase_if(settings, [&](const Setting& one) { return !can_change(one, pattern); });
  return in_fixed_order(std::move(settings));
}

std::filesystem::path whole_path(const std::filesystem::path& path) {
  return std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
}

/// The deepest folder that holds all the patterns, or the first one's if that would be the root.
std::filesystem::path shared_folder(const std::vector<Pattern>& patterns) {
  const std::filesystem::path first = patterns.front().folder().lexically_normal();
  std::filesystem::path folder = first;
  for (const Pattern& pattern : patterns) {
    while (*whole_path(pattern.folder()).lexically_relative(whole_path(folder)).begin() == "..") {
      folder = (folder / "..").lexically_normal();
    }
  }
  return whole_path(folder) == "/" ? first : folder == "." ? "" : folder;
}

}  // namespace

std::string Job::label() const {
  std::vector<std::string> parts;
  for (const Setting& setting : varied) parts.push_back(setting.key + "=" + setting.value);
  return parts.empty() ? run->name : fmt::format("{} ({})", run->name, fmt::join(parts, ", "));
}

SweepPlan::SweepPlan(SweepRequest request)
    : request_(std::move(request)),
      study_(read_study(request_.inputs, request_.memory_inputs)),
      size_(study_.runs.size()) {
  std::vector<std::string> names{"tape"};
  std::set<std::string> varied_keys;
  std::vector<Setting> first_settings = request_.settings;
  for (const Setting& variation : request_.variations) {
    if (!varied_keys.insert(full_key(variation)).second) {
      throw Error({"--vary"}, variation.key + " is varied twice", "List its values in one place.");
    }
    names.push_back(variation.key);
    values_.push_back(values_to_vary(variation));
    first_settings.push_back({variation.key, values_.back().front(), variation.flag});
    size_ = std::min(size_ * values_.back().size(), most_jobs + 1);
  }
  if (size_ > most_jobs) {
    throw Error(fmt::format("the sweep has more jobs than the limit of {}", most_jobs),
                "Vary fewer values, or split the study.");
  }
  preview_ = preview_output(study_.decks, first_settings);
  for (const ResultColumn& parameter : study_.parameters) names.push_back(parameter.name);
  if (!varied_keys.contains("output.camera")) names.emplace_back("camera");

  for (const std::string& text : request_.patterns) patterns_.emplace_back(text, names);
  if (patterns_.empty() && !request_.folder) {
    throw Error("no output was given",
                "Add -o 'out/{tape}.mp4', or --results FOLDER for the numbers alone.");
  }
  for (const std::string& measure : request_.measures) static_cast<void>(UserMeasure(measure));
  folder_ = request_.folder ? *request_.folder : shared_folder(patterns_);
  refuse_clashes();
}

bool SweepPlan::has_movies() const { return std::ranges::any_of(patterns_, &Pattern::moves); }

Job SweepPlan::job(std::size_t index) const {
  Job job{.varied = request_.variations};
  const std::string numbers_name = fmt::format("numbers-{}", index + 1);
  for (std::size_t i = values_.size(); i-- > 0; index /= values_[i].size()) {
    job.varied[i].value = values_[i][index % values_[i].size()];
  }
  job.run = &study_.runs[index];

  std::vector<Setting> settings = request_.settings;
  std::vector<std::string> values{job.run->name};
  for (const Setting& setting : job.varied) {
    settings.push_back(setting);
    values.push_back(setting.value);
  }
  values.insert(values.end(), job.run->parameters.begin(), job.run->parameters.end());
  values.push_back(preview_.camera);
  for (const Pattern& pattern : patterns_) {
    job.outputs.push_back(
        {pattern.filled(values), pattern.figure(), settings_for(pattern, settings)});
  }
  // Measures have a record of their own, so that adding one remakes no picture.
  if (patterns_.empty() || !request_.measures.empty()) {
    job.outputs.push_back({.path = folder_ / records_folder / numbers_name,
                           .settings = in_fixed_order(settings),
                           .numbers_only = true});
  }
  return job;
}

std::vector<std::size_t> SweepPlan::jobs_of(Shard shard) const {
  std::vector<std::size_t> indices;
  for (std::size_t index = shard.index - 1; index < size_; index += shard.count) {
    indices.push_back(index);
  }
  return indices;
}

void SweepPlan::refuse_clashes() const {
  std::map<std::string, std::size_t> writers;
  for (std::size_t index = 0; index < size_; ++index) {
    const Job later = job(index);
    for (const JobOutput& output : later.outputs) {
      const auto [writer, is_first] = writers.emplace(whole_path(output.path), index);
      if (is_first) continue;
      throw Error(fmt::format("two jobs would write {}: {} and {}", output.path.string(),
                              job(writer->second).label(), later.label()),
                  "Put {tape} and each varied key in the pattern, and give tapes different names.");
    }
  }
  for (const char* name : report_files) {
    refuse_to_replace(folder_ / name, study_.files);
  }
}

}  // namespace crashreel
