// The memory of the case that is running.
#pragma once

#include <cstddef>
#include <vector>

#include "machine/machine.hpp"

namespace tgblas::validation {

// What fits comes out of a reserve, because allocating on a GPU takes longer than a small case.
// Anything else is an allocation of its own, whose end a memory checker knows.
class CaseMemory {
 public:
  explicit CaseMemory(Machine& machine, std::size_t reserve_bytes = 0)
      : machine_(machine),
        reserve_bytes_(reserve_bytes),
        reserve_(reserve_bytes > 0 ? machine.allocate(reserve_bytes) : Memory(nullptr, nullptr)) {}

  // On a 256-byte boundary. Throws OutOfMemory.
  void* take(std::size_t bytes) {
    const std::size_t slot = (bytes / 256 + 1) * 256;
    if (used_ + slot > reserve_bytes_) return allocations_.emplace_back(machine_.allocate(bytes)).get();
    used_ += slot;
    return static_cast<std::byte*>(reserve_.get()) + (used_ - slot);
  }

  void release_all() {
    used_ = 0;
    allocations_.clear();
  }

 private:
  Machine& machine_;
  std::size_t reserve_bytes_;
  Memory reserve_;
  std::size_t used_ = 0;
  std::vector<Memory> allocations_;
};

}  // namespace tgblas::validation
