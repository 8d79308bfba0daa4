#include "shim/submit.hpp"

#include <atomic>
#include <string>

#include "core/check.hpp"
#include "runtime/context.hpp"
#include "select/choose.hpp"
#include "shim/policy.hpp"
#include "shim/process.hpp"

namespace tgblas::shim {
namespace {

// Causes of forwarding that a user would not expect. Each is announced once.
struct Announced {
  std::atomic_flag no_device;
  std::atomic_flag no_code;
  std::atomic_flag slower_chip;
  std::atomic_flag forced_kernel;
};
constinit Announced announced;

// The ways out for a call that tgblas does not serve. A cause is a function that returns a string,
// so that forwarding allocates nothing.
struct Fallback {
  Routine routine;
  const CublasLibrary* cublas;
  const Forward& forward;

  template <class Cause>
  [[nodiscard]] cublasStatus_t quietly(const Cause& cause) const {
    const cublasStatus_t status = cublas != nullptr ? forward(*cublas) : CUBLAS_STATUS_NOT_SUPPORTED;
    if (status == CUBLAS_STATUS_SUCCESS) statistics.forwarded.fetch_add(1, std::memory_order_relaxed);
    return status == CUBLAS_STATUS_NOT_SUPPORTED ? refuse(routine, status, cause()) : status;
  }

  template <class Cause>
  [[nodiscard]] cublasStatus_t announcing(std::atomic_flag& already, const Cause& cause) const {
    if (cublas != nullptr && !already.test_and_set()) report("forwarding to cuBLAS", cause());
    return quietly(cause);
  }
};

cublasStatus_t count_served() {
  statistics.served.fetch_add(1, std::memory_order_relaxed);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t without_a_plan(const Problem& problem, const DeviceFacts& device, std::string_view forced,
                              const Fallback& fallback) {
  if (!has_code_for(device)) {
    return fallback.announcing(announced.no_code, [&] { return describe_missing_code(device); });
  }
  const auto this_call = [&] {
    using std::to_string;
    return "this " + std::string(name_of(problem.input)) + " GEMM (m = " + to_string(problem.m) +
           ", n = " + to_string(problem.n) + ", k = " + to_string(problem.k) + ") on sm_" +
           to_string(device.arch);
  };
  if (!forced.empty() && choose(problem, device, {})) {
    return fallback.announcing(announced.forced_kernel, [&] {
      return "TGBLAS_KERNEL = " + std::string(forced) + " names no kernel that takes " + this_call();
    });
  }
  return fallback.quietly([&] { return "no kernel takes " + this_call(); });
}

cublasStatus_t run(const Problem& problem, const HandleState& state, const Fallback& fallback) {
  Context* context = nullptr;
  if (const auto error = Context::current(context)) {
    if (fallback.cublas == nullptr) return refuse(fallback.routine, *error);
    return fallback.announcing(announced.no_device, [&] {
      return error->message + " (tgblas needs a driver for CUDA " + std::to_string(CUBLAS_VER_MAJOR) +
             "; update the driver, or build tgblas with an older toolkit)";
    });
  }
  const DeviceFacts& device = context->device();
  if (fallback.cublas != nullptr && settings().mode() == Mode::automatic && cublas_is_faster_on(device)) {
    return fallback.announcing(announced.slower_chip, [&] {
      return "tgblas does not use the fastest matrix instruction of sm_" + std::to_string(device.arch) +
             " (TGBLAS_MODE=always serves calls all the same)";
    });
  }

  const Preferences preferences{.sm_count_target = state.sm_count_target, .kernel = settings().kernel()};
  const std::optional<Plan> plan = choose(problem, device, preferences);
  if (!plan) return without_a_plan(problem, device, preferences.kernel, fallback);

  if (const auto error = context->launch(*plan, problem, state.stream))
    return refuse(fallback.routine, *error);
  statistics.last_kernel.store(plan->kernel->name.c_str(), std::memory_order_release);
  return count_served();
}

}  // namespace

cublasStatus_t serve_or_forward(Routine routine, const Handle& handle, const GemmCall& call,
                                const Forward& forward) {
  // A cuBLAS that builds one routine on another gets its own, and the call is counted only once.
  if (CublasLibrary::running() != nullptr && handle.maker != nullptr) return forward(*handle.maker);

  const Fallback fallback{.routine = routine, .cublas = handle.maker, .forward = forward};
  if (settings().mode() == Mode::off) {
    return fallback.quietly([] { return "TGBLAS_MODE = off, so only cuBLAS could serve this call"; });
  }
  HandleState state;
  if (read_state(handle, state) != CUBLAS_STATUS_SUCCESS) {
    return fallback.quietly([] { return "cuBLAS would not give the state of its handle"; });
  }

  // As in cuBLAS, the types are judged before anything else.
  const std::optional<Problem> problem = to_problem(call, state, settings().allows_tf32());
  if (!problem) return fallback.quietly([&] { return describe_unserved(call.types); });
  if (const auto error = check_enums(call)) return refuse(routine, *error);
  if (const auto error = check(*problem)) return refuse(routine, *error);

  const std::optional<Problem> work = normalise(*problem);
  return work ? run(*work, state, fallback) : count_served();
}

}  // namespace tgblas::shim
