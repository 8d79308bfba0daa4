// The state behind control.hpp, as the driver sees it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/device.hpp"
#include "core/error.hpp"
#include "isa/sim/control.hpp"

namespace tgblas::isa::sim {

struct Device {
  std::uint64_t context_id = 0;
  DeviceFacts facts;
  std::uint64_t seed = 0;
};

// Fails while the environment holds a bad setting.
MaybeError current_device(Device& device);

struct HostThread {
  const std::vector<GlobalRange>* allowed_ranges = nullptr;  // null allows everything
  BankConflicts last_conflicts;
};

HostThread& this_host_thread();

}  // namespace tgblas::isa::sim
