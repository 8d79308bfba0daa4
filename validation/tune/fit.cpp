// Tells how well the selector does on the times that the sweep measured, and where it does worst.
// Then it fits the cost model's constants to them. It needs no GPU.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <iostream>
#include <numeric>

#include "descent.hpp"
#include "misfit.hpp"

namespace tgblas::validation {
namespace {

constexpr const char* usage = R"(usage: fit [--moves N] [--keep WORD]... [--write] TIMES.csv...
  --moves N       tries so many changes of the constants (10000)
  --keep WORD     leaves those whose names hold it, such as Tiny or HopperCosts::launch
  --write         puts the result into the headers
The files may be from different cards. One that is named twice counts twice.)";

struct Request {
  int moves = 10000;
  std::vector<std::string> kept;
  bool writes = false;
  std::vector<TimedProblem> problems;
};

Request request_of(const std::vector<std::string>& words) {
  Request request;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool has_value = word + 1 != words.end();
    if (*word == "--write") {
      request.writes = true;
    } else if (*word == "--keep" && has_value) {
      request.kept.push_back(*++word);
    } else if (*word == "--moves" && has_value) {
      const std::string& count = *++word;
      const auto [end, error] = std::from_chars(count.data(), count.data() + count.size(), request.moves);
      if (error != std::errc() || *end != 0 || request.moves < 0) throw std::runtime_error(usage);
    } else if (word->starts_with('-')) {
      throw std::runtime_error(usage);
    } else {
      const std::vector<TimedProblem> problems = read_times(*word);
      request.problems.insert(request.problems.end(), problems.begin(), problems.end());
    }
  }
  if (request.problems.empty()) throw std::runtime_error(usage);
  return request;
}

std::vector<std::size_t> movable_among(const std::vector<std::string>& names,
                                       const std::vector<std::string>& kept) {
  std::vector<std::size_t> movable(names.size());
  std::iota(movable.begin(), movable.end(), 0);
  for (const std::string& word : kept) {
    const auto holds_word = [&](const std::string& name) { return name.find(word) != std::string::npos; };
    if (std::ranges::none_of(names, holds_word))
      throw std::runtime_error("--keep: no constant's name holds " + word);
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

void fit(const Request& request) {
  const std::vector<std::string> names = names_of_constants(SELECT_SOURCES);
  const std::vector<std::size_t> movable = movable_among(names, request.kept);
  const auto start = std::bit_cast<CostList>(fitted_costs);
  list_bad_choices(request.problems);
  judge("The present constants", request.problems, start);
  if (request.moves == 0) return;

  const CostList best = descend(request.problems, start, movable, request.moves);
  for (const std::size_t i : movable) {
    if (best.at(i) != start.at(i))
      std::cout << names[i] << ": " << start.at(i) << " -> " << best.at(i) << '\n';
  }
  judge("The new constants", request.problems, best);
  if (request.writes) write_constants(SELECT_SOURCES, best);
}

}  // namespace
}  // namespace tgblas::validation

int main(int count, char** words) {
  try {
    tgblas::validation::fit(tgblas::validation::request_of({words + 1, words + count}));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "fit: " << error.what() << '\n';
    return 2;
  }
}
