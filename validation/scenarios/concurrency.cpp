// GEMMs that overlap must each give the bits that they give alone.
#include <array>
#include <future>
#include <vector>

#include "scenarios/job.hpp"
#include "scenarios/list.hpp"

namespace tgblas::validation::scenarios {
namespace {

constexpr std::array mixed_calls{split_call, aligned_call, split_call, unaligned_call,
                                 split_call, batched_call, split_call, split_call};

// Each job has run alone once, and has kept those bits.
std::vector<Job> proven_jobs(const Handle& handle, const std::vector<Call>& calls, Workspace workspace) {
  std::vector<Job> jobs;
  jobs.reserve(calls.size());
  for (const Call& call : calls) {
    const auto seed = static_cast<int>(jobs.size());
    jobs.emplace_back(call, workspace, seed).run_and_require_right(handle);
  }
  return jobs;
}

void replay_side_by_side(const std::vector<Call>& calls, int rounds) {
  open_device();
  const Handle handle;
  for (const Workspace workspace : {Workspace::given, Workspace::none}) {
    const std::vector<Job> jobs = proven_jobs(handle, calls, workspace);
    std::vector<Recording> graphs;
    graphs.reserve(jobs.size());
    for (const Job& job : jobs) graphs.push_back(job.record(handle));
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        graphs[i].replay(jobs[i].stream());
        jobs[i].compare_bits();
      }
    }
    for (const Job& job : jobs) job.require_same_bits();
  }
}

}  // namespace

void eight_threads() {
  open_device();
  const Handle handle;
  for (const Workspace workspace : {Workspace::given, Workspace::none}) {
    const std::vector<Job> jobs = proven_jobs(handle, {mixed_calls.begin(), mixed_calls.end()}, workspace);
    std::vector<std::future<void>> threads;
    threads.reserve(jobs.size());
    for (const Job& job : jobs) {
      threads.push_back(std::async(std::launch::async, [&job] {
        const Handle own;  // the thread's first CUDA call
        for (int round = 0; round < 200; ++round) {
          job.enqueue(own);
          job.compare_bits();
        }
        job.require_same_bits();
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  }
}

void four_streams() {
  open_device();
  const Handle handle;
  for (const Workspace workspace : {Workspace::given, Workspace::none}) {
    const std::vector<Job> jobs = proven_jobs(handle, std::vector(4, split_call), workspace);
    for (int round = 0; round < 1000; ++round) {
      for (const Job& job : jobs) job.enqueue(handle);
      for (const Job& job : jobs) job.compare_bits();
    }
    for (const Job& job : jobs) job.require_same_bits();
  }
}

void graphs_side_by_side() { replay_side_by_side({mixed_calls.begin(), mixed_calls.end()}, 100); }

void many_graphs_and_streams() { replay_side_by_side(std::vector(64, split_call), 5); }

}  // namespace tgblas::validation::scenarios
