// The choices among sm_90's rows for f64, c32 and c64.
#include "kernels/common/tma_fed_config.hpp"
#include "problems.hpp"
#include "select/candidates.hpp"
#include "select/repack_plans.hpp"

namespace tgblas {
namespace {

constexpr Types c32{DataType::c32, DataType::c32, Compute::c32};
constexpr Types c64{DataType::c64, DataType::c64, Compute::c64};
constexpr Preferences roomy{.workspace_bytes = 128 << 20};

const GemmConfig& config_for(const Problem& problem) { return plan_for(problem, h100, roomy).kernel->config; }

}  // namespace

TEST_CASE("complex floats are multiplied as doubles, but not in a pedantic mode") {
  for (int ops = 0; ops < 4; ++ops) {
    Problem problem = problem_of(c32, 2048, 2048, 2048, ops);
    CHECK(is_double_mma(config_for(problem)));
    CHECK(is_tma_fed(config_for(problem)));
    problem.pedantic = true;
    CHECK(config_for(problem).family == Family::simt);
    CHECK_FALSE(choose(problem, h100, {.kernel = "mma_sync_sm90"}));
  }
}

TEST_CASE("complex calls that TMA cannot feed still reach the tensor cores") {
  for (const Types& types : {c32, c64}) {
    const Problem plain = problem_of(types, 512, 512, 512);
    Problem invariant = plain;
    invariant.batch_invariant = true;
    for (const Problem& problem : {invariant, batch_of(plain, 8, true)}) {
      CHECK(is_double_mma(config_for(problem)));
      CHECK_FALSE(is_tma_fed(config_for(problem)));
    }
  }
  CHECK(is_double_mma(plan_for(problem_of(c32, 1023, 1023, 1023), h100).kernel->config));
  // TMA would count this line as 2^31 elements of its own.
  CHECK_FALSE(choose(problem_of(c64, 1 << 30, 64, 1), h100, {.kernel = "mma_sync_sm90_32x64x16"}));
  CHECK(choose(problem_of(c64, 1 << 28, 64, 1), h100, {.kernel = "mma_sync_sm90_32x64x16"}));
}

TEST_CASE("TMA feeds doubles unless K is short") {
  CHECK(is_tma_fed(config_for(problem_of(f64, 4096, 4096, 4096))));
  CHECK_FALSE(is_tma_fed(config_for(problem_of(f64, 4096, 4096, 64))));
}

TEST_CASE("TMA is not left to fill half of a tile of doubles with zeros") {
  CHECK(config_for(problem_of(f64, 4416, 28, 5504, 2)).form == Form::skinny);
  CHECK_FALSE(is_tma_fed(config_for(problem_of(f64, 18, 2796, 7350, 2))));
}

TEST_CASE("K is split where the last round of blocks would leave most SMs idle") {
  // 272 tiles are two for each SM, and eight more.
  const Problem uneven = problem_of(c64, 1088, 512, 4096);
  CHECK(plan_for(uneven, h100, roomy).schedule.splits > 1);
  CHECK(plan_for(uneven, h100).schedule.splits == 1);
  CHECK(plan_for(problem_of(c64, 1056, 512, 4096), h100, roomy).schedule.splits == 1);

  const std::int64_t two_splits = std::int64_t{2} * 1088 * 512 * 16;
  CHECK(scratch_bytes(plan_for(uneven, h100, {.workspace_bytes = two_splits + 1}), uneven) == two_splits);
}

}  // namespace tgblas
