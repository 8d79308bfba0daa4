// Barriers in shared memory that count arrivals and bytes.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

void mbarrier_init(SharedAddress barrier, int arrivals);
void mbarrier_publish();
void mbarrier_arrive_expecting(SharedAddress barrier, int bytes);
void mbarrier_arrive(SharedAddress barrier, int rank);
void mbarrier_wait(SharedAddress barrier, int parity);

}  // namespace tgblas::isa
