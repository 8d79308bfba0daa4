// With cp.async and dependent launch.
#include "kernels/tiny/mma_worker.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_hopper_mma_rows() { return tiny_mma_rows<90>(); }

}  // namespace tgblas
