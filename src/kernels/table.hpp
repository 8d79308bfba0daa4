// Every kernel in this build.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

// The chips that a kernel has code for, as in DeviceFacts::arch. 0 is none.
struct CompiledFor {
  std::array<int, 5> binaries{};
  int ptx = 0;
};

struct Kernel : KernelRow {
  int index = 0;     // in kernel_table()
  std::string name;  // family, tile, types and ops: hopper_128x256x64_f16_tn
  CompiledFor code;
};

// Built on first use, with no CUDA call, and never destroyed.
std::span<const Kernel> kernel_table();

// Whether the device can run the kernel at all, however slowly.
bool runs_on(const Kernel& kernel, const DeviceFacts& device);

// A pattern is a whole name, or its first words: "mma_sync", "hopper_128x256x64". "" matches all.
bool matches(const Kernel& kernel, std::string_view pattern);

// "tf32" where the kernel rounds f32 operands, otherwise name_of(config.input). Null-terminated.
std::string_view input_name(const GemmConfig& config);

}  // namespace tgblas
