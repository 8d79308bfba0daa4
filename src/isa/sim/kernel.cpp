#include "kernel.hpp"

#include "machine/scheduler.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

void wait_for_prior_grid() {
  sim::Thread& thread = sim::this_thread();
  sim::require_arch(thread, 90, "wait_for_prior_grid");
  thread.prior_grid_done = true;
}

// The next grid starts when this one has ended, which is always allowed.
void release_next_grid() { sim::require_arch(sim::this_thread(), 90, "release_next_grid"); }

// A claim waits until other warps have given up enough, so one that is too large is a deadlock.
void sim::set_registers(int count) {
  Thread& thread = this_thread();
  Block& block = *thread.block;
  require_arch(thread, 90, "setmaxnreg");
  if (count < 24 || count > 256 || count % 8 != 0) {
    fail(thread, "setmaxnreg takes a multiple of 8 from 24 to 256, not ", count);
  }
  constexpr const char* waiting = "setmaxnreg, for more registers than the register file has left";
  gather_warp("setmaxnreg", nullptr, [](Warp&) {});
  // The first lane that finds enough takes them for its warp. The others then need none.
  while ((count - thread.warp->registers) * warp_size > block.spare_registers) {
    block.waiting_for_registers.push_back(&thread);
    suspend(waiting);
  }
  if (count == thread.warp->registers) return;
  block.spare_registers -= (count - thread.warp->registers) * warp_size;
  thread.warp->registers = count;
  wake_all(block.waiting_for_registers);
}

}  // namespace tgblas::isa
