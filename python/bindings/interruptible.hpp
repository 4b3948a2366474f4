#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <future>

namespace crashreel::python {

/// What long work shares with the Python thread that waits for it.
class Tracker {
 public:
  /// It is no std::exception, so that nothing on the way out takes it for a job's failure.
  struct Stopped {};

  /// Throws `Stopped` once the waiting thread has given up.
  template <class Count>
  void operator()(Count done, std::size_t total) {
    if (stopping_) throw Stopped();
    done_ = static_cast<double>(done);
    total_ = total;
  }

  /// Runs `work()` on another thread. Python handles Ctrl-C only on its main thread, so this one
  /// waits, without the GIL, and wakes to look for signals and to call `progress(done, total)`.
  template <class Work>
  auto wait_for(const Work& work, const pybind11::object& progress) {
    auto result = std::async(std::launch::async, work);
    try {
      for (bool ready = false; !ready;) {
        {
          const pybind11::gil_scoped_release released;
          ready = result.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
        }
        if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
        if (total_ > 0 && !progress.is_none()) progress(done_.load(), total_.load());
      }
    } catch (...) {
      stopping_ = true;
      const pybind11::gil_scoped_release released;
      result.wait();  // It removes its unfinished outputs as it stops.
      throw;
    }
    return result.get();
  }

 private:
  std::atomic<bool> stopping_ = false;
  std::atomic<double> done_ = 0;
  std::atomic<std::size_t> total_ = 0;
};

/// Runs work that is short, or cannot be stopped, without the GIL.
template <class Work>
auto without_gil(const Work& work) {
  const pybind11::gil_scoped_release released;
  return work();
}

}  // namespace crashreel::python
