// Every epilogue with every part of a fusion. These walk the kernel table too.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "fused_gemm.hpp"
#include "select/candidates.hpp"
#include "select/repack_plans.hpp"

namespace tgblas::test {
namespace {

using enum Activation;
using enum DataType;

// `whole` suits TMA, and `cut` ends in the middle of a byte of a mask.
std::vector<FusedCase> fusions(Shape whole, Shape cut) {
  return {
      {.size = whole, .bias = f16, .batch = 2},
      {.size = whole, .beta = -0.5, .source = true, .bias = f32},
      {.size = whole, .beta = 1, .source = true, .other_output = true, .batch = 2},
      {.size = whole, .alpha = 4.5, .alphas = true, .bias = f32, .activation = relu, .other_output = true},
      {.size = whole, .bias = bf16, .activation = gelu, .aux = true, .batch = 2},
      {.size = whole, .activation = gelu_backward, .aux = true},
      {.size = whole, .bias = f16, .activation = relu, .aux = true},
      {.size = whole, .beta = 2, .activation = relu_backward, .aux = true, .batch = 2},
      {.size = whole,
       .beta = 1,
       .source = true,
       .activation = gelu_backward,
       .aux = true,
       .other_output = true},
      {.size = whole, .source = true, .alphas = true, .betas = true, .batch = 2},
      {.size = whole, .alpha = 0, .beta = 2, .source = true, .bias = f32, .device_scalars = true},
      {.size = whole, .beta = -1, .source = true, .bias = f32, .activation = gelu},
      {.size = whole,
       .alpha = 0,
       .beta = 0.5,
       .bias = f16,
       .activation = gelu,
       .aux = true,
       .device_scalars = true},
      {.size = whole, .bias = f32, .activation = relu, .other_output = true},
      {.size = whole, .beta = 1, .activation = relu},
      {.size = cut, .bias = bf16, .aligned = false},
      {.size = cut, .beta = 2, .source = true, .aligned = false, .batch = 2},
      {.size = cut,
       .alpha = 7.5,
       .beta = 0.5,
       .other_output = true,
       .device_scalars = true,
       .aligned = false},
      {.size = cut, .beta = 1, .bias = f32, .activation = gelu, .other_output = true, .aligned = false},
      {.size = cut, .activation = gelu, .aux = true, .aligned = false},
      {.size = cut, .activation = gelu_backward, .aux = true, .aligned = false, .batch = 2},
      {.size = cut, .activation = relu, .aux = true, .aligned = false, .batch = 2},
      {.size = cut, .activation = relu_backward, .aux = true, .aligned = false},
      {.size = cut, .beta = -1, .alphas = true, .aligned = false},
      {.size = cut, .beta = 1, .source = true, .batch = 3, .pointer_arrays = true}};
}

// The ops make no difference to an epilogue, so the rows of a tile share the cases out. Gives the number of
// runs.
template <class Wanted, class Sizes>
int check_rows(const Wanted& is_wanted, const Sizes& sizes_for, bool splits = false) {
  int runs = 0;
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    if (config.form == Form::emulating || config.grouped || config.order != OutputOrder::column_major ||
        !is_wanted(config))
      continue;
    const DeviceFacts device = oldest_chip_for(kernel);
    const isa::sim::ScopedSettings chip(
        {.arch = device.arch, .seed = static_cast<std::uint64_t>(kernel.index)});
    const auto [whole, cut] = sizes_for(config.tile);
    const std::vector<FusedCase> cases = fusions(whole, cut);
    // f16 and bf16 are twins too. A fusing row takes few of the cases, and has only two twins.
    const int sharers = config.form == Form::fusing                               ? 2
                        : size_of(config.input) == 2 && !is_complex(config.input) ? 8
                                                                                  : 4;
    const int turn = (static_cast<int>(config.a) + 2 * static_cast<int>(config.b) +
                      (config.input == bf16 ? 4 : 0) + config.tile.n / 32) %
                     sharers;
    for (std::size_t i = turn; i < cases.size(); i += sharers) {
      INFO(kernel.name << ": " << describe(cases[i]));
      FusedGemm gemm(config, cases[i]);
      if (!gemm.problem() || !accepts(kernel, *gemm.problem())) continue;
      const Schedules schedules(kernel, *gemm.problem(), device, splits ? 64 : device.sm_count,
                                splits ? 1 << 20 : 0);
      const Schedule& last = *(schedules.end() - 1);
      if (splits && last.splits * last.cluster.k == 1) continue;
      CHECK(gemm.run({.kernel = &kernel, .schedule = last}) == "right");
      ++runs;
    }
  }
  return runs;
}

constexpr GemmConfig types(DataType input, Major a = Major::congruous, Major b = Major::crosswise) {
  return {.input = input,
          .sum = input == f64 ? f64 : f32,
          .instruction = {},
          .tile = {},
          .warps = {},
          .a = a,
          .b = b};
}

std::string run_as_chosen(const GemmConfig& config, const FusedCase& fused) {
  DeviceFacts device;
  REQUIRE_FALSE(isa::query_current_device(device));
  FusedGemm gemm(config, fused);
  REQUIRE(gemm.problem());
  const std::optional<Plan> plan = choose(*gemm.problem(), device, {});
  REQUIRE(plan);
  return gemm.run(*plan);
}

}  // namespace

TEST_CASE("every lockstep row computes every fusion", "[fusion]") {
  CHECK(check_rows(
            [](const GemmConfig& config) {
              return config.family <= Family::mma_sync && config.form == Form::tiled;
            },
            [](Shape tile) { return std::pair{Shape{tile.m + 8, 35, 16}, Shape{13, tile.n + 3, 5}}; }) > 0);
}

// A block gets several tiles, in the last cluster shape that fits.
TEST_CASE("every hopper row computes every fusion", "[fused hopper]") {
  CHECK(check_rows(
            [](const GemmConfig& config) {
              return config.family == Family::hopper && config.form != Form::skinny;
            },
            [](Shape tile) {
              return std::pair{Shape{2 * tile.m + 16, tile.n + 40, 16}, Shape{tile.m + 5, tile.n - 3, 16}};
            }) > 0);
}

TEST_CASE("every skinny and small row computes every fusion that it accepts", "[fusion]") {
  CHECK(check_rows(splits_k_in_clusters, [](Shape tile) {
          return std::pair{Shape{tile.m + 8, tile.n, 16}, Shape{tile.m - 3, tile.n + 1, 16}};
        }) > 0);
  CHECK(check_rows(
            splits_k_in_clusters,
            [](Shape tile) { return std::pair{Shape{8, 5, 8 * tile.k}, Shape{7, 3, 8 * tile.k}}; },
            true) > 0);
}

TEST_CASE("the second kernel of a split K computes every fusion", "[fusion]") {
  CHECK(check_rows(
            [](const GemmConfig& config) {
              return config.form == Form::tiled && config.family != Family::tiny && config.tile.m <= 64 &&
                     config.tile.n <= 64;
            },
            [](Shape tile) { return std::pair{Shape{40, 5, 8 * tile.k}, Shape{35, 3, 8 * tile.k}}; },
            true) > 0);
}

TEST_CASE("whatever is chosen computes the fusion", "[fusion]") {
  const isa::sim::ScopedSettings chip({.arch = GENERATE(75, 90)});
  // Shapes for the tiny rows, for the skinny ones, and without a product.
  for (const Shape size : {Shape{8, 8, 8}, Shape{72, 2, 256}, Shape{16, 9, 0}}) {
    for (FusedCase fused : fusions(size, size)) {
      if (size.k == 8) fused.batch = 40;
      INFO(describe(fused));
      CHECK(run_as_chosen(types(f16), fused) == "right");
    }
  }
}

TEST_CASE("every slice of a repacking plan gets its part of the fusion", "[fusion]") {
  const isa::sim::ScopedSettings chip({});
  DeviceFacts device;
  REQUIRE_FALSE(isa::query_current_device(device));
  const Shape size{151, 141, 61};
  GemmConfig tf32 = types(f32);
  tf32.instruction = {16, 8, 8};
  for (FusedCase fused : {FusedCase{.size = size,
                                    .source = true,
                                    .alphas = true,
                                    .betas = true,
                                    .bias = f32,
                                    .activation = relu,
                                    .aux = true},
                          FusedCase{.size = size,
                                    .bias = f16,
                                    .activation = gelu_backward,
                                    .aux = true,
                                    .gradient = BiasGradient::of_c}}) {
    fused.aligned_operands = false;
    fused.batch = 2;
    FusedGemm gemm(tf32, fused);
    const std::optional<Plan> plan =
        choose_repacking(gemm.problem().value(), device, {.workspace_bytes = 48 << 10, .kernel = "hopper"});
    REQUIRE((plan && plan->repack.m < size.m && plan->repack.n < size.n && plan->repack.batch == 1));
    CHECK(gemm.run(*plan) == "right");
  }
}

TEST_CASE("bias gradients are the sums along rows", "[fusion]") {
  const isa::sim::ScopedSettings chip({.arch = GENERATE(75, 90)});
  const DataType input = GENERATE(f16, bf16, f32, f64);
  const Major major = GENERATE(Major::congruous, Major::crosswise);
  using enum BiasGradient;
  for (const FusedCase& fused : {FusedCase{.size = {37, 2, 4200}, .bias = f32, .gradient = of_a},
                                 FusedCase{.size = {3, 70, 21},
                                           .alpha = 0,
                                           .bias = bf16,
                                           .gradient = of_b,
                                           .aligned_operands = false,
                                           .batch = 2},
                                 FusedCase{.size = {5, 3, 0}, .beta = 1, .bias = f16, .gradient = of_a},
                                 FusedCase{.size = {21, 45, 8},
                                           .bias = f16,
                                           .activation = relu_backward,
                                           .aux = true,
                                           .gradient = of_c,
                                           .aligned = false,
                                           .batch = 2}}) {
    INFO(name_of(input) << ": " << describe(fused));
    CHECK(run_as_chosen(types(input, major, major), fused) == "right");
  }
}

}  // namespace tgblas::test
