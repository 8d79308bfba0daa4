// A library with cuBLAS's ABI, and one handle of it. tgblas and cuBLAS get the very same calls.
#pragma once

#include <cublas_v2.h>

#include <string>

#include "gemm/case.hpp"
#include "library/shared_object.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

// The addresses that a call gets.
struct Pointers {
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  const void* alpha = nullptr;  // these two only for a case with device scalars
  const void* beta = nullptr;
};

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

  // Whether gemm() can express the case: it makes real, unbatched calls.
  static bool has_routine_for(const Case& gemm) { return gemm.batch == 1 && !gemm.types.complex; }

  cublasStatus_t gemm(const Case& gemm, Pointers pointers) const;

 private:
  void require(cublasStatus_t status, const char* routine) const;

  SharedObject library_;
  Memory workspace_;
  cublasHandle_t handle_ = nullptr;
  decltype(&cublasDestroy_v2) destroy_;
};

}  // namespace tgblas::validation
