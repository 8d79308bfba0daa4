#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_gathering_f16_rows() { return gathering_rows<DataType::f16>(); }

}  // namespace tgblas
