#include "runtime/context.hpp"

#include <cstdint>
#include <map>
#include <mutex>

#include "kernels/split_k/partial_sums.hpp"
#include "select/repack_plans.hpp"

namespace tgblas {
namespace {

// Keyed by id, because the driver reuses a destroyed context's address.
struct Registry {
  std::mutex mutex;
  std::map<std::uint64_t, Context> contexts;
};

// Never destroyed: the program's static destructors may still call us.
Registry& the_registry() {
  static auto& registry = *new Registry;
  return registry;
}

MaybeError find_or_add(std::uint64_t id, Context*& context) {
  Registry& registry = the_registry();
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

Context* Context::current_if_known() {
  Registry& registry = the_registry();
  const std::scoped_lock lock(registry.mutex);
  if (registry.contexts.empty()) return nullptr;
  const std::optional<std::uint64_t> id = isa::bound_context_id();
  const auto found = id ? registry.contexts.find(*id) : registry.contexts.end();
  return found == registry.contexts.end() ? nullptr : &found->second;
}

MaybeError Context::load(const Kernel& kernel) {
  std::atomic<bool>& loaded = loaded_[kernel.index];
  if (loaded.load(std::memory_order_acquire)) return {};
  if (auto error = isa::allow_shared_bytes(kernel.entry(), kernel.shared_bytes)) return error;
  loaded.store(true, std::memory_order_release);
  return {};
}

MaybeError Context::launch(const Plan& plan, const Problem& problem, isa::Stream stream, void* scratch) {
  if (!plan.repack.copies()) return launch_in_place(plan, problem, stream, scratch);
  // Before the first copy, so that a kernel that will not load leaves nothing enqueued.
  if (auto error = load(*plan.kernel)) return error;
  const Repack& repack = plan.repack;
  auto* const bytes = static_cast<std::byte*>(scratch);
  for (std::int64_t entry = 0; entry < problem.batch; entry += repack.batch) {
    for (std::int64_t column = 0; column < problem.n; column += repack.n) {
      for (std::int64_t row = 0; row < problem.m; row += repack.m) {
        // A copy that the slice before made is not made again.
        const CopyTargets targets{.a = repack.a && (column == 0 || repack.m < problem.m) ? bytes : nullptr,
                                  .b = repack.b && row == 0 ? bytes + repack.a_bytes : nullptr};
        const Problem slice = slice_of(problem, repack, row, column, entry);
        if (auto error = launch_slice(plan, slice, targets, stream, bytes)) {
          // C is partly written, so nobody else may take the call over.
          return Error{ErrorKind::execution_failed, error->message};
        }
      }
    }
  }
  return {};
}

MaybeError Context::launch_slice(const Plan& plan, const Problem& slice, CopyTargets targets,
                                 isa::Stream stream, std::byte* scratch) {
  const bool starts_early = device_.arch == 90 && !plan.schedule.shares_chip;
  if (auto error = (starts_early ? copy_operands_early : copy_operands)(slice, targets, stream)) return error;
  const Problem aligned = repacked(slice, plan.repack, scratch);
  const std::optional<Plan> inner = plan_for_slice(plan, aligned, device_);
  if (!inner) return Error{ErrorKind::execution_failed, "no kernel takes the last slice"};
  return launch_in_place(*inner, aligned, stream, scratch + plan.repack.bytes());
}

MaybeError Context::launch_in_place(const Plan& plan, const Problem& problem, isa::Stream stream,
                                    void* workspace) {
  const Kernel& kernel = *plan.kernel;
  if (auto error = load(kernel)) return error;
  if (plan.schedule.splits == 1) return kernel.launch(kernel, problem, plan.schedule, stream);
  if (auto error = kernel.launch(kernel, into_workspace(problem, workspace), plan.schedule, stream))
    return error;
  return add_partial_sums(problem, workspace, plan.schedule.splits, stream,
                          kernel.config.arch >= 90 && !plan.schedule.shares_chip);
}

MaybeError Context::launch_groups(const Kernel& kernel, std::span<const Problem> groups, isa::Stream stream) {
  if (auto error = load(kernel)) return error;
  return kernel.launch_groups(kernel, groups, stream);
}

}  // namespace tgblas
