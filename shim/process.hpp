// The shim's state that belongs to the whole process. None of it is destroyed at exit, because the
// program's own destructors may still call us.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/settings.hpp"

namespace tgblas::shim {

enum class Warnings : std::uint8_t { printed, none };

// Reads the environment on first use. A process that has called nothing is not told of mistakes in it.
Settings& settings(Warnings warnings = Warnings::printed);

// Whether a value of TGBLAS_KERNEL names any row.
MaybeError check_kernel_pattern(std::string_view pattern);

struct Statistics {
  std::atomic<std::uint64_t> served = 0;
  std::atomic<std::uint64_t> forwarded = 0;
  std::atomic<const char*> last_kernel = "";
};

inline constinit Statistics statistics;

}  // namespace tgblas::shim
