#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_wide_f16_rows() { return wide_rows<DataType::f16>(); }

}  // namespace tgblas
