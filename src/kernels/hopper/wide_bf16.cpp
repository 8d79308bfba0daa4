#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_wide_bf16_rows() { return wide_rows<DataType::bf16>(); }

}  // namespace tgblas
