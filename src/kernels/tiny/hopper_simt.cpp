// With cp.async and dependent launch.
#include "kernels/tiny/simt_worker.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_hopper_simt_rows() { return tiny_simt_rows<90>(); }

}  // namespace tgblas
