#include "crashreel/jobs/sweeps/sweep.hpp"

#include <algorithm>
#include <utility>

#include "crashreel/jobs/sweeps/report.hpp"
#include "crashreel/jobs/sweeps/results_csv.hpp"
#include "crashreel/jobs/sweeps/runner.hpp"

namespace crashreel {

SweepCounts run_sweep(SweepRequest request, const SweepListener& listener) {
  const SweepPlan plan(std::move(request));
  if (listener.message) std::ranges::for_each(plan.study().notes, listener.message);
  refuse_to_replace_users_report(plan);
  SweepCounts counts = run_jobs(plan, {}, 0, listener);
  counts.results = result_columns(write_report(plan));
  return counts;
}

}  // namespace crashreel
