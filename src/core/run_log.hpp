// How `tgblas run` learns what became of its command. TGBLAS_RUN names a file, to which each process of
// the run appends these bytes.
#pragma once

#include <string_view>

namespace tgblas {

// The value of TGBLAS_RUN when the launcher does not stay to listen.
inline constexpr const char* no_run_log = "/dev/null";

// The first three are sent at exit by a process that made no GEMM call. A later one came closer to it.
enum class RunEvent : char { no_cuda = 'a', only_cuda, idle_cublas, first_call, reported };

constexpr std::string_view likely_cause(RunEvent event) {
  switch (event) {
    case RunEvent::idle_cublas:
      return "the program loaded cuBLAS, but called no GEMM in it. Perhaps it multiplies on the CPU or with "
             "kernels of its own";
    case RunEvent::only_cuda:
      return "the program used CUDA, but loaded no libcublas. Perhaps it links cuBLAS statically, or has "
             "GEMM kernels of its own";
    default:
      return "the program loaded neither cuBLAS nor the CUDA driver";
  }
}

}  // namespace tgblas
