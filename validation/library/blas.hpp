// A library with cuBLAS's ABI, and one handle of it. tgblas and cuBLAS get the very same calls.
#pragma once

#include <cublas_v2.h>

#include <string>

#include "gemm/case.hpp"
#include "library/call.hpp"
#include "library/invoke.hpp"
#include "library/shared_object.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

class Blas {
 public:
  // The handle works on the machine's stream, with a workspace of its own.
  Blas(SharedObject library, Machine& machine);
  ~Blas();
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;

  const SharedObject& library() const { return library_; }
  std::string version() const;
  std::string name_of(cublasStatus_t status) const;

  cublasStatus_t gemm(const Case& gemm, Pointers pointers) const { return make(call_of(gemm, pointers)); }
  cublasStatus_t make(const Call& call) const { return prepare(call)(); }
  BoundCall prepare(const Call& call) const;  // sets the handle's modes now

  // With 0 bytes the handle is as if it had never been given a workspace.
  void use_workspace(void* workspace, std::size_t bytes) const;
  void use_own_workspace(std::size_t most_bytes = SIZE_MAX) const;

 private:
  void require(cublasStatus_t status, const char* routine) const;

  SharedObject library_;
  Stream stream_;
  Memory workspace_;
  mutable void* current_workspace_ = nullptr;  // the handle's, which cuBLASLt is given too
  mutable std::size_t current_workspace_bytes_ = 0;
  cublasHandle_t handle_ = nullptr;
  decltype(&cublasDestroy_v2) destroy_;
};

}  // namespace tgblas::validation
