#include "kernels/small/configs.hpp"

namespace tgblas {

std::span<const KernelRow> small_bf16_rows() { return small_rows<DataType::bf16>(); }

}  // namespace tgblas
