// Cards, types and problems for the selector's tests.
#pragma once

#include <array>
#include <catch2/catch_test_macros.hpp>

#include "kernels/table.hpp"
#include "select/choose.hpp"

namespace tgblas {

inline constexpr int kib = 1024;
inline constexpr DeviceFacts v100{70, 80, 96 * kib, 96 * kib};
inline constexpr DeviceFacts t4{75, 40, 64 * kib, 64 * kib};
inline constexpr DeviceFacts a100{80, 108, 163 * kib, 164 * kib};
inline constexpr DeviceFacts rtx_4090{89, 128, 99 * kib, 100 * kib};
inline constexpr DeviceFacts h100{90, 132, 227 * kib, 228 * kib, 120, 117, 3352};
inline constexpr DeviceFacts h200{90, 132, 227 * kib, 228 * kib, 120, 117, 4814};
inline constexpr DeviceFacts rtx_5090{120, 170, 99 * kib, 100 * kib};
inline constexpr std::array cards{v100, t4, a100, rtx_4090, h100, h200, rtx_5090};

struct Types {
  DataType input;
  DataType output;
  Compute compute;
};
inline constexpr Types f16{DataType::f16, DataType::f16, Compute::f32};
inline constexpr Types f16out32{DataType::f16, DataType::f32, Compute::f32};
inline constexpr Types f16acc16{DataType::f16, DataType::f16, Compute::f16};
inline constexpr Types f32{DataType::f32, DataType::f32, Compute::f32};
inline constexpr Types f64{DataType::f64, DataType::f64, Compute::f64};
inline constexpr Types i8{DataType::i8, DataType::i32, Compute::i32};
inline constexpr Types i8acc32f{DataType::i8, DataType::f32, Compute::f32};
inline constexpr std::array all_types{f16,
                                      f16out32,
                                      f16acc16,
                                      f32,
                                      Types{DataType::bf16, DataType::bf16, Compute::f32},
                                      Types{DataType::f32, DataType::f32, Compute::tf32},
                                      f64,
                                      i8,
                                      i8acc32f,
                                      Types{DataType::ci8, DataType::c32, Compute::c32},
                                      Types{DataType::c32, DataType::c32, Compute::c32},
                                      Types{DataType::c64, DataType::c64, Compute::c64}};

// The selector looks at the addresses' alignment only, so null will do.
inline Problem problem_of(Types types, std::int64_t m, std::int64_t n, std::int64_t k, int ops = 0,
                          int padding = 0) {
  const auto operand = [&](bool crosswise, std::int64_t rows) {
    return Operand{nullptr, (crosswise ? k : rows) + padding,
                   crosswise ? Major::crosswise : Major::congruous};
  };
  return {.m = m,
          .n = n,
          .k = k,
          .a = operand(ops / 2 == 1, m),
          .b = operand(ops % 2 == 0, n),
          .ldc = m,
          .scalars = {},
          .input = types.input,
          .output = types.output,
          .compute = types.compute};
}

inline Plan plan_for(const Problem& problem, const DeviceFacts& card, const Preferences& preferences = {}) {
  const std::optional<Plan> plan = choose(problem, card, preferences);
  REQUIRE(plan);
  return *plan;
}

inline Problem batch_of(Problem problem, int entries, bool pointer_arrays = false) {
  const auto stride = [&](const Operand& operand, std::int64_t rows) {
    return operand.ld * (operand.major == Major::crosswise ? rows : problem.k);
  };
  problem.a.entries.stride = stride(problem.a, problem.m);
  problem.b.entries.stride = stride(problem.b, problem.n);
  problem.c_entries.stride = problem.m * problem.n;
  problem.batch = entries;
  problem.pointer_arrays = pointer_arrays;
  return problem;
}

}  // namespace tgblas
