#include "descent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "misfit.hpp"
#include "support/dice.hpp"

namespace tgblas::validation {
namespace {

// For each constant that moves by a factor of e, so that none drifts far for a small gain.
constexpr double price_of_change = 2e-4;

double price_of(const CostList& costs, const CostList& start) {
  double price = 0;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (costs.at(i) != start.at(i))
      price += price_of_change * std::pow(std::log(costs.at(i) / start.at(i)), 2);
  }
  return price;
}

// Constants make up for each other, so several move together. Those of one family are near each other.
CostList moved(CostList costs, std::span<const std::size_t> movable, Dice& dice) {
  constexpr int reach = 40;
  const int last = static_cast<int>(movable.size()) - 1;
  const int first_place = dice.between(0, last);
  int place = first_place;
  for (int left = dice.between(1, 3); left > 0; --left) {
    float& constant = costs.at(movable[place]);
    const float factor = 1 + static_cast<float>(dice.spread(5, 400)) / 1000;
    constant = rounded(dice.one_in(2) ? constant * factor : constant / factor);
    place = dice.between(std::max(0, first_place - reach), std::min(last, first_place + reach));
  }
  return costs;
}

}  // namespace

double mean_misfit(std::span<const TimedProblem> problems, const CostList& costs) {
  const auto structured = std::bit_cast<Costs>(costs);
  const std::size_t parts = std::max(1U, std::thread::hardware_concurrency());
  std::vector<double> misfits(problems.size());
  std::vector<std::thread> threads;
  threads.reserve(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    threads.emplace_back([&, part] {
      for (std::size_t i = part; i < problems.size(); i += parts)
        misfits[i] = misfit(problems[i], structured);
    });
  }
  for (std::thread& thread : threads) thread.join();
  return std::accumulate(misfits.begin(), misfits.end(), 0.0) / static_cast<double>(problems.size());
}

CostList descend(std::span<const TimedProblem> problems, const CostList& start,
                 std::span<const std::size_t> movable, int moves) {
  Dice dice(1);
  CostList best = start;
  double least = mean_misfit(problems, best);
  if (!std::isfinite(least))
    throw std::runtime_error("the misfit is not finite: the times are not plausible");
  for (int move = 0; move < moves && !movable.empty(); ++move) {
    const CostList trial = moved(best, movable, dice);
    const double value = mean_misfit(problems, trial) + price_of(trial, start);
    if (value < least) {
      best = trial;
      least = value;
    }
  }
  return best;
}

}  // namespace tgblas::validation
