// For Volta, whose tensor cores have no integers.
#include "kernels/interleaved/rows.hpp"
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> interleaved_simt_rows() {
  return interleaved_rows<Simt, simt_config(DataType::i8, DataType::i32, {128, 64, 32}, {4, 2, 1}, 1)>();
}

}  // namespace tgblas
