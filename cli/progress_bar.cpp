#include "crashreel/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace crashreel {

ProgressBar::ProgressBar(std::string things)
    : things_(std::move(things)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double done, std::size_t total) {
  const Clock::time_point now = Clock::now();
  const bool too_soon = drawn_ && now - shown_ < std::chrono::milliseconds(100);
  if (!on_terminal_ || too_soon || (total < 2 && done >= 1)) return;
  shown_ = now;
  drawn_ = true;

  // The pace is taken from the first report on, which leaves out the time spent preparing.
  if (!first_ || done < first_->done) first_ = {now, done};
  std::string left = "-:--";
  if (done > first_->done) {
    const double pace =
        std::chrono::duration<double>(now - first_->time).count() / (done - first_->done);
    const long seconds = std::lround(std::ceil(pace * (static_cast<double>(total) - done)));
    left = fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  }
  constexpr std::size_t cells = 30;
  const double share = done / static_cast<double>(total);
  const std::string bar(static_cast<std::size_t>(share * cells), '#');
  const std::string line = fmt::format("\r[{:<{}}] {:3.0f}%  {:.0f}/{} {}  {} left\033[K", bar,
                                       cells, 100 * share, std::floor(done), total, things_, left);
  std::fputs(line.c_str(), stderr);
}

Progress ProgressBar::reporter() {
  return [this](std::size_t done, std::size_t total) { show(static_cast<double>(done), total); };
}

void ProgressBar::wipe() {
  if (drawn_) std::fputs("\r\033[K", stderr);
  drawn_ = false;
}

}  // namespace crashreel
