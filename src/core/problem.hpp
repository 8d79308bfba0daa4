// One GEMM, with the ABI's vocabulary translated away: C = alpha A B + beta C, with C column-major.
#pragma once

#include <cstdint>

#include "core/data_type.hpp"
#include "core/fusion.hpp"
#include "core/shape.hpp"

namespace tgblas {

// The least precise arithmetic that the caller accepts. A kernel may keep more.
enum class Compute : std::uint8_t { f16, tf32, f32, f64, i32, c32, c64 };

constexpr DataType scalar_type(Compute compute) {
  switch (compute) {
    case Compute::f16:
      return DataType::f16;
    case Compute::f64:
      return DataType::f64;
    case Compute::i32:
      return DataType::i32;
    case Compute::c32:
      return DataType::c32;
    case Compute::c64:
      return DataType::c64;
    default:
      return DataType::f32;
  }
}

// cuBLASLt's orders for int8, in strips of 32 columns that are ld elements apart. An operand's columns
// then run along K, so it is crosswise.
enum class Interleave : std::uint8_t { none, col32, col4_4r2_8c, col32_2r_4r4 };

// Where the matrices of a batch lie, in elements. Entry i starts at data + i * stride. With pointer
// arrays, data points to device pointers, and entry i starts at data[i] + offset.
struct Entries {
  std::int64_t stride = 0;
  std::int64_t offset = 0;

  constexpr bool operator==(const Entries&) const = default;
};

struct Operand {
  const void* data = nullptr;
  std::int64_t ld = 0;  // may be negative where a line is one element: a vector with a negative increment
  Major major = Major::congruous;
  bool conjugate = false;  // ignored for real types
  Entries entries{};
  Interleave interleave = Interleave::none;

  constexpr bool operator==(const Operand&) const = default;
};

// Both point to a value of scalar_type(problem). One that the Fusion has a vector for is not read.
struct Scalars {
  const void* alpha = nullptr;
  const void* beta = nullptr;
  bool on_device = false;

  constexpr bool operator==(const Scalars&) const = default;
};

// The types are one of these (input > output, compute):
//   f16 > f16, f16;   f16 or bf16 > the same or f32, f32;   f32 > f32, f32 or tf32;
//   f64 > f64, f64;   i8 > i32 or i8, i32;   i8 > f32, f32;   ci8 or c32 > c32, c32;   c64 > c64, c64.
// With k = 0 the product is not formed: A, B and alpha are not read.
struct Problem {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  Operand a;
  Operand b;
  void* c = nullptr;
  std::int64_t ldc = 0;
  Scalars scalars;
  DataType input = DataType::f16;
  DataType output = DataType::f16;
  Compute compute = Compute::f32;
  std::int64_t batch = 1;
  bool pointer_arrays = false;  // for A, B, C and the source alike
  Entries c_entries{};
  bool pedantic = false;     // every sum rounds as IEEE 754 says, which rules out tensor cores for floats
  bool may_emulate = false;  // f32 may be multiplied in parts on tensor cores, at no loss of accuracy
  Fusion fusion{};
  bool batch_invariant = false;  // a column of C must have the same bits whatever n and the batch are
  bool keeps_k_whole = false;    // K may not be split between blocks
  Interleave c_interleave = Interleave::none;  // or col32, just when A and B are interleaved

  constexpr bool operator==(const Problem&) const = default;
};

// Integer sums reach an i8 C through floats, rounded to the nearest and saturated.
constexpr DataType scalar_type(const Problem& problem) {
  return problem.output == DataType::i8 ? DataType::f32 : scalar_type(problem.compute);
}

// The fusion of the part of C that starts at these indices. `row` is a multiple of 8. A bias gradient
// is of the whole, so it is left out.
Fusion fusion_from(const Problem& problem, std::int64_t row, std::int64_t column, std::int64_t entry);

// Whether C is too large for the next kernel to find it in Hopper's L2. It should then not push the operands
// out.
bool outgrows_cache(const Problem& problem);

// The value at `host_pointer`. The result holds every scalar type exactly.
Complex<double> read_scalar(const void* host_pointer, DataType type);

}  // namespace tgblas
