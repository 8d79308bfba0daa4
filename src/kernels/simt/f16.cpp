// For pedantic calls, whose sums must round as IEEE 754 says.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_f16_rows() { return last_resort_rows<DataType::f16, DataType::f32>(); }

}  // namespace tgblas
