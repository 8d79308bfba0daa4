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

  // On a 16-byte boundary, and as near to a fence as that allows. Throws OutOfMemory.
  void* take_at_fence(std::size_t bytes) {
    const std::size_t slot = (bytes + 15) / 16 * 16;
    if (fences_used_ == fences_.size()) fences_.emplace_back();
    Fenced& fenced = fences_[fences_used_++];
    if (fenced.bytes < slot) fenced = {machine_.allocate_fenced(2 * slot), 2 * slot};
    return fenced.end.get() - slot;
  }

  void release_all() {
    used_ = 0;
    fences_used_ = 0;
    allocations_.clear();
  }

 private:
  struct Fenced {
    Fence end;
    std::size_t bytes = 0;
  };

  Machine& machine_;
  std::size_t reserve_bytes_;
  Memory reserve_;
  std::size_t used_ = 0;
  std::vector<Memory> allocations_;
  std::vector<Fenced> fences_;  // kept from case to case
  std::size_t fences_used_ = 0;
};

}  // namespace tgblas::validation
