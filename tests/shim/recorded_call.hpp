// A GEMM call as the record of cuBLAS's answers describes it: "k=0 beta=2, A B null".
#pragma once

#include <cublas_v2.h>

#include <string>

namespace tgblas::test {

struct Answer {
  cublasStatus_t status;
  double first_of_c;
  bool c_changed;
  std::string printed;
};

// Throws at a word that it does not know.
Answer make_recorded_call(const std::string& description);

}  // namespace tgblas::test
