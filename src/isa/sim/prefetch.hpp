// There is no cache, but a prefetch must keep the rules of a load.
#pragma once

namespace tgblas::isa {

void prefetch_global(const void* address);
void prefetch_range(const void* address, int bytes);

}  // namespace tgblas::isa
