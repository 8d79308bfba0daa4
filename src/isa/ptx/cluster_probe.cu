#include "cluster_probe.hpp"

namespace tgblas::isa {
namespace {

__global__ void fills_an_sm() {}

}  // namespace

cudaError_t count_sms_in_clusters(int cluster_size, int shared_bytes_per_block, int& sms) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {static_cast<unsigned>(cluster_size), 1, 1};
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(cluster_size);
  config.blockDim = dim3(32);
  config.dynamicSmemBytes = shared_bytes_per_block;
  config.attrs = &cluster;
  config.numAttrs = 1;

  int clusters = 0;
  cudaError_t result =
      cudaFuncSetAttribute(fills_an_sm, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes_per_block);
  if (result == cudaSuccess) result = cudaOccupancyMaxActiveClusters(&clusters, fills_an_sm, &config);
  sms = clusters * cluster_size;
  return result;
}

}  // namespace tgblas::isa
