#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_ampere_f16_rows() { return ampere_16_bit_rows<DataType::f16>(); }

}  // namespace tgblas
