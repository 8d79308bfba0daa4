// The direct and gemv rows move their tiles to suit the alignment, so each is run at every residue.
#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "kernels/direct/geometry.hpp"
#include "kernels/skinny/geometry.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

// Returns how many of the schedules had clusters.
int check_every_schedule(const Kernel& kernel, const ExactCase& shape) {
  const isa::sim::ScopedSettings chip({.seed = static_cast<std::uint64_t>(kernel.index)});
  constexpr DeviceFacts h100{90, 132, 227 * 1024, 228 * 1024, 120, 117};
  INFO(kernel.name << ": " << describe(shape));
  const ExactGemm sample(kernel.config, shape);
  REQUIRE(accepts(kernel, sample.problem()));
  int clustered = 0;
  for (const Schedule& schedule : Schedules(kernel, sample.problem(), h100, h100.sm_count)) {
    INFO("clusters of " << schedule.cluster.k);
    CHECK(ExactGemm(kernel.config, shape).run(kernel, schedule) == "exact");
    clustered += schedule.cluster.k > 1 ? 1 : 0;
  }
  return clustered;
}

std::vector<ExactCase> direct_cases(Shape tile) {
  const auto [m, n, k] = tile;
  std::vector<ExactCase> cases{
      {.size = {1, 1, 1}},
      {.size = {5, 3, 0}, .beta = 2},
      {.size = {m, n, k}, .alpha = 2},
      {.size = {2 * m + 8, n + 1, k / 2}, .beta = -1, .batch = 2},
      {.size = {m - 1, 9, k}, .alpha = 0, .beta = 2, .device_scalars = true, .output_alignment = 2},
      {.size = {9, n - 1, k}, .alpha = 0, .device_scalars = true},
      // More columns than one tile of each class.
      {.size = {3, 16 * n + 3, 3}, .operand_alignment = 2, .output_alignment = 2},
      {.size = {m, 5, k}, .beta = 1, .batch = 9, .pointer_arrays = true, .entry_skew = 1},
      {.size = {m, 5, k}, .batch = 9, .entry_skew = 1}};
  for (const int alignment : {2, 4, 8}) {
    cases.push_back({.size = {m + 8 / alignment, n + 3, k - alignment / 2},
                     .alpha = -2,
                     .beta = alignment - 2,
                     .operand_alignment = 16 / alignment,
                     .b_alignment = alignment,
                     .output_alignment = alignment});
  }
  return cases;
}

// With m as the long side.
std::vector<ExactCase> gemv_cases(Shape tile) {
  const auto [m, n, k] = tile;
  return {{.size = {3, 2, 9 * k + 5}, .operand_alignment = 2, .output_alignment = 2},
          {.size = {2, 1, 4 * k + 1}, .operand_alignment = 2},  // for clusters of five
          {.size = {1, 3, 6 * k + 1}, .operand_alignment = 2},  // and of seven
          {.size = {m + 1, n, 2 * k + 8}, .alpha = 2, .beta = -1, .wide_output = true},
          {.size = {m, 1, k}, .batch = 9, .pointer_arrays = true, .entry_skew = 1},
          {.size = {9 * m, 1, 21}, .operand_alignment = 2},
          {.size = {m - 3, 3, k + 3}, .operand_alignment = 4, .b_alignment = 16, .batch = 2, .entry_skew = 3},
          {.size = {7, 1, 3 * k}, .alpha = 0, .beta = 2, .device_scalars = true}};
}

}  // namespace

TEST_CASE("every direct row is exact at every alignment", "[direct]") {
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::direct) continue;
    ++rows;
    for (const ExactCase& shape : direct_cases(kernel.config.tile)) check_every_schedule(kernel, shape);
    const auto [m, n, k] = kernel.config.tile;
    CHECK_FALSE(accepts(kernel, ExactGemm(kernel.config, {.size = {m, n, k + 1}}).problem()));
    CHECK_FALSE(
        accepts(kernel, ExactGemm(kernel.config, {.size = {m, n, k}, .wide_output = true}).problem()));
  }
  CHECK(rows > 0);
}

TEST_CASE("a direct warp is exact on a strip of tiles that start on sectors", "[direct]") {
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::direct) continue;
    const isa::sim::ScopedSettings chip({.arch = 90});
    ExactGemm gemm(kernel.config, {.size = {203, 195, 3}, .beta = 1, .output_alignment = 2});
    const DirectTiles tiles(kernel.config.tile, gemm.problem(), 2);
    REQUIRE(tiles.boundary_bytes == 32);
    const int blocks = ceil_div(static_cast<int>(tiles.in_entry()), direct_warps);
    INFO(kernel.name);
    CHECK(gemm.run(kernel, {.cluster = {}, .blocks = blocks, .band = 2}) == "exact");
  }
}

TEST_CASE("every gemv row is exact at every alignment, in clusters too", "[gemv]") {
  int clustered = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::gemv) continue;
    for (ExactCase shape : gemv_cases(compiled(kernel.config).tile)) {
      if (is_transposed(kernel.config)) std::swap(shape.size.m, shape.size.n);
      clustered += check_every_schedule(kernel, shape);
    }
  }
  CHECK(clustered > 0);
}

}  // namespace tgblas::test
