// tgblas's own scratch, for split K and for repacking. No job here has a workspace.
#include <tgblas/tgblas.h>

#include <array>
#include <functional>
#include <future>
#include <optional>
#include <string_view>
#include <vector>

#include "scenarios/job.hpp"
#include "scenarios/list.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

constexpr std::array calls{split_call, unaligned_call};

void set(const char* name, const std::string& value) {
  if (SCENARIO_ROUTINE(tgblas_set)(name, value.c_str()) != 0) throw CaseFailure(concat("cannot set ", name));
}

std::uint64_t scratch_held() { return SCENARIO_ROUTINE(tgblas_scratch_bytes)(); }

void require_scratch_used() {
  if (scratch_held() == 0) throw CaseFailure("no scratch was used, so the scenario tests nothing");
}

// Some kernels take both calls without scratch. A tiled one for aligned operands cannot: it fails
// unaligned_call when no scratch can be had, and splits K only into scratch.
void force_need_of_scratch() {
  for (const std::string_view family : {"hopper_1", "mma_sync_sm80"}) {
    for (int index = 0; const tgblas_kernel_info* row = SCENARIO_ROUTINE(tgblas_kernel)(index); ++index) {
      const bool fits = std::string_view(row->name).starts_with(family) && row->alignment_bytes == 16 &&
                        std::string_view(row->name).ends_with("_f16_nn");
      if (fits && SCENARIO_ROUTINE(tgblas_kernel_runs_here)(index) == 1)
        return set("TGBLAS_KERNEL", row->name);
    }
  }
  throw CannotRun("no kernel for this chip needs aligned operands");
}

// Each call must get scratch itself, so the first one's is given back.
void for_both_uses(const std::function<void(const Handle&, const Call&)>& body, const char* cap_mib = "") {
  open_device();
  force_need_of_scratch();
  const Handle handle;
  for (const Call& call : calls) {
    set("TGBLAS_SCRATCH_MIB", cap_mib);
    body(handle, call);
    require_scratch_used();
    require(cudaDeviceSynchronize(), "waiting for the GPU");
    // CUDA reports a graph's end from another thread. The scenario's time limit ends this loop.
    while (scratch_held() > 0) set("TGBLAS_SCRATCH_MIB", "0");
  }
}

std::vector<Job> proven_jobs(const Handle& handle, const Call& call, int count) {
  std::vector<Job> jobs;
  jobs.reserve(count);
  for (int seed = 0; seed < count; ++seed)
    jobs.emplace_back(call, Workspace::none, seed).run_and_require_right(handle);
  return jobs;
}

void first_call_in_capture_of(const Call& call) {
  Job job(call, Workspace::none);
  std::optional<Handle> handle;
  const Recording graph(job.stream(), [&] {
    force_need_of_scratch();
    job.enqueue(handle.emplace());
  });
  require_scratch_used();
  graph.replay(job.stream());
  job.require_right();
  job.enqueue(*handle);
  job.compare_bits();
  job.require_same_bits();
}

// Makes `later` wait for what is now in `earlier`.
void order(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event = nullptr;
  require(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  const Owned<cudaEvent_t> owned(event, cudaEventDestroy);
  require(cudaEventRecord(event, earlier), "recording an event");
  require(cudaStreamWaitEvent(later, event), "waiting for an event");
}

}  // namespace

void scratch_first_split_in_capture() { first_call_in_capture_of(split_call); }
void scratch_first_repack_in_capture() { first_call_in_capture_of(unaligned_call); }

void scratch_four_streams() {
  for_both_uses([](const Handle& handle, const Call& call) {
    const std::vector<Job> jobs = proven_jobs(handle, call, 4);
    for (int round = 0; round < 1000; ++round) {
      for (const Job& job : jobs) job.enqueue(handle);
      for (const Job& job : jobs) job.compare_bits();
    }
    for (const Job& job : jobs) job.require_same_bits();
  });
}

void scratch_default_streams() {
  for_both_uses([](const Handle& handle, const Call& call) {
    const std::vector<Job> jobs = proven_jobs(handle, call, 4);
    const auto run = [](const Job& job, cudaStream_t stream) {
      const Handle own;
      require(SCENARIO_ROUTINE(cublasSetStream_v2)(own.get(), stream), "cublasSetStream");
      for (int round = 0; round < 200; ++round) {
        order(job.stream(), stream);
        job.multiply(own);
        order(stream, job.stream());
        job.compare_bits();
      }
      job.require_same_bits();
    };
    for (cudaStream_t stream : {cudaStreamPerThread, cudaStreamLegacy}) {
      std::vector<std::future<void>> threads;
      threads.reserve(jobs.size());
      for (const Job& job : jobs)
        threads.push_back(std::async(std::launch::async, run, std::cref(job), stream));
      for (std::future<void>& thread : threads) thread.get();
    }
  });
}

// Under this cap, 200 calls can have scratch only if those of each branch share it.
void scratch_graph_branches() {
  const auto body = [](const Handle& handle, const Call& call) {
    const std::vector<Job> jobs = proven_jobs(handle, call, 2);
    const Recording graph(jobs[0].stream(), [&] {
      order(jobs[0].stream(), jobs[1].stream());
      for (int round = 0; round < 100; ++round) {
        for (const Job& job : jobs) job.enqueue(handle);
        for (const Job& job : jobs) job.compare_bits();
      }
      order(jobs[1].stream(), jobs[0].stream());
    });
    for (int round = 0; round < 5; ++round) graph.replay(jobs[0].stream());
    for (const Job& job : jobs) job.require_same_bits();
  };
  for_both_uses(body, "32");
}

// Streams and graphs come and go until the cap has been dealt out many times over, while one graph,
// of which only the executable is left, runs beside them.
void scratch_graph_outlives_others() {
  const auto body = [](const Handle& handle, const Call& call) {
    const std::vector<Job> kept = proven_jobs(handle, call, 1);
    const Recording survivor = kept[0].record(handle);
    for (int seed = 1; seed <= 100; ++seed) {
      Job job(call, Workspace::none, seed);
      job.run_and_require_right(handle);
      const Recording doomed = job.record(handle);
      for (int round = 0; round < 4; ++round) {
        survivor.replay(kept[0].stream());
        doomed.replay(job.stream());
        kept[0].compare_bits();
        job.compare_bits();
      }
      job.require_same_bits();
    }
    kept[0].require_same_bits();
  };
  for_both_uses(body, "32");
}

void scratch_context_destroyed() {
  open_device();
  force_need_of_scratch();
  for (int seed = 0; seed < 20; ++seed) {
    {
      const Handle handle;
      if (scratch_held() != 0) throw CaseFailure("a new context has the scratch of an old one");
      Job job(calls.at(seed % calls.size()), Workspace::none, seed);
      job.run_and_require_right(handle);
      job.record(handle).replay(job.stream());
      job.require_right();
      require_scratch_used();
    }
    require(cudaDeviceReset(), "resetting the device");
  }
}

// The first graphs take all the scratch. For the rest, no kernel is forced, so that they can do without.
void scratch_many_graphs_and_streams() {
  constexpr std::uint64_t cap_mib = 16;
  const auto body = [](const Handle& handle, const Call& call) {
    force_need_of_scratch();
    std::vector<Job> jobs = proven_jobs(handle, call, 64);
    std::vector<Recording> graphs;
    graphs.reserve(jobs.size());
    for (const Job& job : jobs) {
      if (graphs.size() == 3) set("TGBLAS_KERNEL", "");
      graphs.push_back(job.record(handle));
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) graphs[i].replay(jobs[i].stream());
    for (Job& job : jobs) job.require_right();
    for (const Job& job : jobs) job.enqueue(handle);
    for (Job& job : jobs) job.require_right();
    if (scratch_held() > cap_mib << 20) throw CaseFailure(concat("tgblas holds ", scratch_held(), " bytes"));
  };
  for_both_uses(body, std::to_string(cap_mib).c_str());
}

}  // namespace tgblas::validation::scenarios
