// The ways out for a call that tgblas does not serve.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "runtime/context.hpp"
#include "shim/handle.hpp"
#include "shim/process.hpp"

namespace tgblas::shim {

// Repeats the program's call, unchanged, to a cuBLAS.
using Forward = std::function<cublasStatus_t(const CublasLibrary&)>;

// The status of a call that has been forwarded or refused, or nothing if tgblas is to go on with it.
using Settled = std::optional<cublasStatus_t>;

class Fallback {
 public:
  // With nothing to forward to.
  explicit Fallback(Routine routine) : routine_(routine) {}
  Fallback(Routine routine, const CublasLibrary* cublas, const Forward& forward)
      : routine_(routine), cublas_(cublas), forward_(&forward) {}

  [[nodiscard]] Routine routine() const { return routine_; }

  // A cause is a function that returns a string, so that forwarding allocates nothing.
  template <class Cause>
  [[nodiscard]] cublasStatus_t quietly(const Cause& cause) const {
    const cublasStatus_t status = cublas_ != nullptr ? (*forward_)(*cublas_) : CUBLAS_STATUS_NOT_SUPPORTED;
    if (status == CUBLAS_STATUS_SUCCESS) statistics.forwarded.fetch_add(1, std::memory_order_relaxed);
    return status == CUBLAS_STATUS_NOT_SUPPORTED ? refuse(routine_, status, cause()) : status;
  }

  // Each of these fills its last argument, or settles the call.
  [[nodiscard]] Settled find_state(const Handle& handle, HandleState& state) const;
  [[nodiscard]] Settled find_context(Context*& context) const;

  // `unforced_would_serve` says that only TGBLAS_KERNEL is in the way.
  [[nodiscard]] cublasStatus_t without_a_kernel(const Problem& problem, const DeviceFacts& device,
                                                bool unforced_would_serve) const;

  // For the first launch of a call: after that, cuBLAS would repeat work that is already enqueued.
  [[nodiscard]] cublasStatus_t after_failed_launch(const Error& error) const;

 private:
  template <class Cause>
  [[nodiscard]] cublasStatus_t announcing(std::atomic_flag& already, const Cause& cause) const {
    if (cublas_ != nullptr && !already.test_and_set()) report("forwarding to cuBLAS", cause());
    return quietly(cause);
  }

  Routine routine_;
  const CublasLibrary* cublas_ = nullptr;
  const Forward* forward_ = nullptr;
};

}  // namespace tgblas::shim
