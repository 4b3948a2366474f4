#include "crashreel/jobs/sweeps/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>
#include <set>

#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/files/relative_path.hpp"
#include "crashreel/jobs/frame_names.hpp"
#include "crashreel/jobs/sweeps/index.hpp"
#include "crashreel/jobs/sweeps/job_cache.hpp"
#include "crashreel/jobs/sweeps/results_csv.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"
#include "crashreel/renderer/figures/numbers.hpp"

namespace crashreel {
namespace {

struct ShownMeasure {
  ResultColumn column{};
  double unit_size = 1;
  std::optional<int> decimals{};  ///< Without it, six significant figures.
};

ShownMeasure shown_measure(const ResultColumn& column, const Display& display) {
  const ShownUnit unit = column.name.starts_with("oiv") ? velocity_unit(display)
                         : column.unit == "m/s"         ? speed_unit(display)
                         : column.unit == "m"           ? length_unit(display)
                                                        : ShownUnit{column.unit.c_str()};
  return {{column.name, unit.name}, unit.size, column.unit == "s" ? 3 : 2};
}

/// A job's records, taken together.
struct JobState {
  OutputRecord record{};
  std::vector<ResultOutput> outputs{};
  bool complete = true;
};

std::vector<ShownMeasure> shown_measures(const SweepPlan& plan, std::span<const JobState> jobs) {
  const auto first_value = [&](const std::string& key) -> const nlohmann::json* {
    for (const JobState& job : jobs) {
      const auto found = job.record.measures.find(key);
      if (found != job.record.measures.end()) return &found->second;
    }
    return nullptr;
  };
  std::vector<ShownMeasure> shown;
  for (const ResultColumn& column : measure_columns()) {
    shown.push_back(shown_measure(column, plan.display()));
  }
  for (const ResultColumn& column : occasional_columns()) {
    if (first_value(column.name) != nullptr) shown.push_back(shown_measure(column, plan.display()));
  }
  for (const std::string& text : plan.request().measures) {
    const nlohmann::json* unit = first_value(unit_key(text));
    shown.push_back({{text, unit != nullptr && unit->is_string() ? unit->get<std::string>() : ""}});
  }
  return shown;
}

/// By the value of the `fps` setting, or "" for the deck's own, so that decks are read once a rate.
using FrameRates = std::map<std::string, double>;

ResultOutput listed_output(const SweepPlan& plan, const JobOutput& output,
                           const OutputRecord& record, FrameRates& rates) {
  ResultOutput shown{
      seen_from(plan.folder(), record.frames > 0 ? frame_name(output.path, 0) : output.path)};
  if (output.figure) {
    shown.figure = figure_kind_names.at(static_cast<std::size_t>(*output.figure));
    return shown;
  }
  std::string asked;
  for (const Setting& setting : output.settings) {
    if (full_key(setting) == "output.fps") asked = setting.value;
  }
  const auto [rate, is_new] = rates.try_emplace(asked);
  if (is_new) rate->second = preview_output(plan.study().decks, output.settings).fps;
  shown.fps = rate->second;
  return shown;
}

std::string cell_of(const Measures& measures, const ShownMeasure& shown) {
  const auto found = measures.find(shown.column.name);
  if (found == measures.end()) return "";
  if (found->second.is_string()) return found->second.get<std::string>();
  if (!found->second.is_number()) return "";
  const double value = found->second.get<double>() / shown.unit_size;
  const double digits = value == 0 ? 1 : std::floor(std::log10(std::abs(value))) + 1;
  return with_decimals(
      value, shown.decimals.value_or(static_cast<int>(std::clamp(6 - digits, 0.0, 12.0))));
}

JobState state_of(const SweepPlan& plan, const Job& job, std::set<std::string>& titles,
                  FrameRates& rates) {
  JobState state;
  OutputRecord& whole = state.record;
  for (const JobOutput& output : job.outputs) {
    const std::optional<OutputRecord> record = CacheEntry(plan, job, output).read();
    state.complete = state.complete && record;
    if (!record) continue;
    whole.measures.insert(record->measures.begin(), record->measures.end());
    if (!whole.failed) whole.message = record->message;
    whole.failed |= record->failed;
    if (!record->other_version.empty()) whole.other_version = record->other_version;
    if (record->failed) continue;
    titles.insert(record->title);
    if (!output.numbers_only) state.outputs.push_back(listed_output(plan, output, *record, rates));
  }
  return state;
}

ResultRow row_of(const Job& job, JobState state, const std::vector<ShownMeasure>& measures) {
  ResultRow row{{job.run->name}, std::move(state.outputs)};
  std::ranges::copy(job.run->parameters, std::back_inserter(row.cells));
  for (const Setting& setting : job.varied) row.cells.push_back(setting.value);
  OutputRecord& whole = state.record;
  for (const ShownMeasure& shown : measures) row.cells.push_back(cell_of(whole.measures, shown));
  row.cells.emplace_back(whole.failed ? "failed" : state.complete ? "ok" : "missing");
  const auto remark = [&](const std::string& sentence) {
    whole.message += (whole.message.empty() ? "" : " ") + sentence;
  };
  for (const std::string measure : {"speed", "angle"}) {
    if (!whole.measures.contains(uncertainty_column("impact_" + measure))) continue;
    remark("The impact " + measure +
           " is uncertain: the rows are too sparse or noisy to settle it.");
  }
  if (!whole.other_version.empty()) remark("Made by crashreel " + whole.other_version + ".");
  row.cells.push_back(boost::replace_all_copy(whole.message, "\n  ", ". "));
  return row;
}

/// Every job of the sweep, as its records stand now.
Results gather_results(const SweepPlan& plan) {
  Results results{.columns = {{"tape", "", ColumnRole::run}}};
  std::vector<ResultColumn>& columns = results.columns;
  std::ranges::copy(plan.study().parameters, std::back_inserter(columns));
  for (const Setting& variation : plan.request().variations) {
    columns.push_back({variation.key, "", ColumnRole::parameter});
  }
  std::set<std::string> titles;
  FrameRates rates;
  std::vector<JobState> states;
  for (std::size_t index = 0; index < plan.size(); ++index) {
    states.push_back(state_of(plan, plan.job(index), titles, rates));
  }
  const std::vector<ShownMeasure> measures = shown_measures(plan, states);
  for (const ShownMeasure& measure : measures) columns.push_back(measure.column);
  columns.push_back({"status", "", ColumnRole::status});
  columns.push_back({"message", "", ColumnRole::message});

  for (std::size_t index = 0; index < plan.size(); ++index) {
    results.rows.push_back(row_of(plan.job(index), std::move(states[index]), measures));
  }
  results.title = titles.size() == 1 && !titles.begin()->empty() ? *titles.begin() : "Sweep";
  return results;
}

const std::string& status_of(const ResultRow& row) { return row.cells[row.cells.size() - 2]; }

/// Ends every index. The pages of 0.1.0 and 0.2.0 are known by a sentence of theirs instead.
constexpr std::string_view index_signature = "<!-- Written by crashreel sweep. -->\n";
constexpr std::string_view format_1_index_signature =
    "<noscript>This page needs JavaScript. The same results are in results.csv.</noscript>";

bool is_our_index(std::string_view page) {
  return page.ends_with(index_signature) ||
         page.find(format_1_index_signature) != std::string_view::npos;
}

/// Every version has written these first and last columns.
bool is_our_table(std::string_view table) {
  return table.starts_with("tape,") &&
         table.find(",status,message,outputs\n") != std::string_view::npos;
}

void refuse_unless(bool (*is_ours)(std::string_view), const std::filesystem::path& file) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(file, absent)) return;
  const InputFile existing(file);
  if (existing.bytes().empty() || is_ours(existing.bytes())) return;
  throw Error(
      fmt::format("the sweep would replace {}, which crashreel did not write", file.string()),
      "Move that file, put the results elsewhere with --results FOLDER, or add --no-index.");
}

}  // namespace

void refuse_to_replace_users_report(const SweepPlan& plan) {
  refuse_unless(is_our_table, plan.folder() / "results.csv");
  refuse_unless(is_our_index, plan.folder() / "index.html");
}

Results write_report(const SweepPlan& plan) {
  refuse_to_replace_users_report(plan);
  // Another shard may finish while this one writes. Whichever writes last sees that, and repeats.
  for (std::string written;;) {
    Results results = gather_results(plan);
    std::string table = results_csv(results);
    if (table == written) return results;
    write_file(plan.folder() / "results.csv", table);
    write_file(plan.folder() / "index.html", index_page(results).append(index_signature));
    const auto is_missing = [](const ResultRow& row) { return status_of(row) == "missing"; };
    if (std::ranges::none_of(results.rows, is_missing)) return results;
    written = std::move(table);
  }
}

Notes incomplete_job_messages(const SweepPlan& plan, const Results& results) {
  Notes lines;
  for (std::size_t index = 0; index < results.rows.size(); ++index) {
    const ResultRow& row = results.rows[index];
    const std::string& status = status_of(row);
    if (status == "ok") continue;
    lines.push_back(plan.job(index).label() +
                    (status == "failed" ? " failed: " + row.cells.back() : " is missing"));
  }
  return lines;
}

}  // namespace crashreel
