// The `direct` rows.
#pragma once

#include <vector>

#include "kernels/common/unit.hpp"
#include "kernels/direct/kernel.hpp"
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

constexpr GemmConfig direct_config(DataType input, Shape tile, int blocks_per_sm) {
  GemmConfig config = mma_sync_config({90, input, DataType::f32, {16, 8, 16}}, tile, {}, 1, blocks_per_sm);
  config.form = Form::direct;
  return config;
}

// A deep tile has too many elements to load one by one, so it is only for operands that run along K.
template <DataType input>
std::span<const KernelRow> direct_rows() {
  using enum Major;
  static const auto rows = [] {
    // clang-format off
    const std::span shallow = rows_for_all_ops<Direct,
        //                   a warp's tile  blocks
        direct_config(input, {32, 32,  8}, 8),
        direct_config(input, {64, 32, 16}, 5),
        direct_config(input, {32, 32, 32}, 4)>();
    std::vector all{
        Direct::row<with_majors(direct_config(input, {64, 32,  32}, 3), crosswise, crosswise)>(),
        Direct::row<with_majors(direct_config(input, {32, 16,  32}, 7), crosswise, crosswise)>(),
        Direct::row<with_majors(direct_config(input, {32, 16,  64}, 5), crosswise, crosswise)>(),
        Direct::row<with_majors(direct_config(input, {32, 16, 128}, 3), crosswise, crosswise)>()};
    // clang-format on
    all.insert(all.end(), shallow.begin(), shallow.end());
    return all;
  }();
  return rows;
}

}  // namespace tgblas
