// With cp.async.
#include "kernels/tiny/mma_worker.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_ampere_mma_rows() { return tiny_mma_rows<80>(); }

}  // namespace tgblas
