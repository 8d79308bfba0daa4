// tgblas and cuBLAS side by side. Every call is checked to have been computed by the library meant.
#pragma once

#include <tgblas/tgblas.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "library/blas.hpp"

namespace tgblas::validation {

struct KernelTableRow {
  tgblas_kernel_info info{};
  bool runs_here = false;
};

// The words of a kernel's name before its tile, such as "hopper_gather".
inline std::string family_of(const std::string& kernel) {
  return kernel.substr(0, kernel.rfind('_', kernel.find('x')));
}

class Libraries {
 public:
  Libraries(Machine& machine, SharedObject tgblas, std::optional<SharedObject> cublas);

  // tgblas passes gemv on to a cuBLAS that was loaded before the handle was made. After this, gemv
  // keeps the first handle, and GEMMs get a new one like that of a program with tgblas preloaded.
  void add_cublas(Machine& machine, SharedObject cublas);

  const Blas& tgblas_for(const Case& gemm) const;

  bool has_cublas() const { return cublas_.has_value(); }
  const Blas& cublas() const { return cublas_.value(); }
  std::string cublas_name() const;  // such as "cuBLAS 13.1.0"

  // Lines that name the machine and the libraries, for the top of a report.
  std::string describe(const Machine& machine) const;

  std::vector<KernelTableRow> kernel_table() const;
  std::string last_kernel() const;

  // Holds until the next row is forced.
  void force_kernel(const std::string& name) const;

  // Switching it off goes back to what the environment says.
  void make_batch_invariant(bool on) const;

  // Throws NotServed or CaseFailure unless tgblas itself took the call.
  void call_tgblas(const Case& gemm, Pointers pointers) const;

  // Returns the name of the status if cuBLAS refused. Throws CaseFailure if the call reached tgblas.
  std::optional<std::string> call_cublas(const Case& gemm, Pointers pointers) const;

  // These two return any status. They throw if the other library took the call.
  cublasStatus_t status_from_tgblas(const Case& gemm, const Call& call) const;
  cublasStatus_t status_from_cublas(const Call& call) const;

 private:
  struct Counts {
    std::uint64_t served = 0;
    std::uint64_t forwarded = 0;
    bool operator==(const Counts&) const = default;
  };
  Counts counts() const;

  std::optional<Blas> cublas_;
  Blas tgblas_;
  std::optional<Blas> tgblas_beside_cublas_;
};

}  // namespace tgblas::validation
