// The copy alone, byte for byte, with nothing readable around the operand.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstring>
#include <numeric>
#include <vector>

#include "../kernels/guarded_matrix.hpp"
#include "control.hpp"
#include "kernels/repack/repack.hpp"

namespace tgblas::test {
namespace {

using isa::sim::GlobalRange;
using isa::sim::ScopedGlobalRanges;

constexpr std::int32_t one = 1;

Problem bytes_of_a(const std::byte* data, int length, int lines, int ld) {
  return {.m = length,
          .n = 1,
          .k = lines,
          .a = {.data = data, .ld = ld},
          .b = {},
          .scalars = {&one, &one},
          .input = DataType::i8,
          .output = DataType::i32,
          .compute = Compute::i32};
}

std::vector<std::byte> numbered_bytes(std::size_t count) {
  std::vector<std::byte> bytes(count);
  for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<std::byte>(i % 251);
  return bytes;
}

// Returns "same", or what went wrong.
std::string copy_and_compare(const Problem& problem, std::vector<GlobalRange> readable) {
  const PackedOperand packed(problem, problem.a, problem.m);
  const GuardedMatrix scratch(DataType::i8, packed.bytes(), 256);
  readable.push_back({scratch.data(), scratch.size_bytes(), true});
  const ScopedGlobalRanges ranges(readable);
  if (const auto error = copy_operands(problem, {.a = scratch.data()}, nullptr)) return error->message;

  const auto line_of = [](const Operand& operand, std::int64_t entry, std::int64_t line) {
    return static_cast<const std::byte*>(operand.data) + entry * operand.entries.stride + line * operand.ld;
  };
  const Operand copy = repacked(problem, {.a = true}, scratch.data()).a;
  for (std::int64_t entry = 0; entry < problem.batch; ++entry) {
    for (std::int64_t line = 0; line < problem.k; ++line) {
      if (std::memcmp(line_of(copy, entry, line), line_of(problem.a, entry, line), problem.m) != 0)
        return "differs";
    }
  }
  return "same";
}

TEST_CASE("the copy takes every shift and every length of tail") {
  const std::vector<std::byte> memory = numbered_bytes(1024);
  for (int offset = 0; offset < 16; ++offset) {
    for (const int length : {1, 2, 15, 16, 17, 31, 33, 130}) {
      CAPTURE(offset, length);
      const std::byte* const data = memory.data() + offset;
      const int ld = length + offset % 3;
      CHECK(copy_and_compare(bytes_of_a(data, length, 5, ld), {{data, std::size_t(4 * ld + length)}}) ==
            "same");
    }
  }
}

TEST_CASE("the copy follows a batch forwards, backwards and on the spot") {
  const int stride = GENERATE(7001, -7001, 0, 3);
  const std::vector<std::byte> memory = numbered_bytes(32768);
  const std::byte* const lowest = memory.data() + 5;
  Problem problem = bytes_of_a(lowest + std::max(0, -3 * stride), 97, 70, 99);
  problem.batch = 4;
  problem.a.entries.stride = stride;
  CHECK(copy_and_compare(problem, {{lowest, std::size_t(3 * std::abs(stride) + 69 * 99 + 97)}}) == "same");
  CHECK(PackedOperand(problem, problem.a, problem.m).entries == (stride == 0 ? 1 : 4));
}

TEST_CASE("the copy reads no chunk that lies wholly between two lines") {
  const std::vector<std::byte> memory = numbered_bytes(1024);
  REQUIRE(reinterpret_cast<std::uintptr_t>(memory.data()) % 16 == 0);
  const std::byte* const data = memory.data();
  CHECK(copy_and_compare(bytes_of_a(data + 3, 37, 3, 256),
                         {{data + 3, 45}, {data + 256, 48}, {data + 512, 40}}) == "same");
}

TEST_CASE("with alpha = 0 on the device, the copy touches neither the operands nor the scratch") {
  struct Zero {
    Compute compute;
    std::uint64_t bits;  // what lies beyond the scalar is not zero
  };
  const Zero zero = GENERATE(Zero{Compute::f16, 0x3c00'8000}, Zero{Compute::f32, 0x1'8000'0000},
                             Zero{Compute::i32, 0x1'0000'0000}, Zero{Compute::f64, 0x8000'0000'0000'0000});
  std::vector<std::byte> memory(4096);
  Problem problem = bytes_of_a(memory.data() + 1, 33, 9, 33);
  problem.compute = zero.compute;
  problem.scalars = {&zero.bits, &zero.bits, true};
  const ScopedGlobalRanges ranges({{&zero.bits, sizeof zero.bits}});
  CHECK_FALSE(copy_operands(problem, {.a = memory.data() + 2048}, nullptr));
}

}  // namespace
}  // namespace tgblas::test
