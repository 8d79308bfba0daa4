#include "kernels/small/configs.hpp"

namespace tgblas {

std::span<const KernelRow> small_f16_rows() { return small_rows<DataType::f16>(); }

}  // namespace tgblas
