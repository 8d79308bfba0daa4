// For chips before Ampere, whose tensor cores have no f64.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_f64_rows() { return last_resort_rows<DataType::f64, DataType::f64>(); }

}  // namespace tgblas
