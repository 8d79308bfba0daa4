#include "kernels/mma_sync/complex_warp.hpp"
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_hopper_c64_rows() {
  constexpr MmaInstruction mma{90, DataType::c64, DataType::c64, {16, 8, 4}};
  return rows_for_all_ops<ComplexMma, mma_sync_config(mma, {64, 64, 8}, {2, 2, 1}, 6, 2)>();
}

}  // namespace tgblas
