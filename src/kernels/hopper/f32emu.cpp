// f32 in bf16 parts. The repacking plan that cuts the operands also makes them crosswise, so TN serves all
// ops.
#include "kernels/hopper/configs.hpp"

namespace tgblas {

constexpr GemmConfig emulating_config(int rows, int columns, int stages) {
  GemmConfig config = hopper_config(DataType::f32, {rows, columns, parts_run}, stages);
  config.form = Form::emulating;
  config.instruction.k = 16;
  return with_majors(config, Major::crosswise, Major::crosswise);
}

std::span<const KernelRow> hopper_f32emu_rows() {
  static const std::array rows{Hopper::row<emulating_config(128, 128, 4)>(),
                               Hopper::row<emulating_config(128, 64, 5)>()};
  return rows;
}

}  // namespace tgblas
