// tgblas's memory does not grow with use, and a GEMM can do without any from the device.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <random>
#include <vector>

#include "scenarios/job.hpp"
#include "scenarios/list.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

std::int64_t heap_bytes() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return static_cast<std::int64_t>(heap.uordblks) + static_cast<std::int64_t>(heap.hblkhd);
}

std::int64_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  require(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return static_cast<std::int64_t>(free);
}

// A leak grows in every stretch of the run, but loading a kernel only in one. Hence the median.
void require_flat_memory(int steps, std::int64_t device_slack, const std::function<void()>& step) {
  std::array<std::int64_t, 10> heap_growth{};
  const int stretch = steps / static_cast<int>(heap_growth.size());
  const auto run = [&](int count) {
    for (int i = 0; i < count; ++i) step();
    require(cudaDeviceSynchronize(), "waiting for the GPU");
  };
  run(stretch / 4);
  const std::int64_t free_before = free_device_bytes();
  for (std::int64_t& growth : heap_growth) {
    const std::int64_t before = heap_bytes();
    run(stretch);
    growth = heap_bytes() - before;
  }
  const std::int64_t device_growth = free_before - free_device_bytes();
  if (device_growth > device_slack)
    throw CaseFailure(concat("device memory grew by ", device_growth, " bytes"));

  std::ranges::sort(heap_growth);
  const std::int64_t median = heap_growth[heap_growth.size() / 2];
  constexpr int slack_per_step = 8;  // less than the smallest allocation
  if (median > slack_per_step * stretch)
    throw CaseFailure(concat("the heap grew by ", median, " bytes in ", stretch, " steps"));
}

std::vector<Owned<void*>> take_all_device_memory() {
  if (device_attribute(cudaDevAttrIntegrated) != 0) throw CannotRun("this GPU's memory is the host's");
  std::vector<Owned<void*>> taken;
  for (std::size_t bytes = std::size_t{1} << 36; bytes >= 512;) {
    void* memory = nullptr;
    const cudaError_t error = cudaMalloc(&memory, bytes);
    if (error == cudaErrorMemoryAllocation) {
      bytes /= 2;
    } else {
      require(error, "allocating");
      taken.emplace_back(memory, cudaFree);
    }
  }
  cudaGetLastError();  // or the next launch would report the failed allocation as its own
  return taken;
}

}  // namespace

void create_and_destroy() {
  Job job({CUDA_R_16F, CUDA_R_16F, 64, 64, 64}, Workspace::given);
  require_flat_memory(10'000, 2 << 20, [&] { job.enqueue(Handle()); });
  job.require_right();
}

void million_calls() {
  constexpr int longest = 128;
  std::array jobs{Job({CUDA_R_16F, CUDA_R_16F, longest, longest, longest}, Workspace::given),
                  Job({CUDA_R_16F, CUDA_R_32F, longest + 1, longest, longest + 1}, Workspace::none),
                  Job({CUDA_R_16BF, CUDA_R_16BF, longest, longest, longest, 4}, Workspace::none),
                  Job({CUDA_R_32F, CUDA_R_32F, longest, longest, longest}, Workspace::given)};
  const std::array<Handle, 4> handles;
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].run_and_require_right(handles[i]);

  std::mt19937 random;
  const auto side = [&] { return static_cast<int>(random() % longest) + 1; };
  require_flat_memory(1'000'000, 16 << 20, [&] {
    const std::size_t i = random() % jobs.size();
    jobs[i].multiply(handles[i], side(), side(), side());
  });
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i].erase_results();
    jobs[i].run_and_require_right(handles[i]);
  }
}

void memory_exhausted() {
  // Only the first has run before. The rest need so many other kernels that their code outgrows the driver's
  // first piece of memory, whichever ones this card is given.
  std::deque<Job> jobs;
  for (const Call& call : {aligned_call, split_call, unaligned_call, batched_call})
    jobs.emplace_back(call, Workspace::none);
  jobs.emplace_back(split_call, Workspace::given);
  for (const cudaDataType type : {CUDA_R_16BF, CUDA_R_32F, CUDA_R_16F}) {
    for (const int n : {8, 64, 512, 2048}) {
      jobs.emplace_back(Call{type, type, 512, n, 512}, Workspace::none);
      jobs.emplace_back(Call{type, type, 2047, n, 1023}, Workspace::given);
    }
  }
  const Handle handle;
  jobs[0].run_and_require_right(handle);
  Job captured({CUDA_R_16BF, CUDA_R_16BF, 128, 128, 256, 4}, Workspace::none);
  {
    Owned<void*> room_for_graph = allocate(std::size_t{32} << 20);
    const std::vector<Owned<void*>> most = take_all_device_memory();
    room_for_graph.reset();
    const Recording recording = captured.record(handle);
    recording.replay(captured.stream());
    captured.wait();

    const std::vector<Owned<void*>> rest = take_all_device_memory();
    for (const Job& job : jobs) {
      job.enqueue(handle);
      job.wait();
    }
  }
  captured.require_right();
  for (Job& job : jobs) job.require_right();
}

}  // namespace tgblas::validation::scenarios
