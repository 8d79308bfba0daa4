#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_f16_rows() { return skinny_16_bit_rows<90, DataType::f16>(); }

}  // namespace tgblas
