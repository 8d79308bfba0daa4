// The skinny rows on the lockstep loop. `arch` is 90 for those with clusters, and 80 for the others.
#pragma once

#include "kernels/mma_sync/configs.hpp"
#include "kernels/skinny/lockstep_kernel.hpp"
#include "kernels/skinny/rows.hpp"
#include "kernels/skinny/simt_warp.hpp"

namespace tgblas {

constexpr GemmConfig skinny_config(MmaInstruction mma, Shape tile, Shape warps, int stages,
                                   int blocks_per_sm) {
  GemmConfig config = mma_sync_config(mma, tile, warps, stages, blocks_per_sm);
  config.form = Form::skinny;
  if (!uses_tensor_cores(config)) config.family = Family::simt;
  return config;
}

// clang-format off
template <int arch, DataType input>
std::span<const KernelRow> skinny_16_bit_rows() {
  constexpr MmaInstruction mma{arch, input, DataType::f32, {16, 8, 16}};
  return skinny_rows<SkinnyLockstep<MmaSyncWarp>,
      //                 tile           warps  stages  blocks
      skinny_config(mma, {128, 16, 64}, {4, 1, 1}, 3, 3),
      skinny_config(mma, {64, 16, 128}, {2, 1, 4}, 4, 2)>();
}

template <int arch>
std::span<const KernelRow> skinny_tf32_rows() {
  constexpr MmaInstruction mma{arch, DataType::f32, DataType::f32, {16, 8, 8}};
  return skinny_rows<SkinnyLockstep<MmaSyncWarp>,
      skinny_config(mma, {64, 16, 64}, {2, 1, 4}, 4, 2),
      skinny_config(mma, {32, 32, 64}, {1, 1, 4}, 5, 2)>();
}

template <int arch>
std::span<const KernelRow> skinny_f64_rows() {
  constexpr MmaInstruction mma{arch, DataType::f64, DataType::f64, {arch >= 90 ? 16 : 8, 8, 4}};
  return skinny_rows<SkinnyLockstep<MmaSyncWarp>,
      skinny_config(mma, {16, 16, 64}, {1, 1, 4}, 5, 2),
      skinny_config(mma, {64, 16, 32}, {2, 1, 4}, 4, 2)>();
}

template <int arch>
std::span<const KernelRow> skinny_i8_rows() {
  constexpr MmaInstruction mma{arch, DataType::i8, DataType::i32, {16, 8, 32}};
  return skinny_rows<SkinnyLockstep<MmaSyncWarp>,
      skinny_config(mma, {64, 32, 128}, {4, 1, 2}, 7, 2)>();
}

template <int arch>
std::span<const KernelRow> skinny_f32_rows() {
  constexpr MmaInstruction plain{arch, DataType::f32, DataType::f32, {}};
  return skinny_rows<SkinnyLockstep<SkinnySimtWarp>,
      skinny_config(plain, {64,  8, 64}, {1, 1, 4}, 4, 3),
      skinny_config(plain, {64, 16, 64}, {1, 1, 4}, 4, 2),
      skinny_config(plain, {32, 32, 64}, {1, 1, 4}, 5, 2)>();
}

template <DataType type>
std::span<const KernelRow> skinny_complex_rows() {
  constexpr MmaInstruction plain{90, type, type, {}};
  return skinny_rows<SkinnyLockstep<SkinnySimtWarp>,
      skinny_config(plain, {32, 8, 256 / size_of(type)}, {1, 1, 4}, 6, 3)>();
}
// clang-format on

}  // namespace tgblas
