// A grouped GEMM: batches of different shapes, whose matrices follow each other in three pointer arrays.
#pragma once

#include <cstdint>

#include "shim/fallback.hpp"
#include "shim/gemm_call.hpp"

namespace tgblas::shim {

// A host array of the integers of either twin.
class Integers {
 public:
  Integers(const int* values) : narrow_(values) {}
  Integers(const std::int64_t* values) : wide_(values) {}

  [[nodiscard]] const void* data() const {
    return wide_ != nullptr ? static_cast<const void*>(wide_) : narrow_;
  }
  std::int64_t operator[](std::int64_t index) const {
    return wide_ != nullptr ? wide_[index] : narrow_[index];
  }

 private:
  const int* narrow_ = nullptr;
  const std::int64_t* wide_ = nullptr;
};

// A, B and C are on the device. The other arrays are on the host, and have an element for each group.
struct GroupedCall {
  const cublasOperation_t* transa;
  const cublasOperation_t* transb;
  Integers m;
  Integers n;
  Integers k;
  const void* alpha;
  const void* a;
  Integers lda;
  const void* b;
  Integers ldb;
  const void* beta;
  void* c;
  Integers ldc;
  GemmTypes types;
  std::int64_t group_count;
  Integers group_size;
};

cublasStatus_t serve_or_forward(const GroupedCall& call, const Handle& handle, const Fallback& fallback);

}  // namespace tgblas::shim
