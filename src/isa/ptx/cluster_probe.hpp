// A cluster cannot span two groups of SMs (GPCs), whose sizes differ from card to card. CUDA tells
// how many clusters fit only for a given kernel, so this asks about an empty one. sm_90.
#pragma once

#include <cuda_runtime_api.h>

namespace tgblas::isa {

cudaError_t count_sms_in_clusters(int cluster_size, int shared_bytes_per_block, int& sms);

}  // namespace tgblas::isa
