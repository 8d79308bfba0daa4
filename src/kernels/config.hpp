// Everything about a kernel that is fixed when it is compiled.
#pragma once

#include <cstdint>
#include <utility>

#include "core/data_type.hpp"
#include "core/shape.hpp"
#include "layout/output_order.hpp"

namespace tgblas {

// The main loop, and the instruction that it multiplies with.
enum class Family : std::uint8_t { simt, volta, mma_sync, hopper, tiny };

// What is built around that loop.
enum class Form : std::uint8_t {
  tiled,
  interleaved,  // int8 in cuBLASLt's orders, through iterators of their own
  gathering,    // hopper, with producer warps that load what TMA cannot address
  fusing,       // hopper, with an epilogue for elaborate fusions only
  skinny,       // for a C with one short side: the blocks of a cluster split K
  small,        // skinny, for a call so brief that its time is latency, at any alignment
  emulating,    // hopper, for f32 operands that a repacking plan has cut into bf16 parts
  direct,       // mma_sync without shared memory, for a short K. The tile is one warp's
  gemv,         // mma_sync for a side of a few elements, with the long operand straight into registers
};

struct GemmConfig {
  Family family{};
  Form form = Form::tiled;
  int arch = 0;  // the oldest chip that has the kernel's instructions
  DataType input{};
  DataType sum{};
  Shape instruction;
  Shape tile;   // of one block
  Shape warps;  // that split the tile; warpgroups in the hopper family. Above 1 along k is sliced K
  int stages = 2;
  int blocks_per_sm = 1;         // that the registers must allow
  bool needs_alignment = false;  // takes only operands whose lines start on 16-byte boundaries
  bool grouped = false;          // takes several problems of different sizes at once
  Major a = Major::congruous;
  Major b = Major::crosswise;
  OutputOrder order = OutputOrder::column_major;
  bool turned = false;  // runs another row's kernel on the transpose of C; see hopper/variants.hpp
};

constexpr GemmConfig with_majors(GemmConfig config, Major a, Major b) {
  config.a = a;
  config.b = b;
  return config;
}

// The kernel that computes the transpose of C, from B and A.
constexpr GemmConfig transposed(GemmConfig config) {
  std::swap(config.tile.m, config.tile.n);
  std::swap(config.warps.m, config.warps.n);
  std::swap(config.a, config.b);
  return config;
}

constexpr bool splits_k_in_clusters(const GemmConfig& config) {
  return config.form == Form::skinny || config.form == Form::small || config.form == Form::gemv;
}

// The tiny rows that have a pipeline.
constexpr bool is_packed(const GemmConfig& config) {
  return config.family == Family::tiny && config.stages > 1;
}

constexpr bool uses_tensor_cores(const GemmConfig& config) { return config.instruction != Shape{}; }

// After this many products, the drift of common/drift.hpp is still below the sqrt(k) 2^-24 of a
// rounded sum.
inline constexpr int longest_tensor_core_sum = 2048;

constexpr bool sums_drift(const GemmConfig& config) {
  return config.sum == DataType::f32 && uses_tensor_cores(config);
}

// Tensor cores multiply floats as tf32, unless the tiny family has widened them to doubles.
constexpr bool rounds_to_tf32(const GemmConfig& config) {
  return config.input == DataType::f32 && uses_tensor_cores(config) && config.form != Form::emulating &&
         config.family != Family::tiny;
}

}  // namespace tgblas
