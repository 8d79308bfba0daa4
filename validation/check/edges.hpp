// Changes to a valid call, with the status that the contract gives for each.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "library/call.hpp"

namespace tgblas::validation {

// The functions that have the changed argument.
enum class Scope : std::uint8_t {
  all,
  gemm,
  gemv,
  batches,
  wide,
  gemm_ex,
  plain_gemm_ex,
  strided_gemm_ex,
  batched_gemm_ex
};

struct Edge {
  std::string_view name;
  Scope scope{};
  cublasStatus_t status{};
  void (*change)(Call&, Group& last) = nullptr;
  bool writes_c = false;
  bool unchecked_in_gemv = false;   // cuBLAS's gemv reports success, or crashes, and is not asked
  bool better_than_cublas = false;  // cuBLAS crashes, faults or gives another answer, and is not asked
};

// They suppose that every side and leading dimension is 16, and that beta is not 0.
std::span<const Edge> all_edges();

}  // namespace tgblas::validation
