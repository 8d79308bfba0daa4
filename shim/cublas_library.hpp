// A cuBLAS that the program has loaded. tgblas never loads one, and a process may hold several.
#pragma once

#include <cublas_v2.h>

#include <array>
#include <utility>

#include "shim/machine.hpp"
#include "shim/routine.hpp"

namespace tgblas::shim {

class CublasLibrary {
 public:
  // The one that the code at `caller` would have reached without tgblas; failing that, the first that
  // was loaded; or null. It stays loaded until the process ends. Takes the dynamic loader's lock.
  // A libcublas also answers for the routines of its libcublasLt.
  static const CublasLibrary* for_caller(const void* caller, Part part = Part::blas);

  // The one that this thread is inside of, or null. What it calls is its own business.
  static const CublasLibrary* running() { return running_; }

  explicit CublasLibrary(void* loader_handle);

  // Null if the library is older than the routine.
  template <class Function = void>
  [[nodiscard]] Function* address(Routine routine) const {
    return reinterpret_cast<Function*>(addresses_[static_cast<std::size_t>(routine)]);
  }

  // The arguments have exactly the types of the routine's parameters.
  template <class... Arguments>
  cublasStatus_t call(Routine routine, Arguments... arguments) const {
    auto* const function = address<cublasStatus_t(Arguments...)>(routine);
    if (function == nullptr) return CUBLAS_STATUS_NOT_SUPPORTED;
    const Inside inside(this);
    return function(arguments...);
  }

 private:
  class Inside {
   public:
    explicit Inside(const CublasLibrary* library) : outer_(std::exchange(running_, library)) {}
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { running_ = outer_; }

   private:
    const CublasLibrary* outer_;
  };

  static inline thread_local const CublasLibrary* running_ = nullptr;
  std::array<void*, routine_names.size()> addresses_{};
};

}  // namespace tgblas::shim
