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

// Without `a_registers`, A is in shared memory.
void start_wgmma(const WgmmaOperands& operands, void* sums, const Registers<4>* a_registers = nullptr);
void finish_wgmmas(int pending);

template <class Input>
inline constexpr DataType wgmma_type = std::is_same_v<Input, Half> ? DataType::f16
                                       : sizeof(Input) == 2        ? DataType::bf16
                                       : sizeof(Input) == 4        ? DataType::f32
                                                                   : DataType::i8;

}  // namespace sim

template <int n, class Input, Major major_a, Major major_b, std::size_t count>
TG_DEVICE void wgmma(std::array<Widened<Input>, count>& d, std::uint64_t a, std::uint64_t b,
                     bool accumulate) {
  constexpr bool transposes = major_a == Major::congruous || major_b == Major::congruous;
  static_assert(n <= 256 && n / 2 <= count &&
                (sizeof(Input) == 2 ? n % 16 == 0 : n % 64 == 0 && !transposes));
  sim::start_wgmma({n, sim::wgmma_type<Input>, major_a, major_b, accumulate, a, b}, d.data());
}

template <int n, class Input>
TG_DEVICE void wgmma(std::array<Widened<Input>, n / 2>& d, const Registers<4>& a, std::uint64_t b,
                     bool accumulate) {
  static_assert(n <= 256 && n % 64 == 0 && sizeof(Input) != 2);
  sim::start_wgmma({n, sim::wgmma_type<Input>, Major::crosswise, Major::crosswise, accumulate, 0, b},
                   d.data(), &a);
}

void wgmma_fence();
void wgmma_commit();

template <int pending>
TG_DEVICE void wgmma_wait() {
  sim::finish_wgmmas(pending);
}

template <class T, std::size_t count>
TG_DEVICE void pin_sums(std::array<T, count>& /*d*/) {}

}  // namespace tgblas::isa
