#include "shim/fallback.hpp"

#include <cuda_runtime_api.h>

#include <string>

#include "shim/observe/observer.hpp"
#include "shim/policy.hpp"

namespace tgblas::shim {
namespace {

// Causes of forwarding that a user would not expect. Each is announced once.
struct Announced {
  std::atomic_flag no_device;
  std::atomic_flag no_code;
  std::atomic_flag load_failed;
  std::atomic_flag slower_chip;
  std::atomic_flag forced_kernel;
  std::atomic_flag not_invariant;
};
constinit Announced announced;

}  // namespace

bool Fallback::wants_cause() {
  return settings().observes() || (settings().batch_invariant() && !announced.not_invariant.test());
}

void Fallback::note_forwarding(const std::string& cause) const {
  // What follows would list all that is served.
  const std::string brief =
      name_of(routine_) + (": " + cause.substr(0, cause.find(", but tgblas serves only")));
  if (settings().batch_invariant() && !announced.not_invariant.test_and_set()) {
    report("a GEMM went to cuBLAS, whose results are not batch-invariant", brief);
  }
  if (settings().observes()) observer::count_forwarded(flops_, brief);
}

cublasStatus_t Fallback::refusing(const Error& error) const {
  if (const Settled settled = forward_if_off()) return *settled;
  return refuse(routine_, error);
}

Settled Fallback::forward_if_off() const {
  if (settings().mode() != Mode::off) return {};
  return quietly([] { return "TGBLAS_MODE = off, so only cuBLAS could serve this call"; });
}

Settled Fallback::stand_aside() const {
  // A cuBLAS that builds one routine on another gets its own, and the call is counted only once.
  if (CublasLibrary::running() != nullptr && cublas_ != nullptr) return (*forward_)(*cublas_);

  return cublas_ != nullptr && settings().observes() ? Settled{} : forward_if_off();
}

Settled Fallback::find_state(const Handle& handle, HandleState& state) const {
  if (const Settled settled = stand_aside()) return settled;
  if (read_state(handle, state) != CUBLAS_STATUS_SUCCESS) {
    return quietly([] { return "cuBLAS would not give the state of its handle"; });
  }
  return {};
}

Settled Fallback::find_context(Context*& context) const {
  if (const auto error = Context::current(context)) {
    if (cublas_ == nullptr) return refuse(routine_, *error);
    return announcing(announced.no_device, [&] {
      return error->message + " (tgblas needs a driver for CUDA " + std::to_string(CUBLAS_VER_MAJOR) +
             "; update the driver, or build tgblas with an older toolkit)";
    });
  }
  const DeviceFacts& device = context->device();
  if (cublas_ != nullptr && settings().mode() == Mode::automatic && cublas_is_faster_on(device)) {
    return announcing(announced.slower_chip, [&] {
      return "tgblas does not use the fastest matrix instruction of sm_" + std::to_string(device.arch) +
             " (TGBLAS_MODE=always serves calls all the same)";
    });
  }
  return {};
}

cublasStatus_t Fallback::without_a_kernel(const Problem& problem, const DeviceFacts& device,
                                          bool unforced_would_serve) const {
  if (!has_code_for(device))
    return announcing(announced.no_code, [&] { return describe_missing_code(device); });
  const auto this_call = [&] {
    using std::to_string;
    return "this " + std::string(name_of(problem.input)) + " GEMM (m = " + to_string(problem.m) +
           ", n = " + to_string(problem.n) + ", k = " + to_string(problem.k) + ") on sm_" +
           to_string(device.arch);
  };
  if (unforced_would_serve) {
    return announcing(announced.forced_kernel, [&] {
      return "TGBLAS_KERNEL = " + std::string(settings().kernel()) + " names no kernel that takes " +
             this_call();
    });
  }
  return quietly([&] { return "no kernel takes " + this_call(); });
}

cublasStatus_t Fallback::after_failed_launch(const Error& error) const {
  if (error.kind != ErrorKind::load_failed || cublas_ == nullptr) return refuse(routine_, error);
  return announcing(announced.load_failed, [&] {
    return error.message + " (if the driver is older than CUDA " + std::to_string(CUBLAS_VER_MAJOR) + "." +
           std::to_string(CUDART_VERSION % 1000 / 10) + ", update it, or build tgblas for this chip)";
  });
}

}  // namespace tgblas::shim
