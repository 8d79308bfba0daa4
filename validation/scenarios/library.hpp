// The tgblas of a scenario's process, reached through cuBLAS's ABI.
#pragma once

#include <cublas_v2.h>

#include <string>

#include "library/shared_object.hpp"

// tgblas's function of this name, with the type that its header gives it.
#define SCENARIO_ROUTINE(name) library().function<decltype(name)>(#name)

namespace tgblas::validation::scenarios {

// Makes no CUDA call. The library stays usable in static destructors.
void open_library(const std::string& path);
const SharedObject& library();

void require(cublasStatus_t status, const char* routine);

// Also counts the call, for require_all_served().
void require_gemm(cublasStatus_t status);
void require_all_served();

class Handle {
 public:
  Handle();
  ~Handle();
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  cublasHandle_t get() const { return handle_; }

 private:
  decltype(&cublasDestroy_v2) destroy_;
  cublasHandle_t handle_ = nullptr;
};

}  // namespace tgblas::validation::scenarios
