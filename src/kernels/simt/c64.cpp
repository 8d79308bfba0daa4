// A thread has 4 x 4 sums. Twice as many would leave no registers for the next step's fragments.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_c64_rows() {
  return rows_for_all_ops<Simt, simt_config(DataType::c64, DataType::c64, {64, 32, 8}, {2, 2, 1}, 2)>();
}

}  // namespace tgblas
