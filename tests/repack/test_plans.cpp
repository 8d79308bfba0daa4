// Whole repacking plans, with exactly the scratch that they ask for.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "../kernels/exact_gemm.hpp"
#include "control.hpp"
#include "kernels/common/tma_fed_config.hpp"
#include "runtime/context.hpp"
#include "select/repack_plans.hpp"

namespace tgblas::test {
namespace {

using enum Major;

constexpr std::int64_t kib = 1024;
constexpr DeviceFacts h200{90, 132, 227 * 1024, 228 * 1024, 120, 117};
constexpr GemmConfig f16{
    .input = DataType::f16, .sum = DataType::f32, .instruction = {}, .tile = {}, .warps = {}};

// Runs the case, requires the exact result, and returns the plan.
Plan run(const GemmConfig& config, const ExactCase& shape, const Preferences& preferences) {
  INFO(describe(shape));
  Context* context = nullptr;
  REQUIRE_FALSE(Context::current(context));
  ExactGemm gemm(config, shape);
  const std::optional<Plan> plan = choose_repacking(gemm.problem(), context->device(), preferences);
  REQUIRE(plan);
  const std::int64_t bytes = scratch_bytes(*plan, gemm.problem());
  CHECK(bytes <= preferences.workspace_bytes);
  CHECK(gemm.run(bytes, [&](void* scratch) {
    return context->launch(*plan, gemm.problem(), nullptr, scratch);
  }) == "exact");
  return *plan;
}

Problem tight_nn(std::int64_t m, std::int64_t n, std::int64_t k) {
  alignas(256) static std::byte anywhere{};
  return {.m = m,
          .n = n,
          .k = k,
          .a = {&anywhere, m, congruous},
          .b = {&anywhere, k, crosswise},
          .c = &anywhere,
          .ldc = m,
          .scalars = {}};
}

TEST_CASE("a repacking plan is exact for every pair of ops, whole and in slices") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const GemmConfig config = with_majors(f16, GENERATE(congruous, crosswise), GENERATE(congruous, crosswise));
  const auto slices = [&](Shape size, int batch, std::int64_t scratch) {
    return run(config,
               {.size = size,
                .alpha = 2,
                .beta = -1,
                .operand_alignment = 2,
                .output_alignment = 2,
                .batch = batch},
               {.workspace_bytes = scratch})
        .repack;
  };
  const Repack whole = slices({131, 67, 61}, 2, 1024 * kib);
  CHECK((whole.a && whole.b && whole.m == 131 && whole.n == 67 && whole.batch == 2));
  const Repack along_m = slices({301, 35, 61}, 1, 32 * kib);
  CHECK((along_m.m < 301 && along_m.n == 35));
  const Repack along_n = slices({35, 301, 61}, 1, 32 * kib);
  CHECK((along_n.m == 35 && along_n.n < 301));
  const Repack along_batch = slices({35, 37, 61}, 5, 40 * kib);
  CHECK((along_batch.batch > 1 && along_batch.batch < 5));
  const Repack along_all = slices({151, 141, 61}, 2, 24 * kib);
  CHECK((along_all.m < 151 && along_all.n < 141 && along_all.batch == 1));
}

TEST_CASE("an aligned operand stays in place while the other is copied in slices") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const GemmConfig config = with_majors(f16, GENERATE(congruous, crosswise), GENERATE(congruous, crosswise));
  constexpr Preferences little{.workspace_bytes = 24 * kib};
  const Repack a =
      run(config, {.size = {301, 40, 61}, .operand_alignment = 2, .b_alignment = 16, .batch = 2}, little)
          .repack;
  CHECK((a.a && !a.b && a.m < 301));
  const Repack b =
      run(config, {.size = {40, 301, 61}, .operand_alignment = 16, .b_alignment = 8, .batch = 2}, little)
          .repack;
  CHECK((!b.a && b.b && b.n < 301));
}

TEST_CASE("a repacking plan shares the scratch with split K") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const Plan plan = run(f16, {.size = {61, 15, 8191}, .beta = 1, .operand_alignment = 2},
                        {.workspace_bytes = 2048 * kib, .kernel = "hopper_128x64x64"});
  CHECK(plan.schedule.splits > 1);
}

TEST_CASE("a repacking plan follows device scalars and an SM count target") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const int alpha = GENERATE(0, 3);
  const Plan plan = run(
      f16, {.size = {70, 70, 70}, .alpha = alpha, .beta = 2, .device_scalars = true, .operand_alignment = 4},
      {.sm_count_target = 2, .workspace_bytes = 1024 * kib});
  CHECK(plan.schedule.shares_chip);
}

TEST_CASE("every type that has an aligned-only row can be repacked for it") {
  const isa::sim::ScopedSettings chip({.arch = 80});
  Context* context = nullptr;
  REQUIRE_FALSE(Context::current(context));
  std::vector<DataType> seen;
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    if (!config.needs_alignment || config.family != Family::mma_sync || config.form != Form::tiled ||
        !runs_on(kernel, context->device()) || std::ranges::count(seen, config.input) > 0) {
      continue;
    }
    seen.push_back(config.input);
    run(config, {.size = {67, 45, 77}, .device_scalars = true, .operand_alignment = 1},
        {.workspace_bytes = 1024 * kib, .kernel = kernel.name});
  }
  CHECK_FALSE(seen.empty());
}

TEST_CASE("floats are repacked for the rows that TMA feeds") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const DataType type = GENERATE(DataType::f32, DataType::c32);
  // A complex alpha is not zero for lack of a real part.
  const int imaginary = is_complex(type) ? 1 : 0;
  const auto rows = kernel_table();
  const auto row = std::ranges::find_if(rows, [&](const Kernel& kernel) {
    const GemmConfig& config = kernel.config;
    return is_tma_fed(config) && config.input == type && config.a == congruous && config.b == crosswise;
  });
  REQUIRE(row != rows.end());
  run(row->config,
      {.size = {67, 45, 33},
       .alpha = 1 - imaginary,
       .device_scalars = true,
       .operand_alignment = 1,
       .alpha_imaginary = imaginary},
      {.workspace_bytes = 1024 * kib, .kernel = row->name});
}

TEST_CASE("only what is unaligned is copied") {
  constexpr Preferences plenty{.workspace_bytes = kib << 20};
  CHECK_FALSE(choose_repacking(tight_nn(4096, 4097, 4096), h200, plenty));
  const Repack a = choose_repacking(tight_nn(4097, 4096, 4096), h200, plenty).value().repack;
  CHECK((a.a && !a.b && a.bytes() == std::int64_t{4160} * 2 * 4096));
  const Repack b = choose_repacking(tight_nn(4096, 4096, 4097), h200, plenty).value().repack;
  CHECK((!b.a && b.b));

  Problem arrays = tight_nn(4097, 4097, 4097);
  arrays.pointer_arrays = true;
  CHECK_FALSE(choose_repacking(arrays, h200, plenty));
}

TEST_CASE("a time to beat rules out only plans that would not beat it") {
  constexpr Preferences plenty{.workspace_bytes = kib << 20};
  for (const Problem& problem :
       {tight_nn(17, 17, 17), tight_nn(8191, 16, 8191), tight_nn(4097, 4097, 4097)}) {
    const double cycles = choose_repacking(problem, h200, plenty).value().cycles;
    CHECK(choose_repacking(problem, h200, plenty, cycles));
    CHECK_FALSE(choose_repacking(problem, h200, plenty, cycles / 20));
  }
}

TEST_CASE("large slices are whole waves of tiles") {
  const Repack repack =
      choose_repacking(tight_nn(768, 50000, 4097), h200, {.workspace_bytes = kib << 17}).value().repack;
  CHECK(repack.m == 768);
  CHECK(repack.m * repack.n == std::int64_t{2} * h200.sm_count * 128 * 256);
}

TEST_CASE("a repacking plan stays within the scratch on offer, or there is none") {
  int plans = 0;
  for (const std::int64_t side : {3, 197, 4097, 50257, 2'000'000'001}) {
    for (const std::int64_t k : {1, 1023, 50257, 2'000'000'001}) {
      for (std::int64_t bytes = 0; bytes < kib << 30; bytes = bytes * 7 + 100) {
        const Problem problem = tight_nn(side, 4095, k);
        const std::optional<Plan> plan = choose_repacking(problem, h200, {.workspace_bytes = bytes});
        if (!plan) continue;
        ++plans;
        CHECK(scratch_bytes(*plan, problem) <= bytes);
      }
    }
  }
  CHECK(plans > 50);
}

}  // namespace
}  // namespace tgblas::test
