#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_tf32_rows() { return skinny_tf32_rows<90>(); }

}  // namespace tgblas
