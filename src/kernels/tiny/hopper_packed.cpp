#include "kernels/common/unit.hpp"
#include "kernels/tiny/packed_kernel.hpp"

namespace tgblas {

std::span<const KernelRow> tiny_hopper_packed_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<Packed,
      //            input sum  tile    blocks
      packed_config(f16,  f32, {16, 16}, 7),
      packed_config(f16,  f32, {32, 16}, 5),
      packed_config(f16,  f32, {24, 32}, 4),
      packed_config(f16,  f32, {32, 32}, 3),
      packed_config(bf16, f32, {16, 16}, 7),
      packed_config(bf16, f32, {32, 16}, 5),
      packed_config(bf16, f32, {24, 32}, 4),
      packed_config(bf16, f32, {32, 32}, 3),
      packed_config(f32,  f32, {16, 16}, 6),
      packed_config(f32,  f32, {24, 16}, 5),
      packed_config(f64,  f64, {16, 16}, 6),
      packed_config(c32,  c32, {16, 16}, 4),
      packed_config(c32,  c32, {24, 16}, 3),
      packed_config(c64,  c64, {16, 16}, 4),
      packed_config(i8,   i32, {16, 16}, 7),
      packed_config(i8,   f32, {16, 16}, 7),
      packed_config(ci8,  c32, {16, 16}, 4)>();
  // clang-format on
}

}  // namespace tgblas
