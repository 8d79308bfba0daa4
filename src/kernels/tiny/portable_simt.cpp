// Loads through registers, which every chip can.
#include "kernels/tiny/simt_worker.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_portable_simt_rows() { return tiny_simt_rows<70>(); }

}  // namespace tgblas
