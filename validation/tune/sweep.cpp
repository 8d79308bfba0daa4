// Usage: sweep CASES.csv > times.csv
// Times every plan that the selector could choose for each case, and cuBLAS.
// It calls the kernels directly and checks no results: that is the job of `tgblas validate`.
#include <algorithm>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "bench/arena.hpp"
#include "bench/case_file.hpp"
#include "bench/timing.hpp"
#include "rivals.hpp"
#include "runtime/context.hpp"
#include "select/candidates.hpp"
#include "support/errors.hpp"

namespace tgblas::validation {
namespace {

constexpr double graph_cycles = 5e5;
constexpr int most_calls_in_graph = 48;
constexpr int fewest_rounds = 4;

// Long calls reach the power limit, but only after a while. The lower clock changes which plan is best.
constexpr double long_call_cycles = 3e4;
constexpr double heating_cycles = 2.5e8;

void require(const MaybeError& error) {
  if (error) throw std::runtime_error(error->message);
}

// A short cut through time_calls(), for a hundred contenders. Each goes on from the operand set
// where the one before it stopped, so none finds its operands in the cache.
std::vector<double> time_briefly(Machine& machine, const std::vector<Enqueue>& contenders, int sets,
                                 int calls, int rounds) {
  std::vector<std::unique_ptr<Graph>> graphs;
  graphs.reserve(contenders.size());
  int set = 0;
  for (const Enqueue& enqueue : contenders) {
    graphs.push_back(machine.capture([&] {
      for (int call = 0; call < calls; ++call) enqueue(set++ % sets, machine.stream());
    }));
  }
  std::vector<const Graph*> sequence;
  for (int round = 0; round < rounds; ++round) {
    for (const auto& graph : graphs) sequence.push_back(graph.get());
  }
  const std::vector<double> times = machine.time(sequence);
  std::vector<double> seconds(graphs.size());
  const int warm_up_rounds = rounds / 3;
  for (std::size_t i = warm_up_rounds * graphs.size(); i < times.size(); ++i)
    seconds[i % graphs.size()] += times[i] / ((rounds - warm_up_rounds) * calls);
  return seconds;
}

void print(const BenchCase& named, const TimedPlan& timed, bool chosen, double cublas_seconds,
           const DeviceFacts& device) {
  const Case& gemm = named.gemm;
  const Schedule& schedule = timed.plan.schedule;
  std::cout << named.name << ',' << gemm.types.name << ',' << gemm.ops() << ',' << gemm.m() << ',' << gemm.n()
            << ',' << gemm.k() << ',' << gemm.batch() << ',' << pointer_arrays_field(gemm) << ','
            << timed.plan.kernel->name << ',' << schedule.cluster.m << ',' << schedule.cluster.n << ','
            << schedule.cluster.k << ',' << schedule.splits << ',' << schedule.blocks << ',' << schedule.band
            << ',' << schedule.stages << ',' << schedule.portion_bytes << ',' << schedule.blocks_ahead << ','
            << timed.repacks << ',' << chosen << ',' << timed.plan.cycles << ',' << timed.seconds * 1e6 << ','
            << cublas_seconds * 1e6 << ',' << device.sm_count << ',' << device.sms_in_clusters_of_4 << ','
            << device.sms_in_clusters_of_3 << ',' << device.dram_gb_per_second << '\n';
}

void sweep(Machine& machine, Context& context, const Blas& cublas, const BenchCase& named,
           const std::vector<Pointers>& sets, void* scratch) {
  const Case& gemm = named.gemm;
  if (!gemm.is_safe_for_cublas()) throw CannotRun("cuBLAS could fault on it");
  const Problem first = problem_of(gemm, sets.front());
  std::vector<TimedPlan> plans = rival_plans(first, context.device());

  std::vector<Enqueue> contenders;
  contenders.reserve(plans.size() + 1);
  for (const TimedPlan& rival : plans) {
    contenders.emplace_back([&](int set, Stream stream) {
      require(context.launch(rival.plan, problem_of(gemm, sets[set]), stream, scratch));
    });
  }
  contenders.emplace_back([&](int set, Stream) {
    if (cublas.gemm(gemm, sets[set]) != CUBLAS_STATUS_SUCCESS) throw CannotRun("cuBLAS refused it");
  });
  const double cycles = plans.front().plan.cycles;
  const int calls = std::clamp(static_cast<int>(graph_cycles / cycles), 2, most_calls_in_graph);
  const double round_cycles = cycles * calls * static_cast<double>(contenders.size());
  const int rounds = cycles < long_call_cycles ? 0 : static_cast<int>(heating_cycles / round_cycles);
  const std::vector<double> seconds = time_briefly(machine, contenders, static_cast<int>(sets.size()), calls,
                                                   std::max(rounds, fewest_rounds));
  for (std::size_t i = 0; i < plans.size(); ++i) {
    plans[i].seconds = seconds[i];
    print(named, plans[i], i == 0, seconds.back(), context.device());
  }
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

  const Memory scratch = gpu->allocate(sweep_scratch_bytes);

  std::cout << "name,types,ops,m,n,k,batch,pointer_arrays,kernel,cluster_m,cluster_n,cluster_k,splits,blocks,"
               "band,stages,portion_bytes,blocks_ahead,repacks,chosen,estimate,us,cublas_us,"
               "sms,sms_in_fours,sms_in_threes,dram_gb_per_second\n";
  for (const BenchCase& named : cases) {
    try {
      sweep(*gpu, *context, cublas, named, arena.operands_for(named.gemm).sets, scratch.get());
    } catch (const CannotRun& cause) {
      std::cerr << "sweep: skipped " << named.name << ": " << cause.what() << '\n';
    }
  }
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
