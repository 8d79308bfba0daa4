// Every f32 GEMM that may not round to tf32. A thread has 8 x 16 sums in the large tile: with 8 x 8
// and twice the threads, two blocks leave each 128 registers, which spills on most chips.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_f32_rows() {
  constexpr DataType f32 = DataType::f32;
  // clang-format off
  return rows_for_all_ops<Simt,
      //                    tile            warps      blocks
      simt_config(f32, f32, {128, 128,  8}, {2, 2, 1}, 2),
      simt_config(f32, f32, { 64,  32, 32}, {1, 1, 4}, 2)>();
  // clang-format on
}

}  // namespace tgblas
