#include "kernels/direct/configs.hpp"

namespace tgblas {

std::span<const KernelRow> direct_bf16_rows() { return direct_rows<DataType::bf16>(); }

}  // namespace tgblas
