// Everything that exists while a cluster runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "clock.hpp"
#include "commit_groups.hpp"
#include "isa/sim/control.hpp"
#include "isa/sim/kernel.hpp"
#include "isa/sim/wgmma.hpp"

namespace tgblas::isa::sim {

class Fiber;
class SharedMemory;
struct Block;
struct Cluster;
struct Warp;

inline constexpr int max_cluster_size = 8;

struct Grid {
  const Entry* entry = nullptr;
  const void* arguments = nullptr;
  LaunchShape shape;
  int arch = 0;
  std::uint64_t seed = 0;
  const std::vector<GlobalRange>* allowed_ranges = nullptr;
  BankConflicts conflicts;
};

struct AsyncCopy {
  SharedAddress target = 0;
  int bytes = 0;
  std::array<std::byte, 16> data{};
};

struct BoxCopy {
  TensorMapSpec map;
  PitchLinear at;
  SharedAddress shared = 0;
  int layer = 0;
};

// One lane's part in a load or store of shared memory.
struct BankAccess {
  SharedAddress address = 0;
  std::uint8_t bytes = 0;
  bool store = false;
};

struct Thread {
  Cluster* cluster = nullptr;
  Block* block = nullptr;
  Warp* warp = nullptr;
  Fiber* fiber = nullptr;
  int index = 0;  // in the block
  Actor actor = 0;
  Actor warp_actor = 0;
  SharedClock clock;

  bool exited = false;
  bool prior_grid_done = false;
  int cluster_arrivals = 0;
  int cluster_waits = 0;
  const char* waits_at = nullptr;  // for the report of a deadlock
  SharedAddress waits_on = 0;      // the mbarrier, if it is one

  CommitGroups<AsyncCopy> copies;
  CommitGroups<BoxCopy> tma_stores;
  std::vector<Time> proxy_fences;
  std::vector<Time> load_ends;  // when its loads from shared memory are known to have read their bytes
  std::vector<BankAccess> bank_accesses;  // not yet counted

  [[nodiscard]] int lane() const { return index % warp_size; }

  [[nodiscard]] bool is_after(Stamp stamp) const {
    if (stamp.actor == actor || stamp.actor == warp_actor) return stamp.time != unfinished;
    return clock->covers(stamp);
  }
};

// A warp's 16 rows of the sums, from the first wgmma on them to the wait for the last.
struct HeldSums {
  std::array<void*, warp_size> registers{};
  std::vector<std::array<std::uint32_t, 16>> columns;  // the bits of floats, or integers
  int unfinished_wgmmas = 0;
};

// One lane's part of an A that comes from registers, and what they held at the start.
struct HeldOperand {
  const Registers<4>* registers = nullptr;
  Registers<4> values{};
};

struct Wgmma {
  WgmmaOperands operands;
  const void* sums = nullptr;  // lane 0's, the key of their HeldSums
  std::vector<HeldOperand> a;  // by lane, or empty
};

struct Warp {
  std::span<Thread> lanes;
  std::uint32_t runnable = ~0U;  // a bit for each lane
  bool has_bank_accesses = false;
  int registers = 0;  // per thread

  // The warp-wide instruction at which lanes are gathering.
  const char* gathering_at = nullptr;
  void (*execute)(Warp&) = nullptr;
  std::uint32_t gathered = 0;
  std::array<void*, warp_size> operands{};

  CommitGroups<Wgmma> wgmmas;
  std::map<const void*, HeldSums> held_sums;
  std::vector<Time> load_ends;  // of all its lanes: a wgmma waits for the registers that it reads
  bool wgmma_fenced = false;
  std::uint64_t wgmma_digest = 0;  // of all it has issued, equal throughout a warpgroup
};

struct Barrier {
  std::vector<Thread*> waiting;
  int expected = 0;  // 0 means all that have not exited
  ClockSum arrivals;
};

struct Mbarrier {
  Actor actor = 0;
  Actor creator = 0;
  std::optional<Time> published;
  std::optional<int> announced_at;  // the meeting of the cluster that makes it known to all

  int arrivals_per_phase = 0;
  int missing_arrivals = 0;
  int missing_bytes = 0;  // negative while bytes are ahead of the arrival that expects them
  int parity = 0;         // of the phase in progress
  std::vector<Thread*> waiting;

  std::vector<BoxCopy> counted;      // loads of the phase in progress
  std::vector<BoxCopy> undelivered;  // loads of ended phases that nobody has waited for
  std::optional<Stamp> latest_send;

  ClockSum arrivals;
  SharedClock ended;  // what the ended phases made known; null in the first
  // The latest waiter's clock, without and with `ended`. The next waiter likely has the same.
  SharedClock before_wait;
  SharedClock after_wait;
};

struct Block {
  int index = 0;  // in the grid
  int rank = 0;   // in the cluster
  std::span<Thread> threads;
  std::span<Warp> warps;
  SharedMemory* shared = nullptr;
  int live_threads = 0;

  std::array<Barrier, 16> barriers;
  std::map<SharedAddress, Mbarrier> mbarriers;
  std::map<Actor, Time> remote_arrivals;  // the latest of each thread of another block

  int spare_registers = 0;
  std::vector<Thread*> waiting_for_registers;
};

// Its threads are the first actors, its warps the next, and its mbarriers the rest.
struct Cluster {
  Grid* grid = nullptr;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<Block> blocks;
  int live_threads = 0;
  Actor actors = 0;
  Time now = 1;
  int meetings = 0;  // that are complete
  int arrived = 0;   // at the next, of the live threads
  std::vector<Thread*> waiting;
};

}  // namespace tgblas::isa::sim
