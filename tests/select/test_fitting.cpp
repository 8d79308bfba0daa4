// The tool that fits the cost model's constants.
#include <unistd.h>

#include <algorithm>
#include <bit>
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

TEST_CASE("a fit finds the constant by which a card differs, and moves no other") {
  Costs truth = fitted_costs;
  truth.hopper.per_stage *= 3;
  const std::vector<tune::TimedProblem> problems = sweep_of(truth);
  const std::array movable{index_of("HopperCosts::per_stage")};
  tune::CostList fitted = tune::descend(problems, present, movable, 100);

  CHECK(tune::mean_misfit(problems, fitted) < tune::mean_misfit(problems, present));
  CHECK(std::abs(std::bit_cast<Costs>(fitted).hopper.per_stage / truth.hopper.per_stage - 1) < 0.05);
  fitted.at(movable[0]) = present.at(movable[0]);
  CHECK(fitted == present);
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
