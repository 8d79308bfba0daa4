#include "kernels/hopper/fusing_configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_fusing_f16_rows() { return fusing_rows<DataType::f16>(); }

}  // namespace tgblas
