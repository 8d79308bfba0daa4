// For Volta, whose tensor cores have no integers.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_i8_rows() { return last_resort_rows<DataType::i8, DataType::i32>(); }

}  // namespace tgblas
