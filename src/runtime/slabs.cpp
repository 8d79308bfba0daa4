#include "runtime/slabs.hpp"

#include <algorithm>

#include "isa/scratch_driver.hpp"

namespace tgblas {

Slabs::~Slabs() {
  for (const Slab& slab : slabs_) isa::free_memory(slab.data);
}

std::byte* Slabs::take(std::int64_t bytes) {
  for (Slab& slab : slabs_) {
    std::byte* gap = slab.data;
    for (const auto& [start, size] : slab.taken) {
      if (start - gap >= bytes) break;
      gap = start + size;
    }
    if (slab.data + slab.bytes - gap >= bytes) return slab.taken.emplace(gap, bytes).first->first;
  }
  return nullptr;
}

void Slabs::give_back(std::byte* range) {
  for (Slab& slab : slabs_) slab.taken.erase(range);
}

bool Slabs::add_slab(std::int64_t bytes) {
  slabs_.reserve(slabs_.size() + 1);
  auto* const data = static_cast<std::byte*>(isa::allocate_memory(bytes));
  if (data == nullptr) return false;
  slabs_.insert(std::ranges::upper_bound(slabs_, bytes, {}, &Slab::bytes), {data, bytes});
  bytes_held_ += bytes;
  return true;
}

void Slabs::shrink_to(std::int64_t limit) {
  for (std::size_t i = slabs_.size(); i-- > 0 && bytes_held_ > limit;) {
    if (!slabs_[i].taken.empty()) continue;
    isa::free_memory(slabs_[i].data);
    bytes_held_ -= slabs_[i].bytes;
    slabs_.erase(slabs_.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace tgblas
