#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_gathering_bf16_rows() { return gathering_rows<DataType::bf16>(); }

}  // namespace tgblas
