#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm80_bf16_rows() { return skinny_sm80_16_bit_rows<DataType::bf16>(); }

}  // namespace tgblas
