#include "kernels/common/unit.hpp"
#include "kernels/tiny/gathering_worker.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_hopper_double_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<Tiny<TinyGatheringWorker>,
      //               input sum tile    blocks
      gathering_config(f32, f32, {16, 16}, 6),
      gathering_config(f32, f32, {24, 32}, 5),
      gathering_config(f32, f32, {32, 16}, 5),
      gathering_config(f64, f64, {16, 16}, 6),
      gathering_config(c32, c32, {16, 16}, 5),
      gathering_config(c64, c64, {16, 16}, 5)>();
  // clang-format on
}

}  // namespace tgblas
