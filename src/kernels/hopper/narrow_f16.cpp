#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_narrow_f16_rows() { return narrow_rows<DataType::f16>(); }

}  // namespace tgblas
