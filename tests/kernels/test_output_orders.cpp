// The table's rows write column-major C. These instantiate the other two orders.
#include <catch2/catch_test_macros.hpp>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "fused_gemm.hpp"
#include "kernels/mma_sync/configs.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

constexpr GemmConfig in_order(GemmConfig config, OutputOrder order) {
  config.order = order;
  return config;
}

void check_order(const KernelRow& kernel) {
  const isa::sim::ScopedSettings chip({});
  DeviceFacts device;
  REQUIRE_FALSE(isa::query_current_device(device));
  for (const ExactCase& shape :
       {ExactCase{.size = {128, 128, 32}},
        ExactCase{.size = {131, 97, 40}, .alpha = 2, .beta = -1, .wide_output = true},
        ExactCase{.size = {7, 33, 16}, .beta = 1, .output_alignment = 1}}) {
    INFO(describe(shape));
    ExactGemm gemm(kernel.config, shape);
    CHECK(gemm.run(kernel, *Schedules(kernel, gemm.problem(), device, device.sm_count).begin()) == "exact");
    CHECK(isa::sim::last_bank_conflicts().loads == 0);
  }
  const Kernel row{kernel, 0, "", {}};
  for (const FusedCase& fused :
       {FusedCase{.size = {70, 37, 32}, .beta = 2, .source = true, .batch = 2},
        FusedCase{.size = {70, 37, 32}, .beta = 1, .source = true, .alphas = true, .aligned = false},
        FusedCase{.size = {70, 37, 32},
                  .alpha = 4.5,
                  .bias = DataType::f32,
                  .activation = Activation::relu,
                  .other_output = true}}) {
    INFO(describe(fused));
    FusedGemm gemm(kernel.config, fused);
    CHECK(
        gemm.run({.kernel = &row,
                  .schedule = *Schedules(kernel, gemm.problem().value(), device, device.sm_count).begin()}) ==
        "right");
  }
}

constexpr GemmConfig int8 = with_majors(
    mma_sync_config({80, DataType::i8, DataType::i32, {16, 8, 32}}, {64, 64, 64}, {2, 2, 1}, 3, 1),
    Major::crosswise, Major::crosswise);

}  // namespace

TEST_CASE("row-major output is exact", "[orders]") {
  check_order(MmaSync::row<in_order(int8, OutputOrder::row_major)>());
}

TEST_CASE("32-column interleaved output is exact", "[orders]") {
  check_order(MmaSync::row<in_order(int8, OutputOrder::interleaved_32)>());
}

}  // namespace tgblas::test
