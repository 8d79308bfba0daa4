#include "banks.hpp"

#include <algorithm>
#include <bit>

namespace tgblas::isa::sim {
namespace {

constexpr int pass_bytes = 128;

bool has_lane(std::uint32_t lanes, int lane) { return (lanes >> lane & 1U) != 0; }

// Accesses are aligned and equally wide, so two of them share all their banks or none.
int conflicts_in_phase(std::span<const SharedAddress> addresses, std::uint32_t active, int width_log2) {
  const SharedAddress slot_mask = (pass_bytes >> width_log2) - 1;
  std::array<std::array<SharedAddress, warp_size>, warp_size> served;  // by slot, then by pass
  std::array<std::uint8_t, warp_size> passes{};
  int most = 1;
  for (std::size_t lane = 0; lane < addresses.size(); ++lane) {
    if (!has_lane(active, static_cast<int>(lane))) continue;
    const SharedAddress unit = addresses[lane] >> width_log2;
    const SharedAddress slot = unit & slot_mask;
    const auto earlier = std::span(served[slot]).first(passes[slot]);
    if (std::ranges::find(earlier, unit) != earlier.end()) continue;  // a broadcast
    served[slot][passes[slot]++] = unit;
    most = std::max<int>(most, passes[slot]);
  }
  return most - 1;
}

// Lanes whose accesses agree in number, width and direction are taken to have run the same code.
std::uint32_t lanes_in_step_with(const Warp& warp, const Thread& leader) {
  const auto same_kind = [](BankAccess a, BankAccess b) { return a.bytes == b.bytes && a.store == b.store; };
  std::uint32_t lanes = 0;
  for (const Thread& thread : warp.lanes) {
    if (std::ranges::equal(thread.bank_accesses, leader.bank_accesses, same_kind))
      lanes |= 1U << thread.lane();
  }
  return lanes;
}

}  // namespace

int count_conflicts(std::span<const SharedAddress, warp_size> addresses, std::uint32_t active, int bytes) {
  const int width = std::max(bytes, 4);
  const int lanes_per_phase = pass_bytes / width;
  int conflicts = 0;
  for (int first = 0; first < warp_size; first += lanes_per_phase) {
    conflicts += conflicts_in_phase(addresses.subspan(first, lanes_per_phase), active >> first,
                                    std::countr_zero(static_cast<unsigned>(width)));
  }
  return conflicts;
}

void count_noted_accesses(Warp& warp) {
  if (!warp.has_bank_accesses) return;
  BankConflicts& total = warp.lanes.front().cluster->grid->conflicts;
  for (std::uint32_t remaining = ~0U; remaining != 0;) {
    const Thread& leader = warp.lanes[std::countr_zero(remaining)];
    const std::uint32_t active = lanes_in_step_with(warp, leader);
    remaining &= ~active;
    for (std::size_t step = 0; step < leader.bank_accesses.size(); ++step) {
      std::array<SharedAddress, warp_size> addresses{};
      for (int lane = 0; lane < warp_size; ++lane) {
        if (has_lane(active, lane)) addresses[lane] = warp.lanes[lane].bank_accesses[step].address;
      }
      const BankAccess access = leader.bank_accesses[step];
      (access.store ? total.stores : total.loads) += count_conflicts(addresses, active, access.bytes);
    }
  }
  for (Thread& thread : warp.lanes) thread.bank_accesses.clear();
  warp.has_bank_accesses = false;
}

}  // namespace tgblas::isa::sim
