// wgmma has no f64. Hopper's mma.sync has forms of it with twice the rows, at twice the rate.
// Three small blocks hide each other's epilogues, and are no slower than one large one.
#include "kernels/mma_sync/configs.hpp"
#include "kernels/mma_sync/double_warp.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_hopper_f64_rows() {
  constexpr MmaInstruction mma{90, DataType::f64, DataType::f64, {16, 8, 8}};
  return rows_for_all_ops<DoubleMma,
                          mma_sync_config(mma, {64, 64, 16}, {2, 2, 1}, 4, 3, Takes::aligned_only)>();
}

}  // namespace tgblas
