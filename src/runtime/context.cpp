#include "runtime/context.hpp"

#include <cstdint>
#include <mutex>

#include "kernels/bias_gradient/row_sums.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/repack_plans.hpp"

namespace tgblas {
namespace {

// Keyed by id, because the driver reuses a destroyed context's address. The list only grows, at its
// head, so reading it takes no lock. It is never destroyed: the program's static destructors may call us.
struct Known {
  Context context;
  std::uint64_t id;
  Known* older;
};
constinit std::atomic<Known*> newest = nullptr;
constinit std::mutex adding;

Context* find(std::uint64_t id) {
  for (Known* known = newest; known != nullptr; known = known->older) {
    if (known->id == id) return &known->context;
  }
  return nullptr;
}

// Asks the row, not the chip: a build without sm_90's code runs older code there, which cannot wait.
bool helpers_start_early(const Plan& plan) {
  return plan.kernel->config.arch >= 90 && !plan.schedule.shares_chip;
}

}  // namespace

MaybeError Context::current(Context*& context) {
  std::uint64_t id = 0;
  if (auto error = isa::current_context_id(id)) return error;
  context = find(id);
  if (context != nullptr) return {};

  DeviceFacts device;
  if (auto error = isa::query_current_device(device)) return error;
  const std::scoped_lock lock(adding);
  if (find(id) == nullptr) newest = new Known{Context(device), id, newest};
  context = find(id);
  return {};
}

Context* Context::current_if_known() {
  if (newest == nullptr) return nullptr;
  const std::optional<std::uint64_t> id = isa::bound_context_id();
  return id ? find(*id) : nullptr;
}

MaybeError Context::load(const Kernel& kernel) {
  std::atomic<bool>& loaded = loaded_[kernel.index];
  if (loaded.load(std::memory_order_acquire)) return {};
  if (auto error = isa::allow_shared_bytes(kernel.entry(), kernel.shared_bytes)) return error;
  loaded.store(true, std::memory_order_release);
  return {};
}

MaybeError Context::launch(const Plan& plan, const Problem& problem, isa::Stream stream, void* scratch) {
  if (auto error = launch_gemm(plan, problem, stream, scratch)) return error;
  // C is written, so nobody else may take the call over.
  if (auto error = store_bias_gradient(problem, stream, helpers_start_early(plan)))
    return Error{ErrorKind::execution_failed, error->message};
  return {};
}

MaybeError Context::launch_gemm(const Plan& plan, const Problem& problem, isa::Stream stream, void* scratch) {
  if (!plan.repack.copies()) return launch_in_place(plan, problem, stream, scratch);
  // Before the first copy, so that a kernel that will not load leaves nothing enqueued.
  if (auto error = load(*plan.kernel)) return error;
  for (std::int64_t k = 0; k < problem.k; k += plan.repack.k) {
    if (auto error = launch_slices(plan, layer_of_slices(problem, plan.repack, k), stream, scratch))
      return error;
  }
  return {};
}

MaybeError Context::launch_slices(const Plan& plan, const Problem& problem, isa::Stream stream,
                                  void* scratch) {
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
  if (auto error = pack_operands(slice, plan.repack, targets, stream, helpers_start_early(plan)))
    return error;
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
  return add_partial_sums(problem, workspace, plan.schedule.splits, stream, helpers_start_early(plan));
}

MaybeError Context::launch_groups(const Kernel& kernel, std::span<const Problem> groups, isa::Stream stream) {
  if (auto error = load(kernel)) return error;
  return kernel.launch_groups(kernel, groups, stream);
}

}  // namespace tgblas
