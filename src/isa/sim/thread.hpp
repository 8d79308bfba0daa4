// Who a thread is, and barriers within a block.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

int thread_index();
int block_index();
int block_count();

int broadcast(int value);
inline int pinned(int value) { return value; }
bool elect_one();

void sync_warp();
void sync_block();
void sync_group(int barrier, int threads);

}  // namespace tgblas::isa
