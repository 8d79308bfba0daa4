#include "kernels/skinny/hopper_launch.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_hopper_f16_rows() { return skinny_hopper_rows<DataType::f16>(); }

}  // namespace tgblas
