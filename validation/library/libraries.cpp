#include "library/libraries.hpp"

#include <cstdlib>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

// tgblas's function of this name, with the type that its header gives it.
#define TGBLAS(name) tgblas_.library().function<decltype(name)>(#name)

namespace tgblas::validation {

Libraries::Libraries(Machine& machine, SharedObject tgblas, std::optional<SharedObject> cublas)
    : tgblas_(std::move(tgblas), machine) {
  if (cublas) cublas_.emplace(std::move(*cublas), machine);
  // By default tgblas stands aside on chips that it is not tuned for, and there would be nothing to check.
  if (std::getenv("TGBLAS_MODE") == nullptr) TGBLAS(tgblas_set)("TGBLAS_MODE", "always");
}

void Libraries::add_cublas(Machine& machine, SharedObject cublas) {
  cublas_.emplace(std::move(cublas), machine);
  tgblas_beside_cublas_.emplace(tgblas_.library(), machine);
}

const Blas& Libraries::tgblas_for(const Case& gemm) const {
  // In batch-invariant mode, tgblas must take gemv even from cuBLAS.
  const bool left_to_cublas = gemm.entry_point.routine == Routine::gemv && gemm.cuts == Cuts::none;
  return tgblas_beside_cublas_ && !left_to_cublas ? *tgblas_beside_cublas_ : tgblas_;
}

std::string Libraries::cublas_name() const { return "cuBLAS " + cublas_->version(); }

std::string Libraries::describe(const Machine& machine) const {
  std::string lines = concat("On ", machine.name(), "\ntgblas ", TGBLAS(tgblas_version)(), " from ",
                             tgblas_.library().path(), '\n');
  if (cublas_) lines += concat(cublas_name(), " from ", cublas_->library().path(), '\n');
  return lines;
}

std::vector<KernelTableRow> Libraries::kernel_table() const {
  std::vector<KernelTableRow> rows;
  for (int index = 0; const tgblas_kernel_info* info = TGBLAS(tgblas_kernel)(index); ++index) {
    rows.push_back({*info, TGBLAS(tgblas_kernel_runs_here)(index) != 0});
  }
  return rows;
}

std::string Libraries::last_kernel() const { return TGBLAS(tgblas_last_kernel)(); }

void Libraries::force_kernel(const std::string& name) const {
  if (TGBLAS(tgblas_set)("TGBLAS_KERNEL", name.c_str()) != 0)
    throw CaseFailure("tgblas would not force " + name);
}

void Libraries::make_batch_invariant(bool on) const {
  constexpr const char* name = "TGBLAS_BATCH_INVARIANT";
  if (TGBLAS(tgblas_set)(name, on ? "1" : std::getenv(name)) != 0 && on)
    throw CaseFailure("tgblas has no batch-invariant mode");
}

Libraries::Counts Libraries::counts() const {
  return {TGBLAS(tgblas_calls_served)(), TGBLAS(tgblas_calls_forwarded)()};
}

cublasStatus_t Libraries::status_from_tgblas(const Case& gemm, const Call& call) const {
  const Counts before = counts();
  const cublasStatus_t status = tgblas_for(gemm).make(call);
  if (counts().forwarded != before.forwarded) throw NotServed("tgblas forwarded the call to cuBLAS");
  return status;
}

cublasStatus_t Libraries::status_from_cublas(const Call& call) const {
  const Counts before = counts();
  const cublasStatus_t status = cublas_->make(call);
  if (counts() != before) throw CaseFailure("a call meant for cuBLAS reached tgblas");
  return status;
}

void Libraries::call_tgblas(const Case& gemm, Pointers pointers) const {
  const Counts before = counts();
  const cublasStatus_t status = status_from_tgblas(gemm, call_of(gemm, pointers));
  if (status != CUBLAS_STATUS_SUCCESS) {
    const std::string message = "tgblas returned " + tgblas_.name_of(status);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) throw NotServed(message);
    throw CaseFailure(message);
  }
  // Only GEMMs are counted. gemv's handle has no cuBLAS behind it, so success shows who computed it.
  if (gemm.entry_point.routine == Routine::gemv || gemm.entry_point.routine == Routine::transform) return;
  if (counts().served != before.served + 1) throw CaseFailure("tgblas did not count the call as served");
}

std::optional<std::string> Libraries::call_cublas(const Case& gemm, Pointers pointers) const {
  const cublasStatus_t status = status_from_cublas(call_of(gemm, pointers));
  if (status != CUBLAS_STATUS_SUCCESS) return cublas_->name_of(status);
  return std::nullopt;
}

}  // namespace tgblas::validation
