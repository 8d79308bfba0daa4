#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace tgblas::validation {

// While it lives, what is written to `stream` is dropped. Both libraries explain each refusal.
class Silence {
 public:
  explicit Silence(std::FILE* stream) : stream_(stream), saved_(dup(fileno(stream))) {
    std::fflush(stream_);
    const int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0) return;
    if (saved_ >= 0) dup2(nowhere, fileno(stream_));
    close(nowhere);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

  ~Silence() {
    if (saved_ < 0) return;
    std::fflush(stream_);
    dup2(saved_, fileno(stream_));
    close(saved_);
  }

 private:
  std::FILE* stream_;
  int saved_;
};

}  // namespace tgblas::validation
