#include "kernels/skinny/hopper_launch.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_hopper_bf16_rows() { return skinny_hopper_rows<DataType::bf16>(); }

}  // namespace tgblas
