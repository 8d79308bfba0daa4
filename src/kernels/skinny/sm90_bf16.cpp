#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_bf16_rows() { return skinny_sm90_16_bit_rows<DataType::bf16>(); }

}  // namespace tgblas
