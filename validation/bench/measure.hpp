// Checks one case of the benchmark, and then times it under both libraries.
#pragma once

#include <cstdint>
#include <string>

#include "bench/arena.hpp"
#include "bench/timing.hpp"

namespace tgblas::validation {

enum class Status : std::uint8_t { timed, not_served, skipped, failed };

struct Measurement {
  Status status = Status::timed;
  std::string detail;  // tgblas's kernel, or why the case was not timed
  double seconds = 0;
  double cublas_seconds = 0;

  double speed() const { return cublas_seconds / seconds; }
};

// Throws ContextLost.
Measurement measure(Machine& machine, const Libraries& libraries, Arena& arena, const Case& gemm,
                    Timing timing);

}  // namespace tgblas::validation
