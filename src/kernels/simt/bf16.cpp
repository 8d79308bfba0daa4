// For pedantic calls, and for chips before Ampere, whose tensor cores have no bf16.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_bf16_rows() { return last_resort_rows<DataType::bf16, DataType::f32>(); }

}  // namespace tgblas
