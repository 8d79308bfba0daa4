#include "shim/copy_call.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <string>

#include "isa/driver.hpp"

namespace tgblas::shim {
namespace {

MaybeError check_shape(const CopyCall& call) {
  for (const Size size : {call.rows, call.columns}) {
    if (auto error = check_size(size)) return error;
  }
  for (const Size size : {{"elemSize", call.element_bytes}, call.from_ld, call.to_ld}) {
    if (size.value <= 0) return broken_rule(size.name, std::to_string(size.value), "be positive");
  }
  if (call.columns.value == 0) return {};
  const std::int64_t most =
      std::numeric_limits<std::int64_t>::max() / call.element_bytes / call.columns.value;
  for (const Size ld : {call.from_ld, call.to_ld}) {
    if (call.columns.value > 1) {
      if (auto error = check_leading_dimension(ld, call.rows)) return error;
    }
    if (std::max(ld.value, call.rows.value) > most) {
      return broken_rule(ld.name, std::to_string(ld.value), "leave the data within the address space");
    }
  }
  return {};
}

}  // namespace

const CublasLibrary* any_cublas(const void* caller) {
  static constinit std::atomic<const CublasLibrary*> kept = nullptr;
  if (const CublasLibrary* cublas = kept) return cublas;
  const CublasLibrary* found = CublasLibrary::for_caller(caller);
  if (found != nullptr) kept = found;
  return found;
}

cublasStatus_t serve(Routine routine, const CopyCall& call) {
  if (const auto error = check_shape(call)) return refuse(routine, *error);
  if (call.rows.value == 0 || call.columns.value == 0) return CUBLAS_STATUS_SUCCESS;
  if (const auto error = check_pointer("the source", call.from, 1)) return refuse(routine, *error);
  if (const auto error = check_pointer("the destination", call.to, 1)) return refuse(routine, *error);

  const auto pitch = [&](Size ld) { return std::max(ld.value, call.rows.value) * call.element_bytes; };
  const isa::LineCopy copy{.from = call.from,
                           .from_pitch = pitch(call.from_ld),
                           .to = call.to,
                           .to_pitch = pitch(call.to_ld),
                           .line_bytes = call.rows.value * call.element_bytes,
                           .lines = call.columns.value};
  const MaybeError error = isa::copy_lines(copy, call.stream);
  return error ? refuse(routine, CUBLAS_STATUS_MAPPING_ERROR, error->message) : CUBLAS_STATUS_SUCCESS;
}

}  // namespace tgblas::shim
