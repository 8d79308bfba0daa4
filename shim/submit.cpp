#include "shim/submit.hpp"

#include "core/check.hpp"
#include "runtime/provision.hpp"
#include "select/choose.hpp"
#include "shim/observe/observer.hpp"
#include "shim/observe/verification.hpp"
#include "shim/process.hpp"

namespace tgblas::shim {
namespace {

cublasStatus_t serve_observed(const Problem& problem, const HandleState& state, const Fallback& fallback) {
  // A call that multiplies nothing is counted, but has no shape.
  const std::optional<Problem> work = normalise(problem);
  const double flops = work ? flops_of(*work) : 0;
  std::optional<GemmRecord> record;
  if (flops > 0) record = record_of(fallback.routine(), *work, state.workspace.bytes);

  const Fallback counting = fallback.with_flops(flops);
  const char* kernel = nullptr;
  std::optional<Verification> verification;
  Settled settled = counting.forward_if_off();
  if (!settled) {
    if (record && settings().is_on(Setting::verify))
      verification.emplace(*work, *record, state.stream, fallback);
    settled = enqueue(problem, state, counting, &kernel);
  }
  if (settled && verification) verification->abandon();
  if (settled && *settled != CUBLAS_STATUS_SUCCESS) return *settled;

  if (record) observer::count_gemm(*record, flops, kernel);
  if (!settled) {
    statistics.served.fetch_add(1, std::memory_order_relaxed);
    observer::count_served(flops);
    if (verification) verification->compare();
  }
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

Preferences preferences_of(const HandleState& state) {
  return {.sm_count_target = state.sm_count_target,
          .workspace_bytes = state.workspace.bytes,
          .kernel = settings().kernel()};
}

Settled enqueue(const Problem& problem, const HandleState& state, const Fallback& fallback,
                const char** kernel_name) {
  std::optional<Problem> work = normalise(problem);
  if (!work) return {};
  work->batch_invariant = settings().batch_invariant();
  if (const auto error = check_limits(*work)) return fallback.quietly([&] { return error->message; });

  Context* context = nullptr;
  if (const Settled settled = fallback.find_context(context)) return settled;
  const DeviceFacts& device = context->device();
  const Preferences preferences = preferences_of(state);
  // Other ops mean other rows, which neither of these modes may be given.
  if (!work->batch_invariant && preferences.kernel.empty()) straighten_vectors(*work);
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
  if (kernel_name != nullptr) *kernel_name = plan->kernel->name.c_str();
  return {};
}

cublasStatus_t serve_checked(const Problem& problem, const HandleState& state, const Fallback& fallback) {
  if (settings().observes()) return serve_observed(problem, state, fallback);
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
    return fallback.sized(call.m, call.n, call.k, call.batch.count).quietly([&] {
      return describe_unserved(call.types);
    });
  }
  if (const auto error = check_enums(call)) return fallback.refusing(*error);
  if (const auto error = check(*problem)) return fallback.refusing(*error);

  return serve_checked(*problem, state, fallback);
}

}  // namespace tgblas::shim
