// The memory of a whole benchmark run: one pool of random inputs and one of outputs, cut up anew for
// each case. A case then costs no allocation, and new data only if its input type is a new one.
#pragma once

#include <optional>
#include <vector>

#include "check/check.hpp"
#include "gemm/case.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

struct OperandSets {
  std::vector<Pointers> sets;
  Buffers first;  // the inputs of the first set, with two guarded outputs, for check()
};

class Arena {
 public:
  // Large enough for as many of the cases as the machine has memory for.
  Arena(Machine& machine, const std::vector<Case>& cases);

  // Valid until the next call. Throws OutOfMemory.
  OperandSets operands_for(const Case& gemm);

 private:
  Machine& machine_;
  std::size_t input_bytes_ = 0;
  std::size_t output_bytes_ = 0;
  Memory inputs_{nullptr, nullptr};
  Memory outputs_{nullptr, nullptr};
  std::optional<Element> input_element_;
};

}  // namespace tgblas::validation
