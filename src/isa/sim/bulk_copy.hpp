// As with a tensor map, a load delivers when its mbarrier is waited for, and a store at tma_store_wait().
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

void bulk_load(SharedAddress target, const void* source, int bytes, SharedAddress barrier);
void bulk_store(void* target, SharedAddress source, int bytes);

}  // namespace tgblas::isa
