// wgmma poisons its sums at once, and multiplies at the wait.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

namespace sim {

// What every thread of the warpgroup must agree on.
struct WgmmaOperands {
  int n = 0;
  DataType input{};
  Major major_a{};
  Major major_b{};
  bool accumulate = false;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  bool operator==(const WgmmaOperands&) const = default;
};

void start_wgmma(const WgmmaOperands& operands, float* sums);
void finish_wgmmas(int pending);

}  // namespace sim

template <int n, class Input, Major major_a, Major major_b>
TG_DEVICE void wgmma(std::array<float, n / 2>& d, std::uint64_t a, std::uint64_t b, bool accumulate) {
  static_assert(n % 16 == 0 && n <= 256 && sizeof(Input) == 2);
  constexpr DataType input = std::is_same_v<Input, Half> ? DataType::f16 : DataType::bf16;
  sim::start_wgmma({n, input, major_a, major_b, accumulate, a, b}, d.data());
}

void wgmma_fence();
void wgmma_commit();

template <int pending>
TG_DEVICE void wgmma_wait() {
  sim::finish_wgmmas(pending);
}

template <std::size_t count>
TG_DEVICE void pin_sums(std::array<float, count>& /*d*/) {}

}  // namespace tgblas::isa
