// A gathering block leaves its loads to TMA only if that reaches every entry that the block will see.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <span>
#include <vector>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "isa.hpp"

namespace tgblas::test {
namespace {

// Every second entry of its pointer arrays is misaligned.
constexpr ExactCase mixed{
    .size = {8, 8, 8}, .batch = 2 * warp_size + 2, .pointer_arrays = true, .entry_skew = 4};

const Kernel& smallest_row() {
  return *std::ranges::find(kernel_table(), "hopper_gather_64x64x64_f16_tn", &Kernel::name);
}

std::span<std::byte*> pointers_at(const void* array) {
  return {static_cast<std::byte**>(const_cast<void*>(array)), mixed.batch};
}

}  // namespace

TEST_CASE("one gathering block may stream its entries while another gathers", "[hopper]") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  CHECK(ExactGemm(smallest_row().config, mixed).run(smallest_row(), {.cluster = {}, .blocks = 2}) == "exact");
}

TEST_CASE("a gathering block finds a misaligned entry that more than a warp of aligned ones precede",
          "[hopper]") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  ExactGemm gemm(smallest_row().config, mixed);
  const Problem& problem = gemm.problem();
  for (const void* array : {problem.a.data, problem.b.data, static_cast<const void*>(problem.c)}) {
    const std::span pointers = pointers_at(array);
    const std::vector in_turns(pointers.begin(), pointers.end());
    for (int entry = 0; entry < mixed.batch; ++entry)
      pointers[entry / 2 + entry % 2 * (mixed.batch / 2)] = in_turns[entry];
    // Entries start an element after their pointers.
    REQUIRE(isa::tma_can_reach(pointers[warp_size] + 2));
    REQUIRE_FALSE(isa::tma_can_reach(pointers[warp_size + 1] + 2));
  }
  CHECK(gemm.run(smallest_row(), {.cluster = {}, .blocks = 1}) == "exact");
}

}  // namespace tgblas::test
