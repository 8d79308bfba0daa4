// The first visible GPU, through the CUDA runtime.
#include <cuda_runtime_api.h>

#include <stdexcept>
#include <type_traits>

#include "machine/gpu_fence.hpp"
#include "machine/gpu_kernels.hpp"
#include "machine/machine.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// Clears the runtime's last error, which the next launch would otherwise report as its own.
std::string take_error(cudaError_t error, const char* doing) {
  cudaGetLastError();
  return concat(doing, ": ", cudaGetErrorString(error));
}

// Only a fault outlasts a synchronisation, which tells a lost context from one failed call.
void require(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  const std::string message = take_error(error, doing);
  if (cudaDeviceSynchronize() != cudaSuccess) throw ContextLost(message);
  throw CaseFailure(message);
}

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

class GpuGraph final : public Graph {
 public:
  GpuGraph(cudaGraphExec_t executable, cudaStream_t stream)
      : executable_(executable, cudaGraphExecDestroy), stream_(stream) {}
  void launch() const override { require(cudaGraphLaunch(executable_.get(), stream_), "launching a graph"); }

 private:
  Owned<cudaGraphExec_t> executable_;
  cudaStream_t stream_;
};

class Gpu final : public Machine {
 public:
  Gpu() {
    require(cudaSetDevice(0), "opening the GPU");
    require(cudaGetDeviceProperties(&properties_, 0), "reading the GPU's properties");
    // Work that a library puts on the default stream by mistake is not ordered with this one, and shows.
    cudaStream_t stream = nullptr;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
    block_tallies_ = allocate(most_judge_blocks * sizeof(Tally));
    launch_plain_kernel();
    wait();
  }

  std::string name() const override {
    return concat(properties_.name, " (sm_", properties_.major, properties_.minor, ", ",
                  properties_.multiProcessorCount, " SMs)");
  }

  Stream stream() const override { return stream_.get(); }

  std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    require(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }

  Memory allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t error = cudaMalloc(&memory, bytes);
    if (error == cudaErrorMemoryAllocation) throw OutOfMemory(take_error(error, "allocating"));
    require(error, "allocating");
    return {memory, [](void* allocated) { cudaFree(allocated); }};
  }

  Fence allocate_fenced(std::size_t bytes) override { return fence_on_gpu(bytes); }

  // The runtime has staged pageable memory by the time it returns.
  void upload(void* destination, const void* source, std::size_t bytes) override {
    if (bytes == 0) return;
    require(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyHostToDevice, stream_.get()), "uploading");
  }

  void fill(const Contents& contents) override {
    require(launch_fill(contents, stream_.get()), "generating data");
  }

  Tally inspect(const Inspection& inspection) override {
    std::vector<Tally> tallies(judge_blocks(inspection.c.matrix.indices()));
    require(launch_inspect(inspection, static_cast<Tally*>(block_tallies_.get()), stream_.get()), "judging");
    require(cudaMemcpyAsync(tallies.data(), block_tallies_.get(), tallies.size() * sizeof(Tally),
                            cudaMemcpyDeviceToHost, stream_.get()),
            "reading the verdict");
    wait();
    Tally total;
    for (const Tally& tally : tallies) total.merge(tally);
    return total;
  }

  void wait() override { require(cudaStreamSynchronize(stream_.get()), "waiting for the GPU"); }

  void launch_plain_kernel() override { require(launch_plain(stream_.get()), "launching a plain kernel"); }

  // Global mode is the strictest: a call that allocates or synchronises breaks the capture.
  std::unique_ptr<Graph> capture(const std::function<void()>& enqueue) override {
    require(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeGlobal), "starting a capture");
    cudaGraph_t recorded = nullptr;
    try {
      enqueue();
    } catch (...) {
      if (cudaStreamEndCapture(stream_.get(), &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
      cudaGetLastError();
      throw;
    }
    require(cudaStreamEndCapture(stream_.get(), &recorded), "ending a capture");
    const Owned<cudaGraph_t> graph(recorded, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    require(cudaGraphInstantiateWithFlags(&executable, graph.get(), 0), "instantiating a graph");
    return std::make_unique<GpuGraph>(executable, stream_.get());
  }

  // The host waits only at the end, so the GPU never idles between two graphs.
  std::vector<double> time(const std::vector<const Graph*>& sequence) override {
    while (events_.size() <= sequence.size()) {
      cudaEvent_t event = nullptr;
      require(cudaEventCreate(&event), "creating an event");
      events_.emplace_back(event, cudaEventDestroy);
    }
    require(cudaEventRecord(events_[0].get(), stream_.get()), "recording an event");
    for (std::size_t i = 0; i < sequence.size(); ++i) {
      sequence[i]->launch();
      require(cudaEventRecord(events_[i + 1].get(), stream_.get()), "recording an event");
    }
    wait();

    std::vector<double> seconds;
    for (std::size_t i = 0; i < sequence.size(); ++i) {
      float milliseconds = 0;
      require(cudaEventElapsedTime(&milliseconds, events_[i].get(), events_[i + 1].get()), "reading a time");
      seconds.push_back(milliseconds * 1e-3);
    }
    return seconds;
  }

 private:
  cudaDeviceProp properties_{};
  Owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
  Memory block_tallies_{nullptr, nullptr};
  std::vector<Owned<cudaEvent_t>> events_;
};

}  // namespace

std::unique_ptr<Machine> open_gpu() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess && count > 0) return std::make_unique<Gpu>();

  // The runtime calls a missing driver an insufficient one, and gives its version as 0.
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  const bool no_driver = driver_version == 0 || error == cudaErrorStubLibrary;
  if ((no_driver || error == cudaErrorNoDevice) && !gpu_is_installed()) return nullptr;
  throw std::runtime_error(take_error(error, "there is a GPU or its driver, but CUDA cannot use it"));
}

}  // namespace tgblas::validation
