// The choices for batches of small, unaligned matrices, where several families are close.
#include "problems.hpp"
#include "select/bank_passes.hpp"

namespace tgblas {
namespace {

constexpr Preferences roomy{.workspace_bytes = 128 << 20};

}  // namespace

TEST_CASE("a small row is chosen whose blocks all run at once") {
  for (const Problem& problem :
       {batch_of(problem_of(f16, 64, 110, 110, 1), 40), batch_of(problem_of(f16, 32, 107, 107), 76),
        batch_of(problem_of(f16, 64, 59, 59, 1), 144)}) {
    const Plan plan = plan_for(problem, h200, roomy);
    INFO(plan.kernel->name);
    CHECK(matches(*plan.kernel, "small"));
    CHECK(plan.schedule.blocks <= plan.kernel->config.blocks_per_sm * h200.sm_count);
  }
}

TEST_CASE("a few waves of short tiles are gathered, not repacked") {
  for (const Problem& problem :
       {batch_of(problem_of(f16, 128, 54, 54), 560), batch_of(problem_of(f16, 256, 87, 87), 196)}) {
    const Plan plan = plan_for(problem, h200, roomy);
    CHECK(matches(*plan.kernel, "hopper_gather"));
    CHECK_FALSE(plan.repack.copies());
  }
}

TEST_CASE("a packed row takes entries with sides over 32, unless their lines all start in one bank") {
  const auto is_packed_for = [](const Problem& problem) {
    return is_packed(plan_for(problem, h200, roomy).kernel->config);
  };
  CHECK(is_packed_for(batch_of(problem_of(f16, 32, 81, 81, 1), 400)));
  CHECK(is_packed_for(batch_of(problem_of(f32, 56, 4, 23, 1), 3085)));
  CHECK(is_packed_for(batch_of(problem_of(f16, 8, 66, 37), 1624)));
  CHECK_FALSE(is_packed_for(batch_of(problem_of(f16, 64, 52, 52), 151)));
}

TEST_CASE("the search of a large batch stops at the tiny rows, but for the direct ones") {
  const Problem problem = batch_of(problem_of(f16, 32, 32, 32), 3329);
  CHECK(matches(*plan_for(problem, h200, roomy).kernel, "direct"));
}

TEST_CASE("lines meet in a bank if they lie nearly a multiple of 128 bytes apart") {
  CHECK(lines_in_a_bank(8, 128, 8) == 8);
  CHECK(lines_in_a_bank(8, 64, 8) == 4);
  CHECK(lines_in_a_bank(8, 144, 8) == 1);
  CHECK(lines_in_a_bank(8, 8, 8) == 1);
  CHECK(lines_in_a_bank(4, 248, 32) == 4);
  CHECK(lines_in_a_bank(4, 264, 32) == 4);
  CHECK(lines_in_a_bank(4, 224, 32) == 1);
}

TEST_CASE("a tile's passes count the padding that only the general kernel has") {
  const Problem problem = batch_of(problem_of(f64, 16, 16, 16), 9999);
  const auto loads_of = [&](const char* row) {
    return passes_of_tile(plan_for(problem, h200, {.kernel = row}).kernel->config, problem).loads;
  };
  const Passes packed = loads_of("tiny_packed_16x16x4");
  CHECK(packed.least == 32);  // two operands of 2 KiB, at 128 bytes in a pass
  CHECK(packed.conflicts == 3 * 32);
  CHECK(loads_of("tiny_sm90_16x16x4").conflicts == 32);
}

}  // namespace tgblas
