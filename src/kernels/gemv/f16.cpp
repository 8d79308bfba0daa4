#include "kernels/gemv/configs.hpp"

namespace tgblas {

std::span<const KernelRow> gemv_f16_rows() { return gemv_rows<DataType::f16>(); }

}  // namespace tgblas
