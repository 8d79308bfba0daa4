// Once widened in shared memory, these are c32, and so take that type's tile.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_ci8_rows() {
  return rows_for_all_ops<Simt, simt_config(DataType::ci8, DataType::c32, {64, 64, 8}, {2, 2, 1}, 2)>();
}

}  // namespace tgblas
