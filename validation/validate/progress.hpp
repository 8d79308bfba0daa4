// Shows how far a run has got: in one line that is rewritten on a terminal, and rarely in a log.
#pragma once

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string>

namespace tgblas::validation {

class Progress {
 public:
  explicit Progress(std::size_t total) : total_(total) {}

  void show(std::size_t done, const std::string& kind) {
    using namespace std::chrono_literals;
    if (Clock::now() - last_shown_ < (on_terminal_ ? 100ms : 10s)) return;
    last_shown_ = Clock::now();
    erase();
    std::cout << done << " of " << total_ << " cases done, now " << kind << (on_terminal_ ? "" : "\n")
              << std::flush;
  }

  // To be called before anything else is printed.
  void erase() const {
    if (on_terminal_) std::cout << "\r\033[K" << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  bool on_terminal_ = isatty(STDOUT_FILENO) != 0;
  Clock::time_point last_shown_ = Clock::now();
};

}  // namespace tgblas::validation
