// Defines every routine that has a _64 twin, and the twin. The compiler holds each to cuBLAS's header.
#include <cstdint>

#include "shim/signatures/companions.hpp"
#include "shim/signatures/gemm.hpp"

namespace tgblas::shim {

#define TGBLAS_ROUTINE(name)
#define TGBLAS_TWINS(name, signature, ...) \
  TGBLAS_##signature(name, int, __VA_ARGS__) TGBLAS_##signature(name##_64, std::int64_t, __VA_ARGS__)
#include "shim/routines.inc"

}  // namespace tgblas::shim
