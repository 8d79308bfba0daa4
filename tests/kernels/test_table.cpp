// These walk the kernel table, so a new row is tested without new code.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <set>
#include <vector>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "kernels/hopper/variants.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

// Each conjugation with and without an edge. Some scalars would be 0 but for their imaginary parts.
void add_complex_cases(std::vector<ExactCase>& cases, Shape tile, int least_alignment) {
  for (int flags = 0; flags < 4; ++flags) {
    for (const bool at_edge : {false, true}) {
      cases.push_back(
          {.size = at_edge ? Shape{tile.m / 2 + 1, 5, 2 * tile.k + 3} : Shape{tile.m, tile.n, 2 * tile.k},
           .alpha = flags - 1,
           .beta = 2 - flags,
           .device_scalars = at_edge,
           .operand_alignment = at_edge ? least_alignment : 16,
           .alpha_imaginary = 3,
           .beta_imaginary = -2,
           .conjugate_a = flags / 2 == 1,
           .conjugate_b = flags % 2 == 1});
    }
  }
}

std::vector<ExactCase> edge_cases(const KernelRow& kernel) {
  const auto [m, n, k] = kernel.config.tile;
  const int least = kernel.alignment_bytes;
  std::vector<ExactCase> cases{
      {.size = {1, 1, 1}},
      {.size = {m, n, k}, .alpha = 2},
      {.size = {m > 8 ? m - 8 : m, n + 1, 2 * k}},
      // Past the end of the ring of stages.
      {.size = {m - 1, n - 1, (kernel.config.stages + 1) * k + 1}, .operand_alignment = least},
      {.size = {m + 1, n - 3, k - 1}, .alpha = -2, .beta = 3, .device_scalars = true, .output_alignment = 1},
      {.size = {m - 4, n + 1, k + 8},
       .beta = -1,
       .wide_output = true,
       .operand_alignment = std::max(least, 4)},
      {.size = {m / 2 + 1, 9, k}, .alpha = 0, .beta = 2, .device_scalars = true},
      {.size = {9, n / 2 + 1, k}, .alpha = 0, .device_scalars = true},
      {.size = {8, n + 1, k + 1}, .batch = 3},
      {.size = {m + 1, 3, 5}, .beta = 1, .operand_alignment = least, .output_alignment = 1, .batch = 2}};
  if (!kernel.config.needs_alignment) {
    cases.push_back(
        {.size = {9, 7, k + 3}, .beta = 2, .operand_alignment = least, .batch = 5, .pointer_arrays = true});
  }
  if (kernel.config.family == Family::hopper) {
    // The last tiles move back from the edges, and overlap their neighbours.
    cases.push_back(
        {.size = {m + 16, n + 5, 136}, .alpha = 2, .wide_output = kernel.config.a == kernel.config.b});
    // beta = 0 takes the overlapped epilogue. Odd pitches give its lines every misalignment.
    cases.push_back(
        {.size = {m + 11, n / 2 + 3, k}, .operand_alignment = least, .output_alignment = 1, .batch = 2});
    cases.push_back({.size = {3, 9, 8}, .operand_alignment = least, .output_alignment = 4});
  }
  // TMA would write the whole chunk that a column ends in.
  if (kernel.config.turned) cases.push_back({.size = {m + 1, n + 8, k}});
  // A narrowed tile must neither write its neighbour's elements, nor scale any twice.
  if (has_variants(unturned(kernel.config))) cases.push_back({.size = {m + 24, n + 24, 8}, .beta = 3});
  if (kernel.config.form == Form::gathering) {
    cases.push_back({.size = {m, 17, k}, .batch = 3, .pointer_arrays = true});
    cases.push_back({.size = {m + 8, n + 32, k + 8}, .batch = 2, .pointer_arrays = true});
    cases.push_back({.size = {m - 2, n - 2, 2 * k - 2}, .operand_alignment = 8});
    // A block goes from an entry that TMA reaches to one that it does not, and back.
    cases.push_back({.size = {m, n, k}, .batch = 9, .pointer_arrays = true, .entry_skew = 1});
  }
  if (is_complex(kernel.config.input)) add_complex_cases(cases, kernel.config.tile, least);
  if (kernel.bounds_drift)
    cases.push_back({.size = {8, 3, longest_tensor_core_sum + 2 * k + 1}, .wide_output = true});
  if (kernel.config.family != Family::hopper) {
    cases.push_back({.size = {m - 2, n - 2, 2 * k - 2}, .operand_alignment = std::max(least, 8)});
    cases.push_back({.size = {5, 3, 0}, .beta = 2});
  }
  return cases;
}

// A kernel with variants has many rows, which f16 and bf16 share out.
bool is_left_to_twin(const GemmConfig& row) {
  const GemmConfig config = unturned(row);
  const int turn = config.tile.n / width_step + static_cast<int>(config.a) + static_cast<int>(config.b);
  return has_variants(config) && (turn % 2 == 0) == (config.input == DataType::f16);
}

bool takes_plain_problems(const GemmConfig& config) {
  return config.form != Form::emulating && config.form != Form::fusing && config.form != Form::interleaved &&
         config.form != Form::direct;
}

// Where lanes skip different accesses, the simulator cannot pair them up to count bank conflicts: in
// copies in pieces, and at the ends of gathered and scattered lines.
bool has_countable_accesses(const KernelRow& kernel, const ExactCase& shape) {
  if (shape.operand_alignment < 16 || shape.entry_skew != 0 || splits_k_in_clusters(kernel.config))
    return false;
  if (kernel.config.family != Family::hopper) return true;
  if (kernel.config.form == Form::gathering) return shape.size == kernel.config.tile;
  // The slices of a transposed 32-bit C have short lines, two of which share their banks.
  if (size_of(kernel.config.input) != 2 && kernel.config.b == Major::congruous) return false;
  return shape.output_alignment == 16 && shape.size.m % 8 == 0;
}

void check_edges(Family family) {
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.family != family || !takes_plain_problems(kernel.config) ||
        is_left_to_twin(kernel.config))
      continue;
    ++rows;
    const DeviceFacts device = oldest_chip_for(kernel);
    const isa::sim::ScopedSettings chip(
        {.arch = device.arch, .seed = static_cast<std::uint64_t>(kernel.index)});
    for (const ExactCase& shape : edge_cases(kernel)) {
      INFO(kernel.name << ": " << describe(shape));
      ExactGemm gemm(kernel.config, shape);
      REQUIRE(accepts(kernel, gemm.problem()));
      CHECK(gemm.run(kernel, *Schedules(kernel, gemm.problem(), device, device.sm_count).begin()) == "exact");
      if (!has_countable_accesses(kernel, shape)) continue;
      CHECK(isa::sim::last_bank_conflicts().loads == 0);
      CHECK(isa::sim::last_bank_conflicts().stores == 0);
    }
  }
  CHECK(rows > 0);
}

}  // namespace

TEST_CASE("every simt row is exact at the edges of its tile", "[simt]") { check_edges(Family::simt); }
TEST_CASE("every volta row is exact at the edges of its tile", "[volta]") { check_edges(Family::volta); }
TEST_CASE("every mma_sync row is exact at the edges of its tile", "[mma_sync]") {
  check_edges(Family::mma_sync);
}
TEST_CASE("every hopper row is exact at the edges of its tile", "[hopper]") { check_edges(Family::hopper); }

// There are more tiles than the simulator has SMs, and an odd number each way, so blocks go round
// several times and some compute a tile past the edge.
TEST_CASE("every hopper row is exact in every cluster shape", "[clusters]") {
  int clustered = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.family != Family::hopper || kernel.config.form != Form::tiled ||
        is_left_to_twin(kernel.config))
      continue;
    const DeviceFacts device = oldest_chip_for(kernel);
    const isa::sim::ScopedSettings chip({.seed = static_cast<std::uint64_t>(kernel.index)});
    const auto [m, n, k] = kernel.config.tile;
    // In turn: tiles that the edges cut, an operand lower than its tile, tiles that move back, and a K that
    // reaches the bare loops.
    const std::array<Shape, 5> sizes{{{2 * m + 8, 2 * n + 1, k + 8},
                                      {m / 2 - 8, 3 * n + 8, k + 8},
                                      {3 * m + 8, n / 2 + 1, 8},
                                      {2 * m + 16, n + 16, 136},
                                      {2 * m + 8, 2 * n + 8, (kernel.config.stages + 1) * k + 8}}};
    const ExactCase shape{.size = sizes.at(kernel.index % sizes.size()),
                          .beta = kernel.index % 3 == 0 ? 1 : 0};
    for (const Schedule& schedule :
         Schedules(kernel, ExactGemm(kernel.config, shape).problem(), device, device.sm_count)) {
      INFO(kernel.name << " in clusters of " << schedule.cluster.m << " x " << schedule.cluster.n);
      CHECK(ExactGemm(kernel.config, shape).run(kernel, schedule) == "exact");
      clustered += schedule.cluster == Shape{} ? 0 : 1;
    }
  }
  CHECK(clustered > 0);
}

// The many splits of the cheap rows keep several warps of the second kernel busy.
TEST_CASE("every row is exact with K split", "[splits]") {
  int split = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (splits_k_in_clusters(kernel.config) || !takes_plain_problems(kernel.config) ||
        kernel.config.family == Family::tiny || is_left_to_twin(kernel.config))
      continue;  // They have tests of their own.
    const DeviceFacts device = oldest_chip_for(kernel);
    const isa::sim::ScopedSettings chip(
        {.arch = device.arch, .seed = static_cast<std::uint64_t>(kernel.index)});
    const int k = kernel.config.tile.k;
    const bool is_cheap = kernel.config.tile.m <= 64 && kernel.config.a == kernel.config.b;
    for (const ExactCase& shape :
         {ExactCase{
              .size = {33, 5, (is_cheap ? 81 : 10) * k + 3}, .alpha = 2, .beta = -1, .output_alignment = 1},
          ExactCase{
              .size = {8, 8, 8 * k}, .alpha = 0, .beta = 2, .device_scalars = true, .wide_output = true}}) {
      INFO(kernel.name << ": " << describe(shape));
      for (const Schedule& schedule :
           Schedules(kernel, ExactGemm(kernel.config, shape).problem(), device, 64, 1 << 20)) {
        if (schedule.splits == 1) continue;
        CHECK(ExactGemm(kernel.config, shape).run(kernel, schedule) == "exact");
        ++split;
      }
    }
  }
  CHECK(split > 400);
}

TEST_CASE("narrowed and turned tiles keep their partial sums apart", "[splits]") {
  int split = 0;
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    if (!has_variants(unturned(config)) || config.input != DataType::f16 || config.a != Major::crosswise ||
        config.b != Major::congruous)
      continue;
    const isa::sim::ScopedSettings chip({.seed = static_cast<std::uint64_t>(kernel.index)});
    // The last tile moves back in every other row, and ends inside a sector in the rest.
    const int past = unturned(config).tile.n / width_step % 2 == 0 ? 24 : 19;
    ExactGemm gemm(config, {.size = {config.tile.m + past, config.tile.n + past, 3 * config.tile.k}});
    INFO(kernel.name);
    CHECK(gemm.run(kernel, {.cluster = {}, .blocks = 3, .splits = 2}) == "exact");
    ++split;
  }
  CHECK(split > 30);
}

// The last block of the second kernel has teams to spare.
TEST_CASE("the partial sums of a C with many strips are added exactly", "[splits]") {
  const Kernel& kernel = *std::ranges::find(kernel_table(), "hopper_128x256x64_f16_nn", &Kernel::name);
  const isa::sim::ScopedSettings chip({});
  for (const int splits : {2, 5}) {
    ExactGemm gemm(kernel.config, {.size = {97 + 32, 1243, splits * 64}, .alpha = 2, .beta = -1});
    CHECK(gemm.run(kernel, {.cluster = {}, .blocks = 4, .splits = splits}) == "exact");
  }
}

TEST_CASE("names are unique, and a pattern matches whole words", "[names]") {
  std::set<std::string> names;
  for (const Kernel& kernel : kernel_table()) {
    CHECK(names.insert(kernel.name).second);
    CHECK(matches(kernel, ""));
    CHECK(matches(kernel, kernel.name));
    CHECK(matches(kernel, "skinny") == (kernel.config.form == Form::skinny));
    CHECK(matches(kernel, "hopper") ==
          (kernel.config.family == Family::hopper && !matches(kernel, "skinny")));
    CHECK_FALSE(matches(kernel, "hop"));
    CHECK_FALSE(matches(kernel, kernel.name + "_"));
  }
}

}  // namespace tgblas::test
