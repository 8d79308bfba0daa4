// What tgblas keeps for each CUDA context, and the launch that needs it.
#pragma once

#include <atomic>
#include <vector>

#include "core/device.hpp"
#include "core/error.hpp"
#include "select/choose.hpp"

namespace tgblas {

class Context {
 public:
  // Finds or makes the calling thread's context. It stays valid until the process ends.
  static MaybeError current(Context*& context);

  explicit Context(const DeviceFacts& device) : device_(device), loaded_(kernel_table().size()) {}

  [[nodiscard]] const DeviceFacts& device() const { return device_; }

  // Enqueues the plan's one kernel, without synchronising.
  MaybeError launch(const Plan& plan, const Problem& problem, isa::Stream stream);

 private:
  DeviceFacts device_;
  std::vector<std::atomic<bool>> loaded_;  // by Kernel::index
};

}  // namespace tgblas
