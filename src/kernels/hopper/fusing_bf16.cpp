#include "kernels/hopper/fusing_configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_fusing_bf16_rows() { return fusing_rows<DataType::bf16>(); }

}  // namespace tgblas
