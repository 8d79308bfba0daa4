// What a test can set on the simulator, and learn from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/error.hpp"

namespace tgblas::isa::sim {

struct Settings {
  int arch = 90;           // 70, 75, 80, 86 or 90
  std::uint64_t seed = 0;  // of the order in which warps run
};

// Replaces the settings of the whole process, which start as TGBLAS_SIM_ARCH and TGBLAS_SIM_SEED
// say, and makes a new context. An unknown chip is an error that changes nothing.
MaybeError configure(const Settings& settings);

// Goes back to what the environment says now, in a new context.
void configure_from_environment();

// configure() for the length of a scope. Throws std::invalid_argument for an unknown chip.
class ScopedSettings {
 public:
  explicit ScopedSettings(const Settings& settings);
  ScopedSettings(const ScopedSettings&) = delete;
  ScopedSettings& operator=(const ScopedSettings&) = delete;
  ~ScopedSettings();

 private:
  Settings outer_;
};

struct GlobalRange {
  const void* data = nullptr;
  std::size_t bytes = 0;
  bool writable = false;
};

// While this lives, a launch from this host thread fails if it reaches outside these ranges.
class ScopedGlobalRanges {
 public:
  explicit ScopedGlobalRanges(std::vector<GlobalRange> ranges);
  ScopedGlobalRanges(const ScopedGlobalRanges&) = delete;
  ScopedGlobalRanges& operator=(const ScopedGlobalRanges&) = delete;
  ~ScopedGlobalRanges();

 private:
  std::vector<GlobalRange> ranges_;
  const std::vector<GlobalRange>* outer_;
};

// A warp's access to shared memory takes one pass for each 128 bytes. These count the extra passes.
struct BankConflicts {
  std::int64_t loads = 0;   // load_shared and ldmatrix
  std::int64_t stores = 0;  // store_shared, stmatrix and cp_async
  bool operator==(const BankConflicts&) const = default;
};

// Of this host thread's latest launch.
BankConflicts last_bank_conflicts();

}  // namespace tgblas::isa::sim
