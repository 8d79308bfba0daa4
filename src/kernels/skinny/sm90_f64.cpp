#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_f64_rows() { return skinny_f64_rows<90>(); }

}  // namespace tgblas
