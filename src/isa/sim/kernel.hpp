// A kernel is a plain function, which every simulated thread calls.
#pragma once

#include "isa/driver.hpp"

#define TG_DEVICE inline
#define TG_KERNEL(threads, blocks_per_sm)
#define TG_GRID_CONSTANT
#define TG_UNROLL
#define TG_NO_UNROLL

namespace tgblas::isa {

namespace sim {

// What a KernelEntry points to.
struct Entry {
  void (*call)(const void* arguments);
};

template <class Arguments>
Arguments parameter_of(void (*kernel)(Arguments));

void set_registers(int count);

}  // namespace sim

template <auto kernel>
KernelEntry entry_of() {
  using Arguments = decltype(sim::parameter_of(kernel));
  static constexpr sim::Entry entry{
      [](const void* arguments) { kernel(*static_cast<const Arguments*>(arguments)); }};
  return &entry;
}

void wait_for_prior_grid();
void release_next_grid();

template <int count>
TG_DEVICE void give_up_registers() {
  sim::set_registers(count);
}

template <int count>
TG_DEVICE void claim_registers() {
  sim::set_registers(count);
}

}  // namespace tgblas::isa
