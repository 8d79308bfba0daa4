#include "global_memory.hpp"

#include <algorithm>

#include "violation.hpp"

namespace tgblas::isa::sim {
namespace {

bool permits(const GlobalRange& range, const GlobalAccess& access) {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(access.address) - reinterpret_cast<std::uintptr_t>(range.data);
  return offset < range.bytes && offset + access.bytes <= range.bytes && (range.writable || !access.store);
}

}  // namespace

void check_global_access(const Thread& thread, const GlobalAccess& access) {
  const Hex address{reinterpret_cast<std::uintptr_t>(access.address)};
  if (!thread.prior_grid_done) {
    fail(thread, access.instruction, " at global address ", address, " comes before wait_for_prior_grid");
  }
  if ((address.value & (access.alignment - 1U)) != 0) {
    fail(thread, "misaligned ", access.instruction, " of ", access.alignment, " bytes at global address ",
         address);
  }
  const std::vector<GlobalRange>* ranges = thread.cluster->grid->allowed_ranges;
  const auto allows = [&](const GlobalRange& range) { return permits(range, access); };
  if (access.address == nullptr || (ranges != nullptr && std::ranges::none_of(*ranges, allows))) {
    fail(thread, "out-of-bounds ", access.instruction, " of ", access.bytes, " bytes at global address ",
         address);
  }
}

}  // namespace tgblas::isa::sim
