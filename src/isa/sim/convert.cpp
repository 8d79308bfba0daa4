#include "convert.hpp"

#include "machine/arithmetic.hpp"
#include "machine/scheduler.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

std::uint32_t sim::round_to_halves(float low, float high) {
  return to_half(low).bits | std::uint32_t{to_half(high).bits} << 16;
}

std::uint32_t sim::round_to_bfloat16s(float low, float high) {
  return to_bfloat16(low).bits | std::uint32_t{to_bfloat16(high).bits} << 16;
}

float widen(Half value) { return sim::operand_value(value); }

std::uint32_t round_to_tf32(std::uint32_t bits) {
  sim::require_arch(sim::this_thread(), 80, "round_to_tf32");
  constexpr std::uint32_t exponent = 0x7f800000;
  const bool finite = (bits & exponent) != exponent;
  return (finite ? bits + 0x1000U : bits) & ~0x1fffU;
}

std::uint32_t permute_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  std::uint32_t result = 0;
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t chosen = selector >> 4 * i & 7U;
    result |= static_cast<std::uint32_t>(bytes >> 8 * chosen & 0xffU) << 8 * i;
  }
  return result;
}

}  // namespace tgblas::isa
