#include "bench/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tgblas::validation {
namespace {

constexpr double rotation_bytes = 200e6;
constexpr double most_calls_in_graph = 4096;
constexpr double sustained_seconds = 0.4;

struct Effort {
  double graph_seconds;
  int warm_up_rounds;
  int timed_rounds;
  double longest_case_seconds;
};

Effort effort_of(Timing timing) { return timing.quick ? Effort{0.7e-3, 2, 8, 0.04} : Effort{2e-3, 8, 32, 2}; }

// One contender's calls as a graph: whole passes through the operand sets.
struct Replay {
  std::unique_ptr<Graph> graph;
  int calls = 0;
  double seconds = 0;  // a first estimate
};

// What to launch, and whose time each launch is.
struct Schedule {
  std::vector<const Graph*> graphs;
  std::vector<std::size_t> contenders;
  std::size_t warm_up_launches = 0;
};

std::unique_ptr<Graph> capture_calls(Machine& machine, const Enqueue& enqueue, int calls, int sets,
                                     TimingMode mode) {
  return machine.capture([&machine, &enqueue, calls, sets, mode] {
    for (int call = 0; call < calls; ++call) {
      enqueue(call % sets, machine.stream());
      if (mode == TimingMode::between) machine.launch_plain_kernel();
    }
  });
}

std::vector<Replay> capture_replays(Machine& machine, const std::vector<Enqueue>& contenders, int sets,
                                    Timing timing) {
  const TimingMode mode = timing.mode;
  std::vector<Replay> replays;
  for (const Enqueue& enqueue : contenders) {
    std::unique_ptr<Graph> one_pass = capture_calls(machine, enqueue, sets, sets, mode);
    // The first launch also uploads the graph.
    const double seconds = machine.time({one_pass.get(), one_pass.get()}).back();
    replays.push_back({std::move(one_pass), sets, seconds});
  }

  // All get the same number of calls, except one so slow that its turn would be over twice too long.
  const double fastest = std::ranges::min_element(replays, {}, &Replay::seconds)->seconds;
  for (std::size_t i = 0; i < replays.size(); ++i) {
    Replay& replay = replays[i];
    const double wanted = effort_of(timing).graph_seconds / std::max(fastest, replay.seconds / 2);
    const auto passes = static_cast<int>(std::min(std::round(wanted), most_calls_in_graph / sets));
    if (passes <= 1) continue;
    replay = {capture_calls(machine, contenders[i], passes * sets, sets, mode), passes * sets,
              passes * replay.seconds};
  }
  return replays;
}

// A B B A, where a turn is one launch or as many as fill `turn_seconds`.
void add_round(Schedule& schedule, const std::vector<Replay>& replays, double turn_seconds) {
  for (std::size_t turn = 0; turn < 2 * replays.size(); ++turn) {
    const std::size_t contender = std::min(turn, 2 * replays.size() - 1 - turn);
    const Replay& replay = replays[contender];
    const auto launches = static_cast<std::size_t>(std::max(1.0, std::round(turn_seconds / replay.seconds)));
    schedule.graphs.insert(schedule.graphs.end(), launches, replay.graph.get());
    schedule.contenders.insert(schedule.contenders.end(), launches, contender);
  }
}

Schedule schedule_for(const std::vector<Replay>& replays, Timing timing) {
  const Effort effort = effort_of(timing);
  // Calls that take tens of milliseconds need fewer rounds for the same accuracy.
  double round_seconds = 0;
  for (const Replay& replay : replays) round_seconds += 2 * replay.seconds;
  const double share = std::min(
      1.0, effort.longest_case_seconds / (round_seconds * (effort.warm_up_rounds + effort.timed_rounds)));

  Schedule schedule;
  for (int round = 0; round < effort.warm_up_rounds * share; ++round) add_round(schedule, replays, 0);
  schedule.warm_up_launches = schedule.graphs.size();
  if (timing.mode == TimingMode::sustained) {
    add_round(schedule, replays, sustained_seconds);
  } else {
    for (int round = 0; round < effort.timed_rounds * share; ++round) add_round(schedule, replays, 0);
  }
  return schedule;
}

double mean_without_slowest_tenth(std::vector<double> samples) {
  std::ranges::sort(samples);
  samples.resize(samples.size() - samples.size() / 10);
  return std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

}  // namespace

int operand_sets_for(double bytes_per_set) {
  return static_cast<int>(std::min(std::floor(rotation_bytes / bytes_per_set) + 1, most_calls_in_graph));
}

std::vector<double> time_calls(Machine& machine, const std::vector<Enqueue>& contenders, int operand_sets,
                               Timing timing) {
  const std::vector<Replay> replays = capture_replays(machine, contenders, operand_sets, timing);
  const Schedule schedule = schedule_for(replays, timing);
  const std::vector<double> launch_seconds = machine.time(schedule.graphs);

  std::vector<std::vector<double>> samples(replays.size());
  for (std::size_t launch = schedule.warm_up_launches; launch < launch_seconds.size(); ++launch) {
    const std::size_t contender = schedule.contenders[launch];
    samples[contender].push_back(launch_seconds[launch] / replays[contender].calls);
  }
  std::vector<double> seconds(samples.size());
  std::ranges::transform(samples, seconds.begin(), mean_without_slowest_tenth);
  return seconds;
}

}  // namespace tgblas::validation
