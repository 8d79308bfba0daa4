#include "scenarios/library.hpp"

#include <tgblas/tgblas.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

const SharedObject* opened = nullptr;
std::atomic<std::uint64_t> gemm_calls = 0;

}  // namespace

void open_library(const std::string& path) {
  opened = new SharedObject(load_tgblas(path, false));
  if (std::getenv("TGBLAS_MODE") == nullptr) SCENARIO_ROUTINE(tgblas_set)("TGBLAS_MODE", "always");
  // No one kernel takes all the calls of a scenario.
  SCENARIO_ROUTINE(tgblas_set)("TGBLAS_KERNEL", "");
}

const SharedObject& library() { return *opened; }

void require(cublasStatus_t status, const char* routine) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw CaseFailure(concat(routine, " returned ", SCENARIO_ROUTINE(cublasGetStatusName)(status)));
}

void require_gemm(cublasStatus_t status) {
  require(status, "a GEMM");
  ++gemm_calls;
}

void require_all_served() {
  const std::uint64_t served = SCENARIO_ROUTINE(tgblas_calls_served)();
  const std::uint64_t forwarded = SCENARIO_ROUTINE(tgblas_calls_forwarded)();
  if (served == gemm_calls && forwarded == 0) return;
  throw CaseFailure(
      concat("of ", gemm_calls.load(), " calls, tgblas served ", served, " and forwarded ", forwarded));
}

Handle::Handle() : destroy_(SCENARIO_ROUTINE(cublasDestroy_v2)) {
  require(SCENARIO_ROUTINE(cublasCreate_v2)(&handle_), "cublasCreate");
}

// A destructor cannot throw, but any output fails a scenario.
Handle::~Handle() {
  if (destroy_(handle_) != CUBLAS_STATUS_SUCCESS) std::fputs("cublasDestroy failed\n", stderr);
}

}  // namespace tgblas::validation::scenarios
