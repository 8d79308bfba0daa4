#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_f32_rows() { return skinny_f32_rows<90>(); }

}  // namespace tgblas
