#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_f16_rows() { return hopper_rows<DataType::f16>(); }

}  // namespace tgblas
