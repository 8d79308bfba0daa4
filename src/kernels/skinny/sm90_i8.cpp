#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_i8_rows() { return skinny_i8_rows<90>(); }

}  // namespace tgblas
