#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_ampere_bf16_rows() { return ampere_16_bit_rows<DataType::bf16>(); }

}  // namespace tgblas
