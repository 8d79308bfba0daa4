// What tgblas keeps for each CUDA context, and the launch that needs it.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "core/error.hpp"
#include "runtime/recent_plans.hpp"
#include "runtime/scratch.hpp"
#include "select/choose.hpp"

namespace tgblas {

class Context {
 public:
  // Finds or makes the calling thread's context. It stays valid until the process ends.
  static MaybeError current(Context*& context);

  // The same, but null where tgblas has not run. Until it has run somewhere, this makes no CUDA call.
  static Context* current_if_known();

  explicit Context(const DeviceFacts& device) : device_(device), loaded_(kernel_table().size()) {}

  [[nodiscard]] const DeviceFacts& device() const { return device_; }
  [[nodiscard]] Scratch& scratch() { return scratch_; }
  [[nodiscard]] RecentPlans& recent_plans() { return recent_plans_; }
  [[nodiscard]] RecentPlans& recent_forecasts() { return recent_forecasts_; }

  // Enqueues the plan, without synchronising. `scratch` is on a 256-byte boundary, and has the
  // size that scratch_bytes() gives.
  MaybeError launch(const Plan& plan, const Problem& problem, isa::Stream stream, void* scratch = nullptr);

  // One launch, for at most groups_per_launch problems that `kernel` was chosen for. None is empty.
  MaybeError launch_groups(const Kernel& kernel, std::span<const Problem> groups, isa::Stream stream);

 private:
  MaybeError load(const Kernel& kernel);
  MaybeError launch_slices(const Plan& plan, const Problem& problem, isa::Stream stream, void* scratch);
  MaybeError launch_in_place(const Plan& plan, const Problem& problem, isa::Stream stream, void* workspace);
  MaybeError launch_gemm(const Plan& plan, const Problem& problem, isa::Stream stream, void* scratch);
  MaybeError launch_slice(const Plan& plan, const Problem& slice, CopyTargets targets, isa::Stream stream,
                          std::byte* scratch);

  Scratch scratch_;
  RecentPlans recent_plans_;
  RecentPlans recent_forecasts_;  // of cuBLASLt's heuristic, whose guesses would push out the calls' plans
  DeviceFacts device_;
  std::vector<std::atomic<bool>> loaded_;  // by Kernel::index
};

}  // namespace tgblas
