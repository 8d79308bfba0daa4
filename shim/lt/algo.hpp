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

// What cuBLAS's heuristic gives under the same restrictions, for this workspace and these addresses.
std::optional<cublasLtMatmulHeuristicResult_t> substitute(const Algo& algo, const CublasLibrary& cublas,
                                                          cublasLtHandle_t handle,
                                                          const RawDescriptors& descriptors,
                                                          const Pointers& pointers,
                                                          std::uint64_t workspace_bytes);

// Whether cuBLAS's algos may stand for a preference that tgblas could not meet. They do not show it.
bool real_algos_must_run();

}  // namespace tgblas::shim::lt
