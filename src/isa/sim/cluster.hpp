// The blocks of a cluster.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

int cluster_rank();
void sync_cluster();

}  // namespace tgblas::isa
