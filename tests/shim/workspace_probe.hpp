// Finds out whether a handle's GEMMs use a workspace, by one that gains much from splitting k.
#pragma once

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cstddef>
#include <memory>

#include "random_gemm.hpp"

namespace tgblas::test {

class WorkspaceProbe {
 public:
  // Starts 16 bytes past a boundary, so the 240 that follow are of no use.
  void lend_to(cublasHandle_t handle) {
    REQUIRE(cublasSetWorkspace(handle, memory_->before.data() + 16, 240 + memory_->usable.size()) ==
            CUBLAS_STATUS_SUCCESS);
  }

  bool is_used_by(cublasHandle_t handle) {
    const ScopedSetting splits_only_into_scratch("TGBLAS_KERNEL", "simt");
    memory_->before.fill(unused);
    memory_->usable.fill(unused);
    memory_->after.fill(unused);
    Dice dice;
    RandomGemm gemm(dice, {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F}, {.m = 8, .n = 8, .k = 4096});
    CHECK(gemm.run(handle) == CUBLAS_STATUS_SUCCESS);
    gemm.check_result();
    const auto is_written = [](const auto& bytes) {
      return std::ranges::any_of(bytes, [](std::byte byte) { return byte != unused; });
    };
    CHECK_FALSE(is_written(memory_->before));
    CHECK_FALSE(is_written(memory_->after));
    return is_written(memory_->usable);
  }

 private:
  static constexpr std::byte unused{0xa5};

  struct alignas(256) Memory {
    std::array<std::byte, 256> before;
    std::array<std::byte, 65536> usable;
    std::array<std::byte, 4096> after;
  };
  std::unique_ptr<Memory> memory_ = std::make_unique<Memory>();
};

}  // namespace tgblas::test
