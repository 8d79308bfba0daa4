// The schedules that the selector makes for the skinny rows.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "../kernels/exact_gemm.hpp"
#include "control.hpp"
#include "kernels/skinny/geometry.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/cost_model.hpp"
#include "select/skinny_plans.hpp"

namespace tgblas::test {
namespace {

constexpr DeviceFacts h200{90, 132, 227 * 1024, 228 * 1024, 120, 117};
constexpr DeviceFacts a100{80, 108, 163 * 1024, 164 * 1024};

// In the row's orientation. The selector looks at the addresses' alignment only, so null will do.
Problem problem_for(const GemmConfig& config, int long_side, int short_side, int k, int batch = 1) {
  const std::int64_t m = is_transposed(config) ? short_side : long_side;
  const std::int64_t n = is_transposed(config) ? long_side : short_side;
  constexpr std::int64_t ld = 1 << 24;
  return {.m = m,
          .n = n,
          .k = k,
          .a = {nullptr, ld, config.a},
          .b = {nullptr, ld, config.b},
          .ldc = m,
          .scalars = {},
          .input = config.input,
          .output = config.sum,
          .batch = batch};
}

int width_of(const GemmConfig& config) { return compiled(config).tile.n; }

// What a launch relies on: no part of K is empty, and every tile has rows.
bool can_launch(const KernelRow& kernel, const Problem& problem, const Schedule& schedule,
                std::int64_t workspace_bytes) {
  const GemmConfig& config = kernel.config;
  const auto rows = static_cast<int>(is_transposed(config) ? problem.n : problem.m);
  const int whole = ceil_div(rows, compiled(config).tile.m);
  const int parts = schedule.cluster.k * schedule.splits;
  const std::int64_t per_row_of_tiles = tile_count(kernel, problem) / whole * parts;
  const auto down = static_cast<int>(schedule.blocks / per_row_of_tiles);
  const bool covers =
      down == whole || (down > whole && cuts_tiles(config) && (down - 1) * rows_in_each(rows, down) < rows);
  const bool may_cluster = config.arch >= 90 && !schedule.shares_chip;
  return schedule.blocks % per_row_of_tiles == 0 && covers && parts >= 1 &&
         parts <= ceil_div<std::int64_t>(problem.k, config.tile.k) &&
         schedule.cluster.k <= (may_cluster ? 8 : 1) &&
         (schedule.splits == 1 ||
          (can_split(problem) && schedule.splits * PartialSums(problem).bytes() <= workspace_bytes)) &&
         (config.family != Family::hopper || (schedule.stages >= 1 && schedule.stages <= config.stages));
}

}  // namespace

TEST_CASE("every skinny schedule can be launched, and has a time", "[plans]") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) {
    return static_cast<int>(std::exp(std::uniform_real_distribution(0.0, std::log(most + 1.0))(random)));
  };
  int split = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::skinny) continue;
    const DeviceFacts& device = kernel.config.arch >= 90 ? h200 : a100;
    for (int draw = 0; draw < 1000; ++draw) {
      const Problem problem = problem_for(kernel.config, up_to(1 << 18), up_to(2 * width_of(kernel.config)),
                                          up_to(1 << 21), draw % 4 == 0 ? up_to(500) : 1);
      const int sm_count = draw % 5 == 0 ? up_to(device.sm_count) : device.sm_count;
      const std::int64_t workspace_bytes = draw % 3 == 0 ? up_to(1 << 20) : 1 << 25;
      int good = 0;
      const Schedules schedules(kernel, problem, device, sm_count, workspace_bytes);
      for (const Schedule& schedule : schedules) {
        const double cycles = CostModel(problem, device, sm_count).cycles(kernel, schedule);
        good += can_launch(kernel, problem, schedule, workspace_bytes) && cycles > 0 && std::isfinite(cycles)
                    ? 1
                    : 0;
        split += schedule.splits > 1 ? 1 : 0;
      }
      if (good > 0 && good == schedules.end() - schedules.begin()) continue;
      FAIL(kernel.name << ": " << problem.m << "x" << problem.n << "x" << problem.k << "*" << problem.batch
                       << " on " << sm_count << " SMs");
    }
  }
  CHECK(split > 0);
}

TEST_CASE("a problem with no short side gets no skinny schedule", "[plans]") {
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::skinny) continue;
    const Schedules schedules(kernel, problem_for(kernel.config, 4096, 129, 4096), h200, h200.sm_count);
    CHECK(schedules.begin() == schedules.end());
  }
}

// A chip of 16 SMs makes small problems take the schedules of large ones.
TEST_CASE("the selector's skinny schedules are exact", "[plans]") {
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    if (config.form != Form::skinny || config.a != config.b) continue;
    const isa::sim::ScopedSettings chip({.arch = config.arch});
    const DeviceFacts device{config.arch, 16, h200.shared_bytes_per_block, h200.shared_bytes_per_sm, 16};
    const int height = compiled(config).tile.m;
    for (const auto& [rows, k_tiles] : {std::pair{height * 11, 3}, {height * 3 - 1, 9}, {7, 70}}) {
      const int k = k_tiles * config.tile.k - 8;
      const ExactCase shape{.size = is_transposed(config) ? Shape{1, rows, k} : Shape{rows, 1, k}, .beta = 1};
      INFO(kernel.name << ": " << describe(shape));
      for (const Schedule& schedule :
           Schedules(kernel, ExactGemm(config, shape).problem(), device, device.sm_count, 1 << 20))
        CHECK(ExactGemm(config, shape).run(kernel, schedule) == "exact");
    }
  }
}

}  // namespace tgblas::test
