#include "kernels/gemv/configs.hpp"

namespace tgblas {

std::span<const KernelRow> gemv_bf16_rows() { return gemv_rows<DataType::bf16>(); }

}  // namespace tgblas
