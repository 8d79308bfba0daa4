// The tool that fits the cost model's constants.
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <sstream>

#include "problems.hpp"
#include "tune/descent.hpp"
#include "tune/misfit.hpp"

namespace tgblas {
namespace {

namespace fs = std::filesystem;
namespace tune = validation;

constexpr auto present = std::bit_cast<tune::CostList>(fitted_costs);

std::size_t index_of(const std::string& name) {
  const std::vector<std::string> names = tune::names_of_constants(SELECT_SOURCES);
  const auto found = std::ranges::find(names, name);
  REQUIRE(found != names.end());
  return found - names.begin();
}

// The sweep of a card that behaves as these constants say.
std::vector<tune::TimedProblem> sweep_of(const Costs& truth) {
  std::vector<tune::TimedProblem> problems;
  for (int side = 512; side <= 3072; side += 128) {
    const Problem problem = problem_of(f16, side, 3584 - side, 2 * side, side / 128 % 4);
    const CostModel model(problem, h200, h200.sm_count, truth);
    std::vector<tune::TimedPlan> plans = tune::rival_plans(problem, h200);
    for (tune::TimedPlan& timed : plans)
      timed.seconds = model.cycles(*timed.plan.kernel, timed.plan.schedule) / tune::cycles_per_second;
    problems.push_back({"", problem, h200, plans, 1});
  }
  return problems;
}

std::string text_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace

TEST_CASE("a fit finds the constant by which a card differs, and leaves one that the times do not show") {
  Costs truth = fitted_costs;
  truth.hopper.per_stage *= 3;
  const std::vector<tune::TimedProblem> problems = sweep_of(truth);
  const std::array movable{index_of("HopperCosts::per_stage"), index_of("GemvCosts::launch")};
  tune::CostList fitted = tune::descend(problems, present, movable, 300);

  CHECK(tune::mean_misfit(problems, fitted) < tune::mean_misfit(problems, present));
  CHECK(std::abs(std::bit_cast<Costs>(fitted).hopper.per_stage / truth.hopper.per_stage - 1) < 0.05);
  fitted.at(movable[0]) = present.at(movable[0]);
  CHECK(fitted == present);
}

TEST_CASE("a fit refuses times that give no finite misfit") {
  std::vector<tune::TimedProblem> problems = sweep_of(fitted_costs);
  problems.front().plans.front().seconds = 0;
  CHECK_THROWS(tune::descend(problems, present, std::array{index_of("HopperCosts::launch")}, 1));
}

TEST_CASE("a sweep's file is read back, and a damaged line is named") {
  const std::string header =
      "types,ops,m,n,k,kernel,cluster_m,cluster_n,cluster_k,splits,blocks,band,stages,portion_bytes,"
      "blocks_ahead,repacks,chosen,us,cublas_us,sms,sms_in_fours,sms_in_threes,dram_gb_per_second\n";
  const std::string start = "f16,NN,512,512,512,hopper_128x128x64_f16_nn,";
  const std::string whole = header + start + "2,1,1,1,16,6,0,0,0,0,1,4.5,5,132,120,117,3352\n";
  const std::vector<tune::TimedProblem> problems =
      tune::parse_times(whole + start + "1,1,1,1,16,11,0,0,0,0,0,4,5,132,120,117,3352\n", "t.csv");
  REQUIRE(problems.size() == 1);
  CHECK(problems[0].device.dram_gb_per_second == 3352);
  CHECK(problems[0].plans.at(0).plan.schedule.cluster == Shape{2, 1});
  CHECK(tune::fastest_plan(problems[0]).seconds == 4 / 1e6);

  for (const char* rest :
       {"1,1,1,1,16,11,0,0,0,0,0,0,5,132,120,117,3352\n", "1,1,1,1,16,11,0,0,0,0,0,nan,5,132,120,117,3352\n",
        "0,1,1,1,16,11,0,0,0,0,0,4,5,132,120,117,3352\n", "1,1,1,1,16\n"})
    CHECK_THROWS_WITH(tune::parse_times(whole + start + rest, "t.csv"),
                      Catch::Matchers::StartsWith("t.csv:3: "));
  CHECK_THROWS(tune::parse_times(whole.substr(0, whole.size() - 3), "t.csv"));
}

TEST_CASE("the selector follows the constants that it is given, for copies too") {
  const Problem unaligned = problem_of(f16, 4096, 4096, 4096, 0, 1);
  Costs costs = fitted_costs;
  const Preferences preferences{.workspace_bytes = 128 << 20, .costs = &costs};
  const Plan usual = plan_for(unaligned, h200, preferences);
  CHECK(usual.repack.copies());
  costs.hopper.launch += 1000;
  CHECK(plan_for(unaligned, h200, preferences).cycles > usual.cycles + 900);
  costs.repack.launch = 1e9;
  CHECK_FALSE(plan_for(unaligned, h200, preferences).repack.copies());
}

TEST_CASE("constants are written in place, and only over those of the build") {
  const fs::path folder = fs::temp_directory_path() / ("tgblas-fitting-" + std::to_string(getpid()));
  fs::copy(SELECT_SOURCES, folder);
  tune::write_constants(folder, present);
  for (const fs::directory_entry& file : fs::directory_iterator(SELECT_SOURCES))
    CHECK(text_of(folder / file.path().filename()) == text_of(file.path()));

  Costs costs = fitted_costs;
  costs.tiny.packed.byte_product = tune::rounded(0.000012345F);
  tune::write_constants(folder, std::bit_cast<tune::CostList>(costs));
  const std::string changed = text_of(folder / "tiny_cost.hpp");
  CHECK(changed.find("float byte_product = 0.0000123;") != std::string::npos);
  CHECK_THROWS(tune::write_constants(folder, present));
  CHECK(text_of(folder / "tiny_cost.hpp") == changed);
  fs::remove_all(folder);
}

}  // namespace tgblas
