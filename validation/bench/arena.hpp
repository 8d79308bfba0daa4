// The memory of a whole benchmark run: one pool of random inputs and one of outputs, cut up anew for
// each case. A case then costs no allocation, and new data only if it needs another type or more.
#pragma once

#include <optional>
#include <vector>

#include "check/check.hpp"
#include "gemm/case.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

struct OperandSets {
  std::vector<Pointers> sets;  // for a case that takes pointer arrays, those arrays
  Operands first;              // the inputs of the first set, with two guarded outputs, for check()
};

class Arena {
 public:
  // Large enough for as many of the cases as the machine has memory for.
  Arena(Machine& machine, const std::vector<Case>& cases);

  // Valid until the next call. Throws OutOfMemory.
  OperandSets operands_for(const Case& gemm);

 private:
  void fill_inputs(const Case& gemm, std::size_t bytes);

  Machine& machine_;
  std::size_t input_bytes_ = 0;
  std::size_t output_bytes_ = 0;
  Memory inputs_{nullptr, nullptr};
  Memory outputs_{nullptr, nullptr};
  Memory scalars_{nullptr, nullptr};
  std::optional<Element> input_element_;
  std::size_t filled_bytes_ = 0;  // with that type
};

}  // namespace tgblas::validation
