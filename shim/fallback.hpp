// The ways out for a call that tgblas does not serve.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "runtime/context.hpp"
#include "shim/handle.hpp"
#include "shim/process.hpp"

namespace tgblas::shim {

// Repeats the program's call, unchanged, to a cuBLAS.
using Forward = std::function<cublasStatus_t(const CublasLibrary&)>;

// What a call writes: C, and the vector and matrix of Fusion that some epilogues fill.
struct Outputs {
  void* c = nullptr;
  void* bias = nullptr;
  void* aux = nullptr;
};

// Repeats it with other outputs, of the same layout, to verify it.
using Rerun = std::function<cublasStatus_t(const CublasLibrary&, const Outputs&)>;

// The status of a call that has been forwarded or refused, or nothing if tgblas is to go on with it.
using Settled = std::optional<cublasStatus_t>;

class Fallback {
 public:
  // With nothing to forward to.
  explicit Fallback(Routine routine) : routine_(routine) {}
  Fallback(Routine routine, const CublasLibrary* cublas, const Forward& forward, const Rerun* rerun = nullptr)
      : routine_(routine), cublas_(cublas), forward_(&forward), rerun_(rerun) {}

  // The same, for a call whose size is known. The report counts its FLOPs if it is forwarded.
  [[nodiscard]] Fallback with_flops(double flops) const {
    Fallback copy = *this;
    copy.flops_ = flops;
    return copy;
  }
  [[nodiscard]] Fallback sized(std::int64_t m, std::int64_t n, std::int64_t k, std::int64_t batch) const {
    return with_flops(2.0 * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k) *
                      static_cast<double>(batch));
  }

  [[nodiscard]] Routine routine() const { return routine_; }
  [[nodiscard]] bool has_cublas() const { return cublas_ != nullptr; }
  [[nodiscard]] bool can_rerun() const { return rerun_ != nullptr; }
  [[nodiscard]] cublasStatus_t rerun(const Outputs& outputs) const { return (*rerun_)(*cublas_, outputs); }

  // A cause is a function that returns a string, so that forwarding allocates nothing.
  template <class Cause>
  [[nodiscard]] cublasStatus_t quietly(const Cause& cause) const {
    const cublasStatus_t status = cublas_ != nullptr ? (*forward_)(*cublas_) : CUBLAS_STATUS_NOT_SUPPORTED;
    if (status == CUBLAS_STATUS_SUCCESS) {
      statistics.forwarded.fetch_add(1, std::memory_order_relaxed);
      if (wants_cause()) note_forwarding(cause());
    }
    return status == CUBLAS_STATUS_NOT_SUPPORTED ? refuse(routine_, status, cause()) : status;
  }

  // For a call that breaks a rule. With TGBLAS_MODE = off, cuBLAS is the judge.
  [[nodiscard]] cublasStatus_t refusing(const Error& error) const;

  // Settles a call that is not even to be looked at: cuBLAS's own, or any with TGBLAS_MODE = off, unless
  // calls are observed. Those go on, until they meet the next function.
  [[nodiscard]] Settled stand_aside() const;
  [[nodiscard]] Settled forward_if_off() const;

  // Each of these fills its last argument, or settles the call.
  [[nodiscard]] Settled find_state(const Handle& handle, HandleState& state) const;
  [[nodiscard]] Settled find_context(Context*& context) const;

  // `unforced_would_serve` says that only TGBLAS_KERNEL is in the way.
  [[nodiscard]] cublasStatus_t without_a_kernel(const Problem& problem, const DeviceFacts& device,
                                                bool unforced_would_serve) const;

  // For the first launch of a call: after that, cuBLAS would repeat work that is already enqueued.
  [[nodiscard]] cublasStatus_t after_failed_launch(const Error& error) const;

 private:
  static bool wants_cause();
  void note_forwarding(const std::string& cause) const;
  template <class Cause>
  [[nodiscard]] cublasStatus_t announcing(std::atomic_flag& already, const Cause& cause) const {
    if (cublas_ != nullptr && !already.test_and_set()) report("forwarding to cuBLAS", cause());
    return quietly(cause);
  }

  Routine routine_;
  const CublasLibrary* cublas_ = nullptr;
  const Forward* forward_ = nullptr;
  const Rerun* rerun_ = nullptr;
  double flops_ = 0;
};

}  // namespace tgblas::shim
