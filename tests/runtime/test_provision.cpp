// Where a call's scratch comes from. A forced row for aligned operands leaves only repacking plans.
#include <catch2/catch_test_macros.hpp>

#include "../kernels/exact_gemm.hpp"
#include "control.hpp"
#include "runtime/provision.hpp"
#include "select/repack_plans.hpp"
#include "stream_control.hpp"

namespace tgblas::test {
namespace {

constexpr std::int64_t mib = 1 << 20;
constexpr GemmConfig f16{
    .input = DataType::f16, .sum = DataType::f32, .instruction = {}, .tile = {}, .warps = {}};
constexpr GemmConfig f32{
    .input = DataType::f32, .sum = DataType::f32, .instruction = {}, .tile = {}, .warps = {}};

struct Fixture {
  Fixture() { REQUIRE_FALSE(Context::current(context)); }

  Provision provision(const Problem& problem, const Preferences& preferences, std::int64_t cap) {
    return provide(*context, problem, preferences, {.workspace = &workspace, .cap = cap});
  }

  isa::sim::ScopedSettings chip{{.arch = 90}};
  Context* context = nullptr;
  alignas(256) std::byte workspace{};  // nothing is launched into it
};

TEST_CASE_METHOD(Fixture, "a workspace that is large enough is all that a call uses") {
  const ExactGemm gemm(f16, {.size = {65, 65, 65}, .operand_alignment = 2});
  const Provision got =
      provision(gemm.problem(), {.workspace_bytes = mib, .kernel = "hopper_128x64x64"}, 64 * mib);
  CHECK(got.plan.value().repack.copies());
  CHECK(got.scratch == &workspace);
  CHECK(context->scratch().bytes_held() == 0);
}

TEST_CASE_METHOD(Fixture, "our own scratch stands in for a workspace that is too small") {
  const ExactGemm gemm(f16, {.size = {65, 65, 65}, .operand_alignment = 2});
  const Provision got =
      provision(gemm.problem(), {.workspace_bytes = 256, .kernel = "hopper_128x64x64"}, 64 * mib);
  REQUIRE(got.lease);
  CHECK(got.scratch == got.lease->data);
  CHECK(got.lease->bytes >= scratch_bytes(got.plan.value(), gemm.problem()));
}

TEST_CASE_METHOD(Fixture, "a call that would like scratch and can have none gets a plan that needs none") {
  ExactGemm gemm(f32, {.size = {8, 8, 8192}});
  const Preferences preferences{.kernel = "simt"};
  const auto check_runs_without = [&](std::int64_t cap) {
    const Plan plan = provision(gemm.problem(), preferences, cap).plan.value();
    CHECK(scratch_bytes(plan, gemm.problem()) == 0);
    CHECK(gemm.run(0, [&](void*) { return context->launch(plan, gemm.problem(), nullptr); }) == "exact");
  };
  check_runs_without(0);
  {
    const isa::sim::FullDevice full;
    check_runs_without(64 * mib);
  }
  CHECK(context->scratch().bytes_held() == 0);
  CHECK(provision(gemm.problem(), preferences, 64 * mib).plan.value().schedule.splits > 1);
  CHECK(context->scratch().bytes_held() > 0);
}

TEST_CASE_METHOD(Fixture, "each context has its own scratch") {
  CHECK(context->scratch().lend(1, nullptr, 64 * mib));
  CHECK(Context::current_if_known() == context);
  const isa::sim::ScopedSettings other({.arch = 90});
  CHECK(Context::current_if_known() == nullptr);
  REQUIRE_FALSE(Context::current(context));
  CHECK(context->scratch().bytes_held() == 0);
}

}  // namespace
}  // namespace tgblas::test
