// For int8 with a float C. Tensor cores would sum integers, which wrap around when k is long.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_i8acc32f_rows() { return last_resort_rows<DataType::i8, DataType::f32>(); }

}  // namespace tgblas
