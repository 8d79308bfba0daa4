// Tells how well the selector does on the times that the sweep measured, and where it does worst.
// Then it fits the cost model's constants to them. It needs no GPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <limits>
#include <numeric>

#include "bench/delimited.hpp"
#include "descent.hpp"
#include "misfit.hpp"
#include "support/arguments.hpp"

namespace tgblas::validation {
namespace {

constexpr const char* usage = R"(usage: fit [--moves N] [--keep WORD,...] [--write] TIMES.csv...
  --moves N         tries so many changes of the constants (10000)
  --keep WORD,...   leaves those whose names hold one of these, such as Tiny or HopperCosts::launch
  --write           puts the result into the headers
The files may be from different cards. One that is named twice counts twice.
)";

std::vector<TimedProblem> problems_in(const std::vector<std::string>& paths) {
  std::vector<TimedProblem> problems;
  for (const std::string& path : paths) std::ranges::move(read_times(path), std::back_inserter(problems));
  if (problems.empty()) throw UsageError("no times were given");
  return problems;
}

std::vector<std::size_t> movable_among(const std::vector<std::string>& names, const std::string& kept) {
  std::vector<std::size_t> movable(names.size());
  std::iota(movable.begin(), movable.end(), 0);
  const Record words = RecordReader(kept, ',').next().value_or(Record{});
  for (const std::string& word : words.fields) {
    const auto holds_word = [&](const std::string& name) { return name.find(word) != std::string::npos; };
    if (word.empty() || std::ranges::none_of(names, holds_word))
      throw UsageError("--keep: no constant's name holds '" + word + "'");
    std::erase_if(movable, [&](std::size_t index) { return holds_word(names[index]); });
  }
  return movable;
}

void list_bad_choices(std::span<const TimedProblem> problems) {
  for (const TimedProblem& timed : problems) {
    const TimedPlan* const chosen = chosen_plan(timed, fitted_costs);
    const TimedPlan& best = fastest_plan(timed);
    if (chosen == nullptr || chosen->seconds <= 1.1 * best.seconds) continue;
    std::cout << timed.name << ": " << chosen->plan.kernel->name << " takes " << chosen->seconds * 1e6
              << " us, " << best.plan.kernel->name << ' ' << best.seconds * 1e6 << ", cuBLAS "
              << timed.cublas_seconds * 1e6 << '\n';
  }
}

void judge(std::string_view title, std::span<const TimedProblem> problems, const CostList& costs) {
  double logarithms = 0;
  int judged = 0;
  for (const TimedProblem& timed : problems) {
    const TimedPlan* const chosen = chosen_plan(timed, std::bit_cast<Costs>(costs));
    if (chosen == nullptr) continue;
    logarithms += std::log(fastest_plan(timed).seconds / chosen->seconds);
    ++judged;
  }
  std::cout << title << " have a misfit of " << mean_misfit(problems, costs)
            << ". The chosen plan was timed in " << judged << " of " << problems.size() << " cases";
  if (judged > 0) std::cout << ", and has " << std::exp(logarithms / judged) << " of the best one's speed";
  std::cout << ".\n" << std::flush;
}

void fit(const Arguments& arguments) {
  const auto moves = static_cast<int>(arguments.number("--moves", 0, std::numeric_limits<int>::max(), 10000));
  const std::vector<std::string> names = names_of_constants(SELECT_SOURCES);
  const std::vector<std::size_t> movable = movable_among(names, arguments.value("--keep"));
  const std::vector<TimedProblem> problems = problems_in(arguments.words());
  const auto start = std::bit_cast<CostList>(fitted_costs);
  list_bad_choices(problems);
  judge("The present constants", problems, start);
  if (moves == 0) return;

  const CostList best = descend(problems, start, movable, moves);
  for (const std::size_t i : movable) {
    if (best.at(i) != start.at(i))
      std::cout << names[i] << ": " << start.at(i) << " -> " << best.at(i) << '\n';
  }
  judge("The new constants", problems, best);
  if (arguments.has("--write")) write_constants(SELECT_SOURCES, best);
}

}  // namespace
}  // namespace tgblas::validation

int main(int count, char** words) {
  namespace validation = tgblas::validation;
  try {
    const std::vector<std::string> given(words + 1, words + count);
    validation::fit({given, {"--write"}, {"--moves", "--keep"}, given.size()});
    return 0;
  } catch (const validation::UsageError& error) {
    std::cerr << "fit: " << error.what() << '\n' << validation::usage;
  } catch (const std::exception& error) {
    std::cerr << "fit: " << error.what() << '\n';
  }
  return 2;
}
