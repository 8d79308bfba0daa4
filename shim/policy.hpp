// The devices on which tgblas stands aside altogether.
#pragma once

#include <algorithm>
#include <string>

#include "core/device.hpp"
#include "core/error.hpp"
#include "kernels/table.hpp"

namespace tgblas::shim {

// Data-centre chips from sm_100 on have tcgen05, which no kernel here uses. The sm_12x parts lack it.
constexpr bool cublas_is_faster_on(const DeviceFacts& device) {
  return device.arch >= 100 && device.arch / 10 != 12;
}

inline bool has_code_for(const DeviceFacts& device) {
  return std::ranges::any_of(kernel_table(), [&](const Kernel& kernel) { return runs_on(kernel, device); });
}

inline std::string describe_missing_code(const DeviceFacts& device) {
  return "this build has no code for sm_" + std::to_string(device.arch) +
         " (the Meson option `chips` adds any from sm_70 on)";
}

}  // namespace tgblas::shim
