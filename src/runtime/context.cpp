#include "runtime/context.hpp"

#include <cstdint>
#include <map>
#include <mutex>

#include "kernels/split_k/partial_sums.hpp"

namespace tgblas {
namespace {

// Keyed by id, because the driver reuses a destroyed context's address.
struct Registry {
  std::mutex mutex;
  std::map<std::uint64_t, Context> contexts;
};

MaybeError find_or_add(std::uint64_t id, Context*& context) {
  // Never destroyed: the program's static destructors may still call us.
  static auto& registry = *new Registry;
  const std::scoped_lock lock(registry.mutex);
  auto found = registry.contexts.find(id);
  if (found == registry.contexts.end()) {
    DeviceFacts device;
    if (auto error = isa::query_current_device(device)) return error;
    found = registry.contexts.try_emplace(id, device).first;
  }
  context = &found->second;
  return {};
}

}  // namespace

MaybeError Context::current(Context*& context) {
  thread_local std::uint64_t last_id = 0;
  thread_local Context* last = nullptr;

  std::uint64_t id = 0;
  if (auto error = isa::current_context_id(id)) return error;
  if (last == nullptr || id != last_id) {
    if (auto error = find_or_add(id, last)) return error;
    last_id = id;
  }
  context = last;
  return {};
}

MaybeError Context::load(const Kernel& kernel) {
  std::atomic<bool>& loaded = loaded_[kernel.index];
  if (loaded.load(std::memory_order_acquire)) return {};
  if (auto error = isa::allow_shared_bytes(kernel.entry(), kernel.shared_bytes)) return error;
  loaded.store(true, std::memory_order_release);
  return {};
}

MaybeError Context::launch(const Plan& plan, const Problem& problem, isa::Stream stream, void* workspace) {
  const Kernel& kernel = *plan.kernel;
  if (auto error = load(kernel)) return error;
  if (plan.schedule.splits == 1) return kernel.launch(kernel, problem, plan.schedule, stream);
  if (auto error = kernel.launch(kernel, into_workspace(problem, workspace), plan.schedule, stream))
    return error;
  return add_partial_sums(problem, workspace, plan.schedule.splits, stream);
}

MaybeError Context::launch_groups(const Kernel& kernel, std::span<const Problem> groups, isa::Stream stream) {
  if (auto error = load(kernel)) return error;
  return kernel.launch_groups(kernel, groups, stream);
}

}  // namespace tgblas
