// The blocks of a cluster.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

int cluster_rank();
void sync_cluster();
void arrive_in_cluster();
void wait_for_cluster();
void send_to_block(int rank, SharedAddress target, const Words<16>& words, SharedAddress barrier);

}  // namespace tgblas::isa
