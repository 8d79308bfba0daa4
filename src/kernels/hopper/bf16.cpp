#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_bf16_rows() { return hopper_rows<DataType::bf16>(); }

}  // namespace tgblas
