// Plans whose copy transposes an operand for wgmma, or cuts floats into parts.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <limits>
#include <random>

#include "../kernels/exact_gemm.hpp"
#include "control.hpp"
#include "runtime/context.hpp"
#include "select/repack_plans.hpp"

namespace tgblas::test {
namespace {

using enum Major;

constexpr std::int64_t kib = 1024;
constexpr DeviceFacts h200{90, 132, 227 * 1024, 228 * 1024, 120, 117};

constexpr GemmConfig types(DataType input, DataType sum, Shape instruction, Major a, Major b) {
  return {.input = input, .sum = sum, .instruction = instruction, .tile = {}, .warps = {}, .a = a, .b = b};
}

Context& current_context() {
  Context* context = nullptr;
  REQUIRE_FALSE(Context::current(context));
  return *context;
}

// Runs the case, requires the exact result, and returns the plan.
Plan run(const GemmConfig& config, const ExactCase& shape, const Preferences& preferences) {
  INFO(describe(shape));
  ExactGemm gemm(config, shape);
  Problem problem = gemm.problem();
  problem.may_emulate = true;
  const std::optional<Plan> plan = choose_repacking(problem, current_context().device(), preferences);
  REQUIRE(plan);
  const std::int64_t bytes = scratch_bytes(*plan, problem);
  CHECK(bytes <= preferences.workspace_bytes);
  CHECK(gemm.run(bytes, [&](void* scratch) {
    return current_context().launch(*plan, problem, nullptr, scratch);
  }) == "exact");
  return *plan;
}

// Tight and TN.
Problem floats(std::int64_t m, std::int64_t n, std::int64_t k) {
  static constexpr std::array<float, 2> scalars{1, 0};
  return {.m = m,
          .n = n,
          .k = k,
          .a = {nullptr, k, crosswise},
          .b = {nullptr, k, crosswise},
          .ldc = m,
          .scalars = {scalars.data(), &scalars[1]},
          .input = DataType::f32,
          .output = DataType::f32,
          .may_emulate = true};
}

constexpr int side = 24;
constexpr int depth = 256;

std::vector<float> emulated_product(const std::vector<float>& a, const std::vector<float>& b) {
  std::vector<float> c(side * side);
  Problem problem = floats(side, side, depth);
  problem.a.data = a.data();
  problem.b.data = b.data();
  problem.c = c.data();
  const Plan plan =
      choose(problem, current_context().device(), {.workspace_bytes = 1024 * kib, .kernel = "hopper"})
          .value();
  REQUIRE(plan.kernel->config.form == Form::emulating);
  const GuardedMatrix scratch(DataType::i8, scratch_bytes(plan, problem), 256);
  REQUIRE_FALSE(current_context().launch(plan, problem, nullptr, scratch.data()));
  return c;
}

template <class Sum>
Sum dot(const std::vector<float>& a, const std::vector<float>& b, int index) {
  Sum sum = 0;
  for (int k = 0; k < depth; ++k)
    sum = std::fma(Sum{a[index % side * depth + k]}, Sum{b[index / side * depth + k]}, sum);
  return sum;
}

std::vector<float> normal_values(unsigned seed, float scale = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(side * depth);
  for (float& value : values) value = normal(random) * scale;
  return values;
}

TEST_CASE("tf32 and int8 NT reach wgmma by transposing one operand") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const GemmConfig config = GENERATE(types(DataType::f32, DataType::f32, {16, 8, 8}, congruous, congruous),
                                     types(DataType::i8, DataType::i32, {16, 8, 32}, congruous, congruous));
  constexpr Preferences plenty{.workspace_bytes = 1024 * kib, .kernel = "hopper"};
  const Repack b =
      run(config, {.size = {301, 35, 261}, .alpha = 2, .beta = -1, .b_alignment = 4}, plenty).repack;
  CHECK((!b.a && b.packing_b == Packing::crosswise));
  const Repack a =
      run(config, {.size = {35, 301, 61}, .operand_alignment = 4, .b_alignment = 16, .batch = 2}, plenty)
          .repack;
  CHECK((a.packing_a == Packing::crosswise && !a.b));
  const Repack both = run(config, {.size = {67, 45, 77}, .operand_alignment = 1}, plenty).repack;
  CHECK((both.a && both.b));
  run(config, {.size = {70, 70, 70}, .alpha = 0, .beta = 2, .device_scalars = true}, plenty);
  const Repack sliced = run(config, {.size = {151, 141, 61}},
                            {.workspace_bytes = 5 * kib * size_of(config.input), .kernel = "hopper"})
                            .repack;
  CHECK(sliced.m * sliced.n < 151 * 141);
}

TEST_CASE("every emulating row is exact for all ops, in clusters and with K split") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::emulating) continue;
    INFO(kernel.name);
    ++rows;
    const Preferences forced{.workspace_bytes = 1024 * kib, .kernel = kernel.name};
    const auto [m, n, k] = kernel.config.tile;
    const auto f32 = [](Major a, Major b) { return types(DataType::f32, DataType::f32, {}, a, b); };
    run(f32(congruous, crosswise), {.size = {1, 1, 1}}, forced);
    run(f32(congruous, congruous),
        {.size = {m + 1, n - 3, k + 1},
         .alpha = -2,
         .beta = 3,
         .operand_alignment = 4,
         .output_alignment = 4},
        forced);
    run(f32(crosswise, congruous), {.size = {8, n + 1, 6 * k - 1}, .batch = 2}, forced);
    run(f32(crosswise, crosswise), {.size = {9, 9, k}, .alpha = 0, .beta = 2, .device_scalars = true},
        forced);
    CHECK(run(f32(crosswise, crosswise), {.size = {2 * m, 2 * n, k}}, forced).schedule.cluster != Shape{});
    CHECK(run(f32(crosswise, crosswise), {.size = {5, 7, 40 * k + 3}, .beta = 1}, forced).schedule.splits >
          1);
  }
  CHECK(rows > 0);
}

TEST_CASE("parts that do not fit the scratch go in slices along K, or else of C") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const GemmConfig config =
      types(DataType::f32, DataType::f32, {}, GENERATE(congruous, crosswise), congruous);
  constexpr Preferences little{.workspace_bytes = 200 * kib};
  CHECK(run(config, {.size = {100, 100, 300}, .alpha = 2, .beta = -1}, little).repack.k < 300);
  const Repack of_c = run(config, {.size = {130, 20, 300}, .beta = 2, .device_scalars = true}, little).repack;
  CHECK((of_c.k == 300 && of_c.m < 130));
}

TEST_CASE("an activation sees whole sums") {
  Problem problem = floats(768, 8192, 50257);
  const auto slice_depth = [&] {
    return choose_repacking(problem, h200, {.workspace_bytes = 128 * kib * kib}).value().repack.k;
  };
  CHECK(slice_depth() < problem.k);
  problem.fusion.activation = GENERATE(Activation::relu, Activation::gelu);
  CHECK(slice_depth() == problem.k);
}

TEST_CASE("emulated sums are as accurate as plain ones, at any scale") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  const auto [scale_a, scale_b] =
      GENERATE(std::pair{1.0F, 1.0F}, std::pair{0x1p-135F, 0x1p90F}, std::pair{0x1p120F, 0x1p-100F});
  const std::vector<float> a = normal_values(1, scale_a);
  const std::vector<float> b = normal_values(2, scale_b);
  const std::vector<float> c = emulated_product(a, b);
  double ours = 0;
  double plain = 0;
  for (int i = 0; i < side * side; ++i) {
    ours += std::pow(c[i] - dot<double>(a, b, i), 2);
    plain += std::pow(dot<float>(a, b, i) - dot<double>(a, b, i), 2);
  }
  CHECK(ours <= plain);
}

TEST_CASE("infinities, NaNs and subnormal results come out as from plain multiply-adds") {
  const isa::sim::ScopedSettings chip({.arch = 90});
  using Limits = std::numeric_limits<float>;
  std::vector<float> a = normal_values(3);
  std::vector<float> b = normal_values(4);
  a[1 * depth + 7] = Limits::infinity();
  a[2 * depth + 200] = Limits::quiet_NaN();
  a[3 * depth + 255] = Limits::max();
  a[4 * depth + 9] = a[4 * depth + 100] = b[7 * depth + 9] = 0x1p70F;  // Overflows one way, then the other.
  b[7 * depth + 100] = -0x1p70F;
  b[5 * depth + 7] = 0;
  b[6 * depth + 32] = -Limits::infinity();
  for (int k = 0; k < depth; ++k) a[12 * depth + k] = std::ldexp(a[12 * depth + k], -140);
  const std::vector<float> c = emulated_product(a, b);
  std::array<int, 3> seen{};
  for (int i = 0; i < side * side; ++i) {
    INFO("row " << i % side << ", column " << i / side);
    const auto plain = dot<float>(a, b, i);
    if (std::isnan(plain)) {
      ++seen[0];
      CHECK(std::isnan(c[i]));
    } else if (!std::isnormal(plain)) {
      ++seen[std::isinf(plain) ? 1 : 2];
      CHECK(c[i] == plain);
    } else {
      CHECK(std::abs(c[i] - plain) <= 1e-4F + 1e-6F * std::abs(plain));
    }
  }
  CHECK(std::ranges::min(seen) >= side / 2);
}

TEST_CASE("f32 is emulated only on request, and only where it gains") {
  constexpr Preferences roomy{.workspace_bytes = 128 * kib * kib};
  const auto emulates = [&](const Problem& problem, const DeviceFacts& device = h200) {
    return choose(problem, device, roomy).value().kernel->config.form == Form::emulating;
  };
  const Problem large = floats(4096, 4096, 4096);
  CHECK(emulates(large));
  CHECK(emulates(floats(768, 8192, 50257)));
  CHECK_FALSE(emulates(floats(128, 128, 256)));
  CHECK_FALSE(emulates(floats(4096, 8, 4096)));
  CHECK_FALSE(emulates(floats(4096, 4096, 64)));
  CHECK_FALSE(emulates(large, {80, 108, 163 * 1024, 164 * 1024}));
  for (bool Problem::* flag : {&Problem::may_emulate, &Problem::pedantic, &Problem::batch_invariant}) {
    Problem other = large;
    other.*flag = !(other.*flag);
    CHECK_FALSE(emulates(other));
  }
  CHECK(choose(large, h200, {}).value().kernel->config.family == Family::simt);
}

}  // namespace
}  // namespace tgblas::test
