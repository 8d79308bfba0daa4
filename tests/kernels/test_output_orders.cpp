// The table's rows write column-major C. These instantiate the other two orders.
#include <catch2/catch_test_macros.hpp>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "kernels/hopper/configs.hpp"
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
}

constexpr GemmConfig int8 = with_majors(
    mma_sync_config({80, DataType::i8, DataType::i32, {16, 8, 32}}, {64, 64, 64}, {2, 2, 1}, 3, 1),
    Major::crosswise, Major::crosswise);
constexpr GemmConfig half = hopper_config(DataType::f16, {64, 64, 64}, 4);

}  // namespace

TEST_CASE("row-major output is exact", "[orders]") {
  check_order(MmaSync::row<in_order(int8, OutputOrder::row_major)>());
  check_order(Hopper::row<in_order(half, OutputOrder::row_major)>());
}

TEST_CASE("32-column interleaved output is exact", "[orders]") {
  check_order(MmaSync::row<in_order(int8, OutputOrder::interleaved_32)>());
  check_order(Hopper::row<in_order(half, OutputOrder::interleaved_32)>());
}

}  // namespace tgblas::test
