// Tensor cores have no complex numbers.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_ci8_rows() { return last_resort_rows<DataType::ci8, DataType::c32>(); }

}  // namespace tgblas
