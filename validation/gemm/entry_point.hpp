// The functions of cuBLAS's ABI that multiply matrices.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gemm/types.hpp"

namespace tgblas::validation {

enum class Routine : std::uint8_t {
  gemm_ex,     // cublasGemmEx
  typed,       // cublasSgemm and its like
  typed_ex,    // cublasSgemmEx and cublasCgemmEx
  three_m,     // cublasCgemm3m and cublasZgemm3m
  three_m_ex,  // cublasCgemm3mEx
  gemv,
  lt,         // cublasLtMatmul
  transform,  // cublasLtMatrixTransform
};

enum class Form : std::uint8_t { single, strided, arrays, grouped };

struct EntryPoint {
  Routine routine = Routine::gemm_ex;
  Form form = Form::single;
  bool wide = false;  // the twin with 64-bit integers

  bool takes_arrays() const { return form == Form::arrays || form == Form::grouped; }
  bool is_lt() const { return routine == Routine::lt || routine == Routine::transform; }
  bool operator==(const EntryPoint&) const = default;
};

// Nothing if cuBLAS has no such function for these types.
std::optional<std::string> symbol_of(EntryPoint entry_point, const Types& types);

// cuBLASLt's are not among them.
std::vector<EntryPoint> entry_points_for(const Types& types);

}  // namespace tgblas::validation
