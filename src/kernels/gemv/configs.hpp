// The `gemv` rows.
#pragma once

#include "kernels/gemv/kernel.hpp"
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

constexpr GemmConfig gemv_config(DataType input, Major a, Shape tile, int warps, int blocks_per_sm) {
  GemmConfig config =
      mma_sync_config({90, input, DataType::f32, {16, 8, 16}}, tile, {1, 1, warps}, 1, blocks_per_sm);
  config.form = Form::gemv;
  config.a = a;
  return config;
}

constexpr KernelRow for_short_m(KernelRow row) {
  row.config = transposed(row.config);
  return row;
}

// A tile suits one layout of the long operand. It has a row for each layout of the other, and each side.
template <GemmConfig... configs>
std::span<const KernelRow> gemv_rows_of() {
  using enum Major;
  static const std::array rows{gemv_row<with_majors(configs, configs.a, crosswise)>()...,
                               gemv_row<with_majors(configs, configs.a, congruous)>()...,
                               for_short_m(gemv_row<with_majors(configs, configs.a, crosswise)>())...,
                               for_short_m(gemv_row<with_majors(configs, configs.a, congruous)>())...};
  return rows;
}

template <DataType input>
std::span<const KernelRow> gemv_rows() {
  using enum Major;
  // clang-format off
  return gemv_rows_of<
      //                 A          tile         warps  blocks
      gemv_config(input, crosswise, { 32, 8,  256},  4, 5),
      gemv_config(input, crosswise, { 16, 8, 1024}, 16, 2),
      gemv_config(input, crosswise, { 16, 8, 2048}, 16, 1),
      gemv_config(input, congruous, { 64, 8,  256},  8, 2),
      gemv_config(input, congruous, { 64, 8,  512}, 16, 1),
      gemv_config(input, congruous, {128, 8,  128},  8, 2)>();
  // clang-format on
}

}  // namespace tgblas
