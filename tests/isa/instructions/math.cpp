// What activations need, against the host's doubles and against values worked out from the rules.
#include <cmath>

#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

using Bits = InOut<std::uint32_t>;

constexpr int count = 4096;
constexpr int functions = 3;

TG_KERNEL(256, 1)
void approximate(const TG_GRID_CONSTANT InOut<float> args) {
  const int i = block_index() * 256 + thread_index();
  const auto x = load_global<float>(args.in + i);
  store_global(args.out + i, exp2(x));
  store_global(args.out + count + i, reciprocal(x));
  store_global(args.out + 2 * count + i, rough_tanh(x));
}

void test_approximations() {
  const auto x = tabulate<float>(count, [](int i) { return static_cast<float>(2 * i + 1 - count) / 333; });
  const DeviceArray<float> in(x);
  const DeviceArray<float> out(functions * count);
  run<approximate>({.blocks = count / 256, .threads = 256}, InOut<float>{in.data(), out.data()});
  const std::vector<float> actual = out.read();
  const auto is_close = [&](int i) {
    const double at = x[i % count];
    const double exact = i < count ? std::exp2(at) : i < 2 * count ? 1 / at : std::tanh(at);
    return std::abs(actual[i] / exact - 1) <= (i < 2 * count ? 0x1p-22 : 0x1p-11) ? 1 : 0;
  };
  expect_equal(tabulate<int>(functions * count, is_close),
               std::vector<int>(std::size_t{functions} * count, 1));
}

TG_KERNEL(32, 1)
void round_to_bytes(const TG_GRID_CONSTANT Bits args) {
  const std::int8_t rounded = round_to_int8(load_global<float>(args.in + block_index()));
  if (thread_index() == 0)
    store_global<std::uint32_t>(args.out + block_index(), static_cast<std::uint8_t>(rounded));
}

void test_round_to_int8() {
  const std::vector<float> values{0.5F, 1.5F, 2.5F, -1.5F, 126.51F, 127.5F, -128.6F, 1e30F, -INFINITY, NAN};
  expect_output<round_to_bytes>(
      {.blocks = 10},
      tabulate<std::uint32_t>(10, [&](int i) { return std::bit_cast<std::uint32_t>(values[i]); }),
      {0, 2, 2, 0xfe, 127, 127, 0x80, 127, 0x80, 0});
}

TG_KERNEL(32, 1)
void shuffle(const TG_GRID_CONSTANT Bits args) {
  const int lane = thread_index();
  store_global(args.out + lane, shuffle_xor(load_global<std::uint32_t>(args.in + lane), lane / 3));
}

void test_shuffle_xor() {
  expect_output<shuffle>(
      {}, tabulate<std::uint32_t>(warp_size, [](int lane) { return 100 + lane; }),
      tabulate<std::uint32_t>(warp_size, [](int lane) { return 100 + (lane ^ lane / 3); }));
}

}  // namespace

InstructionTests math_tests() {
  return {{"exp2, reciprocal and rough_tanh", 70, test_approximations},
          {"round_to_int8", 70, test_round_to_int8},

          {"shuffle_xor", 70, test_shuffle_xor}};
}

}  // namespace tgblas::isa::test
