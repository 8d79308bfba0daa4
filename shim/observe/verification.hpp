// One call, repeated by the program's cuBLAS on a copy of everything that it writes.
#pragma once

#include <memory>
#include <vector>

#include "isa/scratch_driver.hpp"
#include "shim/fallback.hpp"
#include "shim/observe/gemm_record.hpp"

namespace tgblas::shim {

// Whatever goes wrong, the call is only counted as skipped.
class Verification {
 public:
  // Before tgblas runs the problem. Copies C, if the call is due to be verified.
  Verification(const Problem& problem, const GemmRecord& record, isa::Stream stream,
               const Fallback& fallback);

  // After it. Waits for the stream.
  void compare();

  // Instead, if the call went to cuBLAS after all.
  void abandon();

 private:
  template <class Step>
  void attempt(const Step& step);

  std::byte* allocate_like(const void* original, std::int64_t bytes);
  void* room_like(const Companion& companion, std::int64_t length, DataType type);
  void copy_c();
  void make_room_for_companions();

  const Problem& problem_;
  const GemmRecord& record_;
  isa::Stream stream_;
  const Fallback& fallback_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> memory_;
  Outputs copies_;  // C is null unless the call is being verified
};

}  // namespace tgblas::shim
