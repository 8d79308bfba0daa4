// Our algo never reaches cuBLAS. Where it would have to, one of cuBLAS's takes its place.
#pragma once

#include <cstring>
#include <optional>

#include "shim/lt/translate.hpp"

namespace tgblas::shim::lt {

// Nothing if it is null, or cuBLAS's.
inline std::optional<Algo> own_algo(const cublasLtMatmulAlgo_t* raw) {
  if (raw == nullptr || first_word(raw) != tag_of(Kind::algo)) return std::nullopt;
  Algo algo;
  std::memcpy(static_cast<void*>(&algo), raw, sizeof algo);
  return algo;
}

inline void store(const Algo& algo, cublasLtMatmulAlgo_t& raw) {
  raw = {};
  std::memcpy(&raw, &algo, sizeof algo);
}

// The least precise arithmetic that a kernel may use for the problem, as a cublasLtNumericalImplFlags_t.
std::uint64_t numerics_of(const Problem& problem);

// For a routine that fills a list of algos. It starts the count at 0.
MaybeError check_list(int requested, const void* list, int* count);

// What cuBLAS's heuristic gives under the same restrictions, for this workspace and these addresses.
std::optional<cublasLtMatmulHeuristicResult_t> substitute(const Algo& algo, const CublasLibrary& cublas,
                                                          cublasLtHandle_t handle,
                                                          const RawDescriptors& descriptors,
                                                          const Pointers& pointers,
                                                          std::uint64_t workspace_bytes);

// Whether cuBLAS's algos may stand for a preference that tgblas could not meet. They do not show it.
bool real_algos_must_run();

}  // namespace tgblas::shim::lt
