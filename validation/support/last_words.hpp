#pragma once

#include <unistd.h>

#include <csignal>
#include <string>
#include <utility>

namespace tgblas::validation {

// While it lives, a segmentation fault prints `words` and ends the process with status 1. That is
// how a simulated kernel ends when it crosses a fence.
class LastWords {
 public:
  explicit LastWords(std::string words) : words_(std::move(words)) {
    current() = &words_;
    struct sigaction action{};
    action.sa_handler = [](int) {
      [[maybe_unused]] const auto written = write(STDOUT_FILENO, current()->data(), current()->size());
      _exit(1);
    };
    sigaction(SIGSEGV, &action, &earlier_);
  }
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords() {
    sigaction(SIGSEGV, &earlier_, nullptr);
    current() = nullptr;
  }

 private:
  static const std::string*& current() {
    static const std::string* words = nullptr;
    return words;
  }

  std::string words_;
  struct sigaction earlier_{};
};

}  // namespace tgblas::validation
