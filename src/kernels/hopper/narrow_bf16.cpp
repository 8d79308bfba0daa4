#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_narrow_bf16_rows() { return narrow_rows<DataType::bf16>(); }

}  // namespace tgblas
