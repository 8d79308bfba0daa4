// What the skinny rows on the lockstep loop have in common.
#pragma once

#include "kernels/mma_sync/configs.hpp"
#include "kernels/skinny/lockstep_kernel.hpp"
#include "kernels/skinny/rows.hpp"
#include "kernels/skinny/simt_warp.hpp"

namespace tgblas {

using SkinnyMmaSync = SkinnyLockstep<MmaSyncWarp>;
using SkinnySimt = SkinnyLockstep<SkinnySimtWarp>;

constexpr MmaInstruction multiply_add_of(int arch, DataType type) { return {arch, type, type, {}}; }

// A row for sm_90 splits K in a cluster. The others have low tiles instead, to make enough blocks.
constexpr GemmConfig skinny_config(MmaInstruction mma, Shape tile, Shape warps, int stages,
                                   int blocks_per_sm) {
  GemmConfig config = mma_sync_config(mma, tile, warps, stages, blocks_per_sm);
  config.form = Form::skinny;
  if (!uses_tensor_cores(config)) config.family = Family::simt;
  return config;
}

// For what TMA cannot address. The first tile suits a short K, and the last a batch of low matrices.
template <DataType input>
std::span<const KernelRow> skinny_sm90_16_bit_rows() {
  constexpr MmaInstruction mma{90, input, DataType::f32, {16, 8, 16}};
  // clang-format off
  return skinny_rows<SkinnyMmaSync,
      //                 tile            warps  stages  blocks
      skinny_config(mma, {128, 16,  64}, {4, 1, 1}, 3, 3),
      skinny_config(mma, { 64, 16, 128}, {2, 1, 4}, 4, 2),
      skinny_config(mma, { 32, 16, 128}, {1, 1, 4}, 4, 2)>();
  // clang-format on
}

template <DataType input>
std::span<const KernelRow> skinny_sm80_16_bit_rows() {
  constexpr MmaInstruction mma{80, input, DataType::f32, {16, 8, 16}};
  return skinny_rows<SkinnyMmaSync, skinny_config(mma, {32, 16, 128}, {1, 1, 4}, 4, 2)>();
}

}  // namespace tgblas
