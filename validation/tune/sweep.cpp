// Usage: sweep CASES.csv > times.csv
// Times every plan that the selector could choose for each case, and cuBLAS. Then it fits
// HopperCosts to those times, and prints the constants on stderr.
// It calls the kernels directly and checks no results: that is the job of `tgblas validate`.
#include <algorithm>
#include <bit>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "bench/arena.hpp"
#include "bench/case_file.hpp"
#include "bench/timing.hpp"
#include "fit.hpp"
#include "runtime/context.hpp"

namespace tgblas::validation {
namespace {

constexpr double slowest_of_interest = 1.5;  // times the best estimate
constexpr double graph_cycles = 5e5;
constexpr int most_calls_in_graph = 48;
constexpr int rounds = 3;

void require(const MaybeError& error) {
  if (error) throw std::runtime_error(error->message);
}

Problem problem_of(const Case& gemm, Pointers pointers) {
  static constexpr float one = 1;
  static constexpr float zero = 0;
  if (gemm.types.name != "f16" && gemm.types.name != "bf16")
    throw std::runtime_error("only f16 and bf16 are swept");
  const DataType type = gemm.types.name == "f16" ? DataType::f16 : DataType::bf16;
  return {.m = gemm.m(),
          .n = gemm.n(),
          .k = gemm.k(),
          .a = {pointers.a, gemm.a.ld, gemm.a.op == 'N' ? Major::congruous : Major::crosswise},
          .b = {pointers.b, gemm.b.ld, gemm.b.op == 'N' ? Major::crosswise : Major::congruous},
          .c = pointers.c,
          .ldc = gemm.c.ld,
          .scalars = {&one, &zero},
          .input = type,
          .output = type};
}

double estimate(const Plan& plan, const Problem& problem, const DeviceFacts& device) {
  return estimate_cycles(*plan.kernel, plan.schedule, problem, device, device.sm_count);
}

// The hopper plans that are not hopeless.
std::vector<Plan> rivals_of(const Plan& chosen, const Problem& problem, const DeviceFacts& device) {
  const double limit = slowest_of_interest * estimate(chosen, problem, device);
  std::vector<Plan> plans;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.family != Family::hopper) continue;
    if (!accepts(kernel, problem) || !runs_on(kernel, device)) continue;
    for (const Schedule& schedule : Schedules(kernel, problem, device, device.sm_count)) {
      if (estimate({&kernel, schedule}, problem, device) <= limit) plans.push_back({&kernel, schedule});
    }
  }
  return plans;
}

// A short cut through time_calls(), for a hundred contenders. Each goes on from the operand set
// where the one before it stopped, so none finds its operands in the cache.
std::vector<double> time_briefly(Machine& machine, const std::vector<Enqueue>& contenders, int sets,
                                 int calls) {
  std::vector<std::unique_ptr<Graph>> graphs;
  graphs.reserve(contenders.size());
  int set = 0;
  for (const Enqueue& enqueue : contenders) {
    graphs.push_back(machine.capture([&] {
      for (int call = 0; call < calls; ++call) enqueue(set++ % sets, machine.stream());
    }));
  }
  std::vector<const Graph*> sequence;
  for (int round = 0; round <= rounds; ++round) {
    for (const auto& graph : graphs) sequence.push_back(graph.get());
  }
  const std::vector<double> times = machine.time(sequence);
  std::vector<double> seconds(graphs.size());
  for (std::size_t i = graphs.size(); i < times.size(); ++i)
    seconds[i % graphs.size()] += times[i] / (rounds * calls);
  return seconds;
}

TimedProblem sweep(Machine& machine, Context& context, const Blas& cublas, const BenchCase& named,
                   const std::vector<Pointers>& sets) {
  const Case& gemm = named.gemm;
  const DeviceFacts& device = context.device();
  const Problem first = problem_of(gemm, sets.front());
  const Plan chosen = choose(first, device, {.kernel = "hopper"}).value();
  const std::vector<Plan> plans = rivals_of(chosen, first, device);

  std::vector<Enqueue> contenders;
  contenders.reserve(plans.size() + 1);
  for (const Plan& plan : plans) {
    contenders.emplace_back(
        [&](int set, Stream stream) { require(context.launch(plan, problem_of(gemm, sets[set]), stream)); });
  }
  contenders.emplace_back([&](int set, Stream) {
    if (cublas.gemm(gemm, sets[set]) != CUBLAS_STATUS_SUCCESS)
      throw std::runtime_error("cuBLAS refused " + gemm.name());
  });
  const int calls =
      std::clamp(static_cast<int>(graph_cycles / estimate(chosen, first, device)), 2, most_calls_in_graph);
  const std::vector<double> seconds = time_briefly(machine, contenders, static_cast<int>(sets.size()), calls);

  TimedProblem timed{first, {}};
  for (std::size_t i = 0; i < plans.size(); ++i) {
    timed.plans.push_back({plans[i], seconds[i]});
    const auto& [kernel, schedule] = plans[i];
    const GemmConfig& config = kernel->config;
    std::cout << named.name << ',' << gemm.ops() << ',' << gemm.m() << ',' << gemm.n() << ',' << gemm.k()
              << ',' << kernel->name << ',' << config.tile.m << ',' << config.tile.n << ',' << config.tile.k
              << ',' << schedule.cluster.m << ',' << schedule.cluster.n << ',' << schedule.blocks << ','
              << device.sm_count << ',' << estimate(plans[i], first, device) << ',' << seconds[i] * 1e6 << ','
              << seconds.back() * 1e6 << '\n';
  }
  return timed;
}

void sweep_all(const std::vector<BenchCase>& cases) {
  const std::unique_ptr<Machine> gpu = open_gpu();
  if (!gpu) throw std::runtime_error("no GPU found");
  const Blas cublas(load_cublas(), *gpu);
  Context* context = nullptr;
  require(Context::current(context));
  std::vector<Case> gemms;
  gemms.reserve(cases.size());
  for (const BenchCase& named : cases) gemms.push_back(named.gemm);
  Arena arena(*gpu, gemms);

  std::cout << "name,ops,m,n,k,kernel,tile_m,tile_n,tile_k,cluster_m,cluster_n,blocks,sms,"
               "estimate,us,cublas_us\n";
  std::vector<TimedProblem> problems;
  problems.reserve(cases.size());
  for (const BenchCase& named : cases) {
    problems.push_back(sweep(*gpu, *context, cublas, named, arena.operands_for(named.gemm).sets));
  }

  const DeviceFacts& device = context->device();
  const HopperCosts fitted = fit_costs(problems, device);
  std::cerr << "The chosen plans have " << share_of_best(problems, device, {})
            << " of the best ones' speed, and " << share_of_best(problems, device, fitted)
            << " with these constants:\n";
  for (const double constant : std::bit_cast<CostList>(fitted)) std::cerr << ' ' << constant;
  std::cerr << '\n';
}

}  // namespace
}  // namespace tgblas::validation

int main(int count, char** words) {
  try {
    if (count != 2) throw std::runtime_error("usage: sweep CASES.csv > times.csv");
    tgblas::validation::sweep_all(tgblas::validation::read_case_file(words[1]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "sweep: " << error.what() << '\n';
    return 2;
  }
}
