// The two stub libraries on the host machine, one as tgblas and one as cuBLAS.
#pragma once

#include <cstdlib>
#include <memory>

#include "library/libraries.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

struct Stubs {
  // The faults are those of stub_blas.cpp.
  explicit Stubs(const char* tgblas_fault = "", const char* cublas_fault = "",
                 const char* cublas = STUB_CUBLAS)
      : libraries(*machine, SharedObject("a stub", {STUB_TGBLAS}), SharedObject("a stub", {cublas})) {
    setenv("STUB_FAULT", tgblas_fault, 1);
    setenv("STUB_CUBLAS_FAULT", cublas_fault, 1);
  }

  std::unique_ptr<Machine> machine = open_host();
  Libraries libraries;
};

}  // namespace tgblas::validation
