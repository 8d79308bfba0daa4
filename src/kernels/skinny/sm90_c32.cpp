#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_c32_rows() { return skinny_complex_rows<DataType::c32>(); }

}  // namespace tgblas
