// The `small` rows: the skinny kernel, with small tiles and a loop of their own.
#pragma once

#include "kernels/mma_sync/configs.hpp"
#include "kernels/skinny/lockstep_kernel.hpp"
#include "kernels/small/element_loop.hpp"

namespace tgblas {

constexpr GemmConfig small_config(DataType input, Shape tile, Shape warps, int blocks_per_sm) {
  GemmConfig config = mma_sync_config({90, input, DataType::f32, {16, 8, 16}}, tile, warps, 2, blocks_per_sm);
  config.form = Form::small;
  return config;
}

template <DataType input>
std::span<const KernelRow> small_rows() {
  // clang-format off
  return rows_for_all_ops<SkinnyLockstep<MmaSyncWarp, ElementLoop>,
      //                  tile           warps    blocks
      small_config(input, {16, 16, 512}, {1, 1, 16}, 1),
      small_config(input, {16, 16, 128}, {1, 1,  8}, 3),
      small_config(input, {32, 32, 128}, {2, 2,  2}, 2),
      small_config(input, {32, 32,  64}, {2, 2,  2}, 3),
      small_config(input, {32, 32,  32}, {2, 2,  2}, 4),
      small_config(input, {64, 32,  64}, {4, 2,  1}, 3),
      small_config(input, {64, 64,  64}, {4, 2,  1}, 2)>();
  // clang-format on
}

}  // namespace tgblas
