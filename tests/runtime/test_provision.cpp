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

TEST_CASE_METHOD(Fixture, "a plan is remembered only for a call that would be given the same") {
  const ExactGemm gemm(f16, {.size = {8, 8, 8192}});
  std::vector<std::pair<Problem, Preferences>> calls(6, {gemm.problem(), {}});
  calls[1].first.a.data = static_cast<const std::byte*>(calls[0].first.a.data) + 2;
  calls[2].first.pedantic = true;
  calls[3].first.batch_invariant = true;
  calls[4].second.sm_count_target = 1;
  calls[5].first.a.ld += 1;
  const auto outline = [](const std::optional<Plan>& plan) {
    return std::pair{plan.value().kernel, plan.value().schedule};
  };
  const auto usual = outline(choose(gemm.problem(), context->device(), {}));
  for (const auto& [problem, preferences] : std::span(calls).subspan(1)) {
    const auto fresh = outline(choose(problem, context->device(), preferences));
    REQUIRE((fresh != usual));
    CHECK((outline(provision(gemm.problem(), {}, 0).plan) == usual));
    for (int repeat = 0; repeat < 2; ++repeat)
      CHECK((outline(provision(problem, preferences, 0).plan) == fresh));
  }
}

TEST_CASE("a repeated call does not search, wherever its matrices lie, and a search holds nobody up") {
  const ExactGemm gemm(f16, {.size = {64, 64, 64}});
  Problem moved = gemm.problem();
  moved.a.data = static_cast<const std::byte*>(moved.a.data) + 128;
  const PlanKey key{without_addresses(gemm.problem())};
  const auto recent = std::make_unique<RecentPlans>();
  int searches = 0;
  const auto search = [&] { return Plan{.schedule = {}, .cycles = static_cast<double>(++searches)}; };
  const auto search_within_a_search = [&] { return recent->find(key, search); };
  CHECK(recent->find(key, search_within_a_search).value().cycles == 1);
  CHECK(recent->find({without_addresses(moved)}, search).value().cycles == 1);
  CHECK(recent->find({.problem = key.problem, .workspace_bytes = 1}, search).value().cycles == 2);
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
