// How threads begin, and what must be true when they end.
#pragma once

#include "state.hpp"

namespace tgblas::isa::sim {

// Fills an empty cluster, all but its threads' fibers. Its parts point to each other, so it stays put.
void create_cluster(Cluster& cluster, Grid& grid, int first_block);

void exit_thread(Thread& thread);

}  // namespace tgblas::isa::sim
