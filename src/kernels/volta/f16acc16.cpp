// Half sums, for COMPUTE_16F.
#include "kernels/volta/configs.hpp"

namespace tgblas {

std::span<const KernelRow> volta_f16acc16_rows() {
  return rows_for_all_ops<Volta, volta_config(DataType::f16, {128, 128, 32}, {4, 2, 1}, 1)>();
}

}  // namespace tgblas
