#include "kernels/tiny/double_worker.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_hopper_double_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<Tiny<TinyDoubleWorker>,
      //                 type blocks
      tiny_double_config(f64, 6),
      tiny_double_config(c32, 5),
      tiny_double_config(c64, 5)>();
  // clang-format on
}

}  // namespace tgblas
