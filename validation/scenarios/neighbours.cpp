// Other kernels: the one just before a GEMM, and one that runs beside it.
#include <algorithm>
#include <chrono>
#include <limits>

#include "scenarios/job.hpp"
#include "scenarios/list.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

// A kernel that keeps SMs to itself, by taking their shared memory, for as long as this object lives.
class HeldSms {
 public:
  HeldSms(int count, double most_seconds) {
    void* memory = nullptr;
    require(cudaHostAlloc(&memory, sizeof(HoldSignals), cudaHostAllocMapped), "allocating host memory");
    memory_.reset(memory);
    signals_ = new (memory) HoldSignals{};
    const int blocks = std::clamp(count, 1, HoldSignals::most_blocks);
    require(launch_hold(blocks, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), signals_,
                        most_seconds, stream_.get()),
            "taking SMs");
    for (int block = 0; block < blocks; ++block) {
      while (signals_->started[block] == 0) {
        if (!still_held()) throw CaseFailure("the kernel that should hold SMs did not run");
      }
    }
  }
  ~HeldSms() {
    signals_->release = 1;
    cudaStreamSynchronize(stream_.get());
  }
  HeldSms(const HeldSms&) = delete;
  HeldSms& operator=(const HeldSms&) = delete;

  void require_still_held() const {
    if (!still_held()) throw CaseFailure("a GEMM did not finish while another kernel held SMs");
  }

 private:
  bool still_held() const {
    const cudaError_t state = cudaStreamQuery(stream_.get());
    cudaGetLastError();  // or the next launch might report "not ready" as its own error
    return state == cudaErrorNotReady;
  }

  Owned<cudaStream_t> stream_ = new_stream();
  Owned<void*> memory_{nullptr, cudaFreeHost};
  HoldSignals* signals_ = nullptr;
};

double least_seconds(const Job& job, const Handle& handle) {
  double least = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    job.enqueue(handle);
    job.wait();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

void set_sm_count_target(const Handle& handle, int target) {
  require(SCENARIO_ROUTINE(cublasSetSmCountTarget)(handle.get(), target), "cublasSetSmCountTarget");
}

}  // namespace

// Until the kernel before the GEMM ends, all that the GEMM reads is NaN or a wild pointer. What the GEMM
// writes too early, that kernel overwrites.
void dependent_launch() {
  for (Call call : {aligned_call, unaligned_call, batched_call, split_call}) {
    for (const bool device_scalars : {true, false}) {
      for (const Workspace workspace : {Workspace::given, Workspace::none}) {
        call.device_scalars = device_scalars;
        Job job(call, workspace);
        const Handle handle;
        // Loading the kernel would otherwise use up the delay.
        job.run_and_require_right(handle);

        const Owned<void*> saved = allocate(job.bytes());
        require(
            cudaMemcpyAsync(saved.get(), job.memory(), job.bytes(), cudaMemcpyDeviceToDevice, job.stream()),
            "copying");
        require(cudaMemsetAsync(job.memory(), 0xff, job.bytes(), job.stream()), "erasing the operands");
        require(launch_late_copy(job.memory(), saved.get(), job.bytes(), job.stream()), "writing late");
        job.multiply(handle);
        job.require_right();
      }
    }
  }
}

// Every call runs once before SMs are held, because CUDA may wait for an idle device to load a kernel.
void sms_taken() {
  Job large({CUDA_R_16BF, CUDA_R_16BF, 8192, 8192, 8192}, Workspace::given);
  Job split(split_call, Workspace::given);
  Job clustered({CUDA_R_16F, CUDA_R_16F, 64, 16, 8192}, Workspace::given);  // the largest cluster
  const Handle handle;
  const int sms = device_attribute(cudaDevAttrMultiProcessorCount);
  split.run_and_require_right(handle);
  clustered.run_and_require_right(handle);
  large.run_and_require_right(handle);
  const double alone = least_seconds(large, handle);
  const double most_seconds = 2 + 20 * alone;

  large.erase_results();
  {
    const HeldSms most(sms * 3 / 4, most_seconds);
    for (const Job* job : {&large, &split, &clustered}) {
      job->enqueue(handle);
      job->wait();
    }
    most.require_still_held();
  }
  large.require_right();
  split.require_right();
  clustered.require_right();

  const int taken = std::max(sms / 8, 1);
  set_sm_count_target(handle, sms - taken);
  large.run_and_require_right(handle);
  double beside = 0;
  {
    const HeldSms some(taken, most_seconds);
    beside = least_seconds(large, handle);
    some.require_still_held();
  }
  large.require_right();
  // The fair figure is 8/7. A block that has to wait for an SM makes it 2.
  constexpr double most_slowdown = 1.3;
  if (beside > most_slowdown * alone) {
    throw CaseFailure(concat("with ", taken, " of ", sms,
                             " SMs taken and the target set to the rest, a GEMM took ", beside / alone,
                             " times its time alone"));
  }
}

}  // namespace tgblas::validation::scenarios
