// There is no cache, but a prefetch must keep the rules of a load, except that it need not wait for the prior
// grid.
#pragma once

namespace tgblas::isa {

void prefetch_global(const void* address);
void prefetch_range(const void* address, int bytes);

}  // namespace tgblas::isa
