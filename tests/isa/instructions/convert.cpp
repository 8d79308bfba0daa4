// Conversions, byte shuffles and multiply_add, against bit patterns worked out from IEEE 754.
#include <cmath>
#include <limits>

#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

using Bits = InOut<std::uint32_t>;

// Widens every 16-bit pattern.
template <class T>
TG_KERNEL(256, 1)
void widen_all(const TG_GRID_CONSTANT InOut<float> args) {
  const int bits = block_index() * 256 + thread_index();
  store_global(args.out + bits, widen(T{static_cast<std::uint16_t>(bits)}));
}

template <class T, int fraction_bits>
void test_widen() {
  constexpr int top_exponent = 0x7fff >> fraction_bits;
  const auto value_of = [](int bits) {
    const int exponent = (bits & 0x7fff) >> fraction_bits;
    const int fraction = bits % (1 << fraction_bits);
    const int significand = exponent == 0 ? 2 * fraction : fraction + (1 << fraction_bits);
    float magnitude =
        std::ldexp(static_cast<float>(significand), exponent - top_exponent / 2 - fraction_bits);
    if (exponent == top_exponent) magnitude = fraction == 0 ? INFINITY : NAN;
    return bits >= 0x8000 ? -magnitude : magnitude;
  };
  const auto pattern_of = [](float value) {
    return std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value);
  };

  const DeviceArray<float> out(65536);
  run<widen_all<T>>({.blocks = 256, .threads = 256}, InOut<float>{nullptr, out.data()});
  const std::vector<float> actual = out.read();
  expect_equal(tabulate<std::uint32_t>(65536, [&](int bits) { return pattern_of(actual[bits]); }),
               tabulate<std::uint32_t>(65536, [&](int bits) { return pattern_of(value_of(bits)); }));
}

// Block i turns the i-th operands into the i-th result.
template <class T>
TG_KERNEL(32, 1)
void round_pairs(const TG_GRID_CONSTANT Bits args) {
  const auto pair = load_global<Vector<float, 2>>(args.in + 2 * block_index());
  if (thread_index() == 0) store_global(args.out + block_index(), round_pair<T>(pair[0], pair[1]));
}

std::vector<std::uint32_t> bits_of(const std::vector<float>& values) {
  return tabulate<std::uint32_t>(static_cast<int>(values.size()),
                                 [&](int i) { return std::bit_cast<std::uint32_t>(values[i]); });
}

// Each row: plain values, ties, around a tie, overflow, subnormals, zero and NaN.
void test_round_to_half() {
  expect_output<round_pairs<Half>>({.blocks = 6},
                                   bits_of({1, -2, 0x1.002p0F, 0x1.006p0F, 0x1.002002p0F, 0x1.001ffep0F,
                                            65519, -65520, 0x1p-25F, 0x3p-25F, -0.0F, NAN}),
                                   {0xc0003c00, 0x3c023c00, 0x3c003c01, 0xfc007bff, 0x00020000, 0x7fff8000});
}

void test_round_to_bfloat16() {
  expect_output<round_pairs<BFloat16>>(
      {.blocks = 6},
      bits_of({1, -2, 0x1.01p0F, 0x1.03p0F, 0x1.010002p0F, 0x1.00fffep0F, 0x1.fefp127F, -0x1.ffp127F,
               0x1p-134F, 0x3p-134F, -0.0F, NAN}),
      {0xc0003f80, 0x3f823f80, 0x3f803f81, 0xff807f7f, 0x00020000, 0x7fff8000});
}

TG_KERNEL(32, 1) void round_tf32s(const TG_GRID_CONSTANT Bits args) {
  const std::uint32_t rounded = round_to_tf32(load_global<std::uint32_t>(args.in + block_index()));
  // mma ignores the low 13 bits.
  if (thread_index() == 0) store_global(args.out + block_index(), rounded >> 13 << 13);
}

void test_round_to_tf32() {
  expect_output<round_tf32s, std::uint32_t>(
      {.blocks = 7}, {0x3f800fff, 0x3f801000, 0xbf801000, 0x3ffff000, 0x00001000, 0xff800000, 0x7fffffff},
      {0x3f800000, 0x3f802000, 0xbf802000, 0x40000000, 0x00002000, 0xff800000, 0x7fffe000});
}

TG_KERNEL(32, 1) void permute(const TG_GRID_CONSTANT Bits args) {
  const auto selector = load_global<std::uint32_t>(args.in + block_index());
  if (thread_index() == 0)
    store_global(args.out + block_index(), permute_bytes(0x33221100, 0xf7e6d5c4, selector));
}

void test_permute_bytes() {
  expect_output<permute, std::uint32_t>({.blocks = 4}, {0x3210, 0x4567, 0x5140, 0x7732},
                                        {0x33221100, 0xc4d5e6f7, 0xd511c400, 0xf7f73322});
}

TG_KERNEL(32, 1) void negate_odd_ones(const TG_GRID_CONSTANT InOut<double> args) {
  const double value = negated_if(block_index() % 2 == 1, load_global<double>(args.in + block_index()));
  if (thread_index() == 0) store_global(args.out + block_index(), value);
}

void test_negated_if() {
  expect_output<negate_odd_ones, double>({.blocks = 4}, {0.1, 0.1, -3, -0x1p-1074},
                                         {0.1, -0.1, -3, 0x1p-1074});
}

template <class T>
TG_KERNEL(32, 1)
void multiply_add_once(const TG_GRID_CONSTANT InOut<T> args) {
  if (thread_index() != 0) return;
  store_global(args.out, multiply_add(load_global<T>(args.in), load_global<T>(args.in + 1),
                                      load_global<T>(args.in + 2)));
}

// (1 + e)(1 - e) - 1 is zero if the product is rounded first.
template <class T>
void test_fused() {
  constexpr T e = std::numeric_limits<T>::epsilon();
  expect_output<multiply_add_once<T>, T>({}, {1 + e, 1 - e, -1}, {-e * e});
}

void test_wrapping() {
  expect_output<multiply_add_once<std::int32_t>, std::int32_t>({}, {65537, -65537, 5}, {-131068});
}

}  // namespace

InstructionTests convert_tests() {
  return {{"widen f16", 70, test_widen<Half, 10>},     {"widen bf16", 70, test_widen<BFloat16, 7>},
          {"round_pair f16", 70, test_round_to_half},  {"round_pair bf16", 70, test_round_to_bfloat16},
          {"round_to_tf32", 80, test_round_to_tf32},   {"permute_bytes", 70, test_permute_bytes},
          {"multiply_add f32", 70, test_fused<float>}, {"multiply_add f64", 70, test_fused<double>},
          {"multiply_add i32", 70, test_wrapping},     {"negated_if", 70, test_negated_if}};
}

}  // namespace tgblas::isa::test
