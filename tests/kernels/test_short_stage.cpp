// Shared memory starts as NaN on the simulator, so any zero that a short stage lacks shows in C.
#include <catch2/catch_test_macros.hpp>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "kernels/hopper/launch.hpp"

namespace tgblas::test {
namespace {

constexpr GemmConfig with_stages(int stages) { return hopper_config(DataType::f16, {128, 128, 64}, stages); }

// What TMA brings for a tile's last stage in one block, or 0 if that is whole.
template <Major major>
int short_bytes(const ExactCase& shape) {
  constexpr GemmConfig config = with_majors(with_stages(6), major, major);
  const ExactGemm gemm(config, shape);
  const Schedule schedule{.cluster = {}, .blocks = 1};
  HopperArguments arguments{.width = config.tile.n,
                            .cluster = {},
                            .last_origin = {},
                            .gemm = gemm_arguments(config, gemm.problem(), schedule)};
  REQUIRE_FALSE(plan_loads<config>(gemm.problem(), schedule.cluster, arguments));
  REQUIRE_FALSE(plan_epilogues<config>(gemm.problem(), arguments));
  REQUIRE_FALSE(plan_short_stage<config>(gemm.problem(), schedule, arguments));
  return arguments.has_short_stage ? arguments.short_stage.loaded_bytes : 0;
}

}  // namespace

TEST_CASE("a stage is short only where it always has the same place in the ring", "[hopper]") {
  CHECK(short_depth(with_stages(5), 1) == 8);
  CHECK(short_depth(with_stages(5), 56) == 56);
  CHECK(short_depth(with_stages(6), 65) == 8);
  CHECK(short_depth(with_stages(6), 120) == 56);
  CHECK(short_depth(with_stages(5), 65) == 0);
  for (const std::int64_t k : {0L, 57L, 64L, 121L, 129L, (1L << 32) + 8})
    CHECK(short_depth(with_stages(6), k) == 0);
}

TEST_CASE("TMA is spared the zeros past K, unless the waves are few or C passes through the stages",
          "[hopper]") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  constexpr int bytes_for_each_k = (128 + 128) * 2;
  CHECK(short_bytes<Major::crosswise>({.size = {128, 128, 19}, .batch = 3}) == 24 * bytes_for_each_k);
  CHECK(short_bytes<Major::congruous>({.size = {128, 128, 80}, .batch = 3}) == 16 * bytes_for_each_k);
  CHECK(short_bytes<Major::crosswise>({.size = {128, 128, 19}, .batch = 2}) == 0);
  CHECK(short_bytes<Major::crosswise>({.size = {128, 128, 19}, .beta = 1, .batch = 3}) == 0);
}

TEST_CASE("a tiled row is exact with a short stage, round the ring and in every cluster", "[short stage]") {
  constexpr std::array<Shape, 6> clusters{{{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {2, 2, 1}, {4, 1, 1}, {1, 4, 1}}};
  constexpr std::array depths{19, 8, 72, 53, 101, 32, 80};
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    if (config.family != Family::hopper || config.input != DataType::f16 || !can_shorten(config)) continue;
    const Shape cluster = clusters[rows % clusters.size()];
    const int k = depths[rows++ % depths.size()];
    const isa::sim::ScopedSettings chip({.arch = 90, .seed = static_cast<std::uint64_t>(rows)});
    // An input of the epilogue passes through the stages, which must then be whole.
    const ExactCase shape{
        .size = {config.tile.m + (rows % 5 < 3 ? 8 : -40), config.tile.n - 8, k},
        .beta = rows % 11 == 0 ? 2 : 0,
        .wide_output = rows % 13 == 0,
        .batch = std::max(config.stages / ceil_div(k, config.tile.k) + 1, fewest_waves_to_shorten)};
    INFO(kernel.name << ": " << describe(shape) << ", clusters of " << cluster.m << "x" << cluster.n);
    CHECK(ExactGemm(config, shape).run(kernel, {.cluster = cluster, .blocks = cluster.m * cluster.n}) ==
          "exact");
  }
  CHECK(rows > 0);
}

}  // namespace tgblas::test
