#include "kernels/direct/configs.hpp"

namespace tgblas {

std::span<const KernelRow> direct_f16_rows() { return direct_rows<DataType::f16>(); }

}  // namespace tgblas
