// One NN GEMM with its own stream, data and workspace, which can be run and judged many times.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "scenarios/kernels.hpp"
#include "scenarios/library.hpp"
#include "scenarios/resources.hpp"

namespace tgblas::validation::scenarios {

struct Call {
  cudaDataType input;
  cudaDataType output;
  int m;
  int n;
  int k;
  int batch = 1;  // if more, through arrays of pointers
  bool device_scalars = false;
};

inline constexpr Call aligned_call{CUDA_R_16F, CUDA_R_16F, 1024, 1024, 1024};
inline constexpr Call unaligned_call{CUDA_R_16F, CUDA_R_16F, 257, 255, 259};
inline constexpr Call batched_call{CUDA_R_16F, CUDA_R_16F, 128, 128, 256, 4};
inline constexpr Call split_call{CUDA_R_16F, CUDA_R_32F, 64, 64, 65536};

enum class Workspace : std::uint8_t { given, none };

class Job {
 public:
  // Jobs with different seeds have different data.
  Job(const Call& call, Workspace workspace, int seed = 0);

  cudaStream_t stream() const { return stream_.get(); }
  void wait() const;

  // Gives the handle this job's stream, workspace and pointer mode.
  void attach(const Handle& handle) const;

  // Makes the call on an attached handle, or with smaller sizes on the corners of the matrices.
  void multiply(const Handle& handle) const { multiply(handle, call_.m, call_.n, call_.k); }
  void multiply(const Handle& handle, int m, int n, int k) const;

  void enqueue(const Handle& handle) const;  // attaches and multiplies
  Recording record(const Handle& handle) const;

  // Fills C and the workspace with NaN, so that no run can pass on what an earlier one left.
  void erase_results() const;

  // Waits, throws unless C is right, keeps its bits, and erases the results.
  void require_right();
  void run_and_require_right(const Handle& handle);

  // Enqueues a comparison with the kept bits, and erases the results. It does not wait.
  void compare_bits() const;
  void require_same_bits() const;

  // Scalars, pointer arrays, A, B, C and the workspace are one allocation.
  void* memory() const { return memory_.get(); }
  std::size_t bytes() const { return bytes_; }

 private:
  std::string describe() const;
  unsigned* counter() const { return static_cast<unsigned*>(counter_.get()); }
  unsigned read_counter() const;

  Call call_;
  int seed_;
  Owned<cudaStream_t> stream_ = new_stream();
  Owned<void*> counter_ = allocate(sizeof(unsigned));
  Owned<void*> memory_{nullptr, cudaFree};
  Owned<void*> kept_bits_{nullptr, cudaFree};
  std::size_t bytes_ = 0;
  Dense a_;  // shared by the entries of a batch, whose B and C lie side by side
  Dense b_;
  Dense c_;
  void* workspace_ = nullptr;
};

}  // namespace tgblas::validation::scenarios
