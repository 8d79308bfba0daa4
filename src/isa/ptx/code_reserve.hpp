// Kernels load at their first use, and loading takes device memory. A program may have taken it all by
// then, so each context keeps a little back, to hand over when a load fails for lack of it.
#pragma once

namespace tgblas::isa {

// For the current context, once. It does nothing if there is no memory.
void reserve_room_for_code();

// False if none is left. It synchronises.
bool release_some_room_for_code();

}  // namespace tgblas::isa
