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

CUdevice current_device(const SharedObject& driver) {
  CUdevice device = 0;
  require_driver(driver.function<CUresult(CUdevice*)>("cuCtxGetDevice")(&device), "asking for the device");
  return device;
}

// With half of the current device's SMs. It lasts until the process ends.
CUcontext new_green_context(const SharedObject& driver) {
  int version = 0;
  require(cudaDriverGetVersion(&version), "asking for the driver's version");
  if (version < 12050) throw CannotRun("it needs a driver for CUDA 12.5");
  auto* const get_sms = driver.function<decltype(cuDeviceGetDevResource)>("cuDeviceGetDevResource");
  auto* const split = driver.function<decltype(cuDevSmResourceSplitByCount)>("cuDevSmResourceSplitByCount");
  auto* const describe = driver.function<decltype(cuDevResourceGenerateDesc)>("cuDevResourceGenerateDesc");
  auto* const create = driver.function<decltype(cuGreenCtxCreate)>("cuGreenCtxCreate");
  auto* const convert = driver.function<decltype(cuCtxFromGreenCtx)>("cuCtxFromGreenCtx");

  const CUdevice device = current_device(driver);
  CUdevResource all{};
  CUdevResource half{};
  unsigned parts = 1;
  if (get_sms(device, &all, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS ||
      split(&half, &parts, &all, nullptr, 0, all.sm.smCount / 2) != CUDA_SUCCESS)
    throw CannotRun("the GPU cannot be divided");
  CUdevResourceDesc description = nullptr;
  require_driver(describe(&description, &half, 1), "describing half of the SMs");
  CUgreenCtx green = nullptr;
  const CUresult created = create(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
  if (created == CUDA_ERROR_NOT_SUPPORTED) throw CannotRun("the GPU cannot be divided");
  if (created == CUDA_ERROR_OUT_OF_MEMORY) throw CannotRun("device memory is short");
  require_driver(created, "creating a green context");
  CUcontext context = nullptr;
  require_driver(convert(&context, green), "converting a green context");
  return context;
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
  auto* const create = driver.function<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate_v2");
  auto* const pop = driver.function<CUresult(CUcontext*)>("cuCtxPopCurrent_v2");
  auto* const destroy = driver.function<CUresult(CUcontext)>("cuCtxDestroy_v2");
  const CUdevice device = current_device(driver);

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

void green_context() {
  open_device();
  const Handle handle;
  const SharedObject driver("the CUDA driver", {"libcuda.so.1"});
  auto* const push = driver.function<CUresult(CUcontext)>("cuCtxPushCurrent_v2");
  auto* const pop = driver.function<CUresult(CUcontext*)>("cuCtxPopCurrent_v2");
  CUcontext green = new_green_context(driver);

  for (const Call& call : {aligned_call, unaligned_call, batched_call, split_call}) {
    Job on_whole_chip(call, Workspace::given);
    on_whole_chip.run_and_require_right(handle);
    require_driver(push(green), "entering a context");
    Job on_green_stream(call, Workspace::given, 1);
    require_driver(pop(&green), "leaving a context");
    // A kernel's later launches take another way than its first.
    for (int round = 0; round < 2; ++round) {
      on_green_stream.run_and_require_right(handle);
      require_driver(push(green), "entering a context");
      on_green_stream.run_and_require_right(handle);
      require_driver(pop(&green), "leaving a context");
      on_whole_chip.run_and_require_right(handle);
    }
  }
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
