// A GEMM on small integers, whose every sum is exact, with its right answer.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guarded_matrix.hpp"
#include "kernels/table.hpp"

namespace tgblas::test {

struct ExactCase {
  Shape size;
  int alpha = 1;
  int beta = 0;
  bool device_scalars = false;
  bool wide_output = false;    // f32 from 16-bit inputs
  int operand_alignment = 16;  // in bytes: exactly this, or the element's size if that is more
  int b_alignment = 0;         // if not that of A
  int output_alignment = 16;
  int batch = 1;
  bool pointer_arrays = false;  // always, for a grouped kernel
  int entry_skew = 0;           // elements added to each stride, so that the entries differ in alignment

  // For complex types only.
  int alpha_imaginary = 0;
  int beta_imaginary = 0;
  bool conjugate_a = false;
  bool conjugate_b = false;
};

std::string describe(const ExactCase& shape);

// What a caller asks for to get such a kernel.
Compute compute_of(const GemmConfig& config);

// The oldest chip that has the instructions and the shared memory.
DeviceFacts oldest_chip_for(const Kernel& kernel);

class ExactGemm {
 public:
  // The types, ops and output order are the kernel's. What a zero scalar multiplies is NaN.
  ExactGemm(const GemmConfig& config, const ExactCase& shape);

  [[nodiscard]] const Problem& problem() const { return problem_; }

  // Runs it on the simulator. Returns "exact", or what went wrong.
  std::string run(const KernelRow& kernel, const Schedule& schedule);

  // The same for any way of launching, which may use `scratch_bytes` at the address that it is given.
  std::string run(std::int64_t scratch_bytes, const std::function<MaybeError(void*)>& launch);

 private:
  void fill_entry(const GemmConfig& config, const ExactCase& shape, int entry);
  Problem problem_;
  GuardedMatrix a_;
  GuardedMatrix b_;
  GuardedMatrix c_;
  GuardedMatrix expected_;
  GuardedMatrix scalars_;
  std::vector<std::byte*> pointers_;  // of A, then B, then C
};

}  // namespace tgblas::test
