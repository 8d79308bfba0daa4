// A thread has 4 x 8 sums, and so as many multiply-adds for each load as in the large f32 tile.
// Twice as many sums would spill, and so would a third block.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_c32_rows() {
  return rows_for_all_ops<Simt, simt_config(DataType::c32, DataType::c32, {64, 64, 8}, {2, 2, 1}, 2)>();
}

}  // namespace tgblas
