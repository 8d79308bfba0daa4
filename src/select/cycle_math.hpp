// Arithmetic for estimates that are made dozens of times in a call. A `Real` is a float, or Lanes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#ifdef __SSE4_1__
#include <smmintrin.h>
#endif

#include "core/device.hpp"

namespace tgblas {

// Four floats that the CPU works on at once. `?:` chooses in each lane.
inline constexpr int lane_count = 4;
using Lanes = float __attribute__((vector_size(lane_count * sizeof(float))));

constexpr float real(std::int64_t value) { return static_cast<float>(value); }

// The estimates give DRAM's rates as an H200 has them. This is the factor for another card.
constexpr float dram_speed(const DeviceFacts& device) {
  return real(device.dram_gb_per_second) / real(DeviceFacts{}.dram_gb_per_second);
}

// The same for a rate of one SM. A slice of a chip has less DRAM, but not for each SM.
constexpr float dram_speed_per_sm(const DeviceFacts& device) {
  constexpr float sms_of_h200 = 132;
  return device.arch == 90 ? std::min(1.0F, dram_speed(device) * sms_of_h200 / real(device.sm_count)) : 1;
}

constexpr auto least(auto first, auto second) { return first < second ? first : second; }
constexpr auto most(auto first, auto second) { return first > second ? first : second; }

// With SSE4.1 each is one instruction. The compiler would not merge the lanes' by itself.
inline float round_up(float value) { return std::ceil(value); }
inline Lanes round_up(Lanes values) {
#ifdef __SSE4_1__
  return _mm_round_ps(values, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC);
#else
  return Lanes{std::ceil(values[0]), std::ceil(values[1]), std::ceil(values[2]), std::ceil(values[3])};
#endif
}

template <class Real>
Real round_down(Real value) {
  return -round_up(-value);
}

template <class Real>
Real in_whole(Real count, int unit) {
  return round_up(count / real(unit)) * real(unit);
}

// The time of two things that run side by side: the longer, and more as they come closer, since
// they then hold each other up.
constexpr auto overlapped(auto first, auto second, float clash) {
  const auto longer = most(first, second);
  const auto shorter = least(first, second);
  return longer + clash * shorter * shorter / longer;
}

// The same for several things, with a fixed clash.
template <class... Times>
double slowest_of(Times... times) {
  const auto squared = [](double value) { return value * value; };
  return std::sqrt(std::sqrt(std::sqrt((squared(squared(squared(times))) + ...))));
}

}  // namespace tgblas
