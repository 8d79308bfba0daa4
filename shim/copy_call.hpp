// The copies of matrices and vectors between the host and the device. They take no handle.
#pragma once

#include <cstdint>
#include <optional>

#include "core/check.hpp"
#include "shim/cublas_library.hpp"
#include "shim/status.hpp"

namespace tgblas::shim {

// A vector is a matrix with one row, and its increment is the leading dimension.
struct CopyCall {
  Size rows{"rows", 1};
  Size columns;
  std::int64_t element_bytes;
  const void* from;
  Size from_ld;
  void* to;
  Size to_ld;
  std::optional<cudaStream_t> stream{};
};

cublasStatus_t serve(Routine routine, const CopyCall& call);

// With no handle involved, any cuBLAS will do. So the first that is found saves all later searches.
const CublasLibrary* any_cublas(const void* caller);

template <class... Arguments>
cublasStatus_t submit_copy(Entry entry, const CopyCall& call, Arguments... arguments) {
  return without_exceptions(entry.routine, [&] {
    const CublasLibrary* cublas = any_cublas(entry.caller);
    return cublas != nullptr ? cublas->call(entry.routine, arguments...) : serve(entry.routine, call);
  });
}

}  // namespace tgblas::shim
