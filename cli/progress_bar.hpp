#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "crashreel/scenes/error.hpp"

namespace crashreel {

/// A progress bar on standard error, shown only on a terminal. The destructor erases it.
class ProgressBar {
 public:
  /// `things` is what is counted, such as "frames".
  explicit ProgressBar(std::string things);
  ~ProgressBar() { wipe(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// `done` may be fractional.
  void show(double done, std::size_t total);
  /// Calls `show`. The bar must outlive it.
  [[nodiscard]] Progress reporter();
  /// Makes room for a message; the next `show` draws the bar again.
  void wipe();

 private:
  using Clock = std::chrono::steady_clock;
  struct Report {
    Clock::time_point time;
    double done = 0;
  };

  std::string things_;
  bool on_terminal_;
  bool drawn_ = false;
  std::optional<Report> first_;
  Clock::time_point shown_;
};

/// For scans, which are the only inputs that take long to read.
inline ProgressBar reading_bar() { return ProgressBar("MB read"); }

}  // namespace crashreel
