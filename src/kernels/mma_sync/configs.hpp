// What the mma_sync family's rows have in common.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/mma_sync/warp.hpp"

namespace tgblas {

// A chip generation's instruction for one pair of types.
struct MmaInstruction {
  int arch = 0;
  DataType input{};
  DataType sum{};
  Shape shape;
};

enum class Takes : std::uint8_t { any_alignment, aligned_only };

constexpr GemmConfig mma_sync_config(MmaInstruction mma, Shape tile, Shape warps, int stages,
                                     int blocks_per_sm, Takes takes = Takes::any_alignment) {
  return {.family = Family::mma_sync,
          .arch = mma.arch,
          .input = mma.input,
          .sum = mma.sum,
          .instruction = mma.shape,
          .tile = tile,
          .warps = warps,
          .stages = stages,
          .blocks_per_sm = blocks_per_sm,
          .needs_alignment = takes == Takes::aligned_only};
}

// The first needs a data-centre chip's shared memory. The others fit a GeForce's 99 KiB.
template <DataType input>
std::span<const KernelRow> ampere_16_bit_rows() {
  constexpr MmaInstruction mma{80, input, DataType::f32, {16, 8, 16}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, {256, 128, 64}, {4, 2, 1}, 3, 1, Takes::aligned_only),
      mma_sync_config(mma, {128, 128, 32}, {2, 2, 1}, 3, 2, Takes::aligned_only),
      mma_sync_config(mma, {128,  64, 32}, {2, 2, 1}, 4, 2),
      mma_sync_config(mma, { 32,  32, 64}, {1, 1, 4}, 5, 2)>();
  // clang-format on
}

}  // namespace tgblas
