#include "shim/submit.hpp"

#include "core/check.hpp"
#include "runtime/provision.hpp"
#include "select/choose.hpp"
#include "shim/process.hpp"

namespace tgblas::shim {

Preferences preferences_of(const HandleState& state) {
  return {.sm_count_target = state.sm_count_target,
          .workspace_bytes = state.workspace.bytes,
          .kernel = settings().kernel(),
          .batch_invariant = settings().batch_invariant()};
}

Settled enqueue(const Problem& problem, const HandleState& state, const Fallback& fallback) {
  const std::optional<Problem> work = normalise(problem);
  if (!work) return {};
  if (const auto error = check_limits(*work)) return fallback.quietly([&] { return error->message; });

  Context* context = nullptr;
  if (const Settled settled = fallback.find_context(context)) return settled;
  const DeviceFacts& device = context->device();
  const Preferences preferences = preferences_of(state);
  const Provision provision =
      provide(*context, *work, preferences,
              {.workspace = state.workspace.data, .cap = settings().scratch_cap(), .stream = state.stream});
  const std::optional<Plan>& plan = provision.plan;
  if (!plan)
    return fallback.without_a_kernel(*work, device, !preferences.kernel.empty() && choose(*work, device, {}));

  if (const auto error = context->launch(*plan, *work, state.stream, provision.scratch)) {
    return fallback.after_failed_launch(*error);
  }
  statistics.last_kernel.store(plan->kernel->name.c_str(), std::memory_order_release);
  return {};
}

cublasStatus_t serve_checked(const Problem& problem, const HandleState& state, const Fallback& fallback) {
  if (const Settled settled = enqueue(problem, state, fallback)) return *settled;
  statistics.served.fetch_add(1, std::memory_order_relaxed);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t serve_or_forward(const GemmCall& call, const Handle& handle, const Fallback& fallback) {
  HandleState state;
  if (const Settled settled = fallback.find_state(handle, state)) return *settled;

  // As in cuBLAS, the types are judged before anything else.
  const std::optional<Problem> problem = to_problem(call, state, settings().allows_tf32());
  if (!problem) {
    // A newer cuBLAS may know the type.
    const auto error = handle.maker == nullptr ? check_compute_type(call) : std::nullopt;
    if (error) return fallback.refusing(*error);
    return fallback.quietly([&] { return describe_unserved(call.types); });
  }
  if (const auto error = check_enums(call)) return fallback.refusing(*error);
  if (const auto error = check(*problem)) return fallback.refusing(*error);

  return serve_checked(*problem, state, fallback);
}

}  // namespace tgblas::shim
