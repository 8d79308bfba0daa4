// The beginnings and ends of processes, contexts, streams and graphs.
#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <optional>

#include "scenarios/job.hpp"
#include "scenarios/list.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

constexpr int repeats = 20;

void run_new_jobs(const Handle& handle, int seed = 0) {
  Job(aligned_call, Workspace::none, seed).run_and_require_right(handle);
  Job(split_call, Workspace::given, seed).run_and_require_right(handle);
  Job(split_call, Workspace::none, seed).run_and_require_right(handle);
}

void require_driver(CUresult result, const char* doing) {
  if (result != CUDA_SUCCESS) throw CaseFailure(concat(doing, ": CUDA driver error ", result));
}

}  // namespace

void first_call_in_capture() {
  for (const Workspace workspace : {Workspace::given, Workspace::none}) {
    Job job({CUDA_R_32F, CUDA_R_32F, 64, 1, 65536}, workspace);
    std::optional<Handle> handle;
    const Recording graph(job.stream(), [&] { job.enqueue(handle.emplace()); });
    graph.replay(job.stream());
    job.require_right();
    job.enqueue(*handle);
    job.compare_bits();
    job.require_same_bits();
  }
}

void graph_outlives_another() {
  open_device();
  const Handle handle;
  for (const Workspace workspace : {Workspace::given, Workspace::none}) {
    Job first(split_call, workspace, 1);
    Job second(split_call, workspace, 2);
    std::optional<Recording> destroyed = first.record(handle);
    const Recording survivor = second.record(handle);
    if (workspace == Workspace::given && survivor.kernels() < 2) {
      throw CaseFailure("K was not split although there is a workspace, so no scenario tests a split");
    }
    destroyed->replay(first.stream());
    first.require_right();
    destroyed.reset();

    // The survivor's replay comes between the larger GEMM and its check, and must leave it intact.
    Job larger({CUDA_R_16F, CUDA_R_32F, 128, 256, 65536}, workspace, 3);
    larger.enqueue(handle);
    larger.wait();
    survivor.replay(second.stream());
    second.require_right();
    larger.require_right();
  }
}

void second_context() {
  open_device();
  const Handle handle;
  Job job(aligned_call, Workspace::none);
  job.run_and_require_right(handle);

  // By their versioned names, because cuCtxCreate has other arguments in CUDA 12 than in 13.
  const SharedObject driver("the CUDA driver", {"libcuda.so.1"});
  auto* const get_device = driver.function<CUresult(CUdevice*)>("cuCtxGetDevice");
  auto* const create = driver.function<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate_v2");
  auto* const pop = driver.function<CUresult(CUcontext*)>("cuCtxPopCurrent_v2");
  auto* const destroy = driver.function<CUresult(CUcontext)>("cuCtxDestroy_v2");
  CUdevice device = 0;
  require_driver(get_device(&device), "asking for the device");

  // The later context may get the address of the earlier.
  for (int seed = 1; seed <= 2; ++seed) {
    CUcontext other = nullptr;
    require_driver(create(&other, 0, device), "creating a context");
    run_new_jobs(Handle(), seed);
    require_driver(pop(&other), "leaving a context");
    job.run_and_require_right(handle);
    require_driver(destroy(other), "destroying a context");
  }
  job.run_and_require_right(handle);
}

void context_destroyed() {
  open_device();
  // From the second time on, it is cublasCreate that finds the context gone.
  for (int seed = 0; seed < repeats; ++seed) {
    run_new_jobs(Handle(), seed);
    require(cudaDeviceReset(), "resetting the device");
  }
}

void stream_destroyed() {
  open_device();
  const Handle handle;
  for (int seed = 0; seed < repeats; ++seed) run_new_jobs(handle, seed);
}

void handles_at_exit() {
  // Constructed before CUDA starts, and so destroyed after it has shut down.
  static std::optional<Handle> outlives_cuda;
  open_device();
  run_new_jobs(outlives_cuda.emplace());

  static const Handle ends_before_cuda;
  run_new_jobs(ends_before_cuda);

  const auto use_thread_local = [] {
    thread_local const Handle handle;
    run_new_jobs(handle);
  };
  use_thread_local();
  std::async(std::launch::async, use_thread_local).get();
}

// CUDA does not work in a child that was forked after a CUDA call, such as one made in loading tgblas.
void fork_before_cuda() {
  const unsigned seconds_left = alarm(0);
  const pid_t child = fork();
  alarm(seconds_left);  // a child does not inherit it
  if (child < 0) throw CannotRun("cannot fork");
  open_device();
  run_new_jobs(Handle());
  if (child == 0) return;
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) throw CaseFailure("the forked child failed");
}

}  // namespace tgblas::validation::scenarios
