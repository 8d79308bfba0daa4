#include "scenarios/resources.hpp"

#include <vector>

#include "scenarios/list.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {

void require(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  const std::string message = concat(doing, ": ", cudaGetErrorString(error));
  // A GPU in exclusive mode takes no second process.
  if (error == cudaErrorDevicesUnavailable) throw CannotRun(message);
  throw CaseFailure(message);
}

void open_device() {
  const cudaError_t error = cudaSetDevice(0);
  if (error == cudaErrorMemoryAllocation) throw CannotRun("device memory is short");
  require(error, "opening the GPU");
}

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, attribute, 0), "reading the GPU's properties");
  return value;
}

Owned<void*> allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, bytes);
  if (error == cudaErrorMemoryAllocation) throw CannotRun("device memory is short");
  require(error, "allocating");
  return {memory, cudaFree};
}

Owned<cudaStream_t> new_stream() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return {stream, cudaStreamDestroy};
}

Recording::Recording(cudaStream_t stream, const std::function<void()>& enqueue) {
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "starting a capture");
  enqueue();
  cudaGraph_t recorded = nullptr;
  require(cudaStreamEndCapture(stream, &recorded), "ending a capture");
  const Owned<cudaGraph_t> graph(recorded, cudaGraphDestroy);

  std::size_t count = 0;
  require(cudaGraphGetNodes(recorded, nullptr, &count), "counting a graph's nodes");
  if (count == 0) throw CaseFailure("the capture recorded nothing");
  std::vector<cudaGraphNode_t> nodes(count);
  require(cudaGraphGetNodes(recorded, nodes.data(), &count), "listing a graph's nodes");
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    require(cudaGraphNodeGetType(node, &type), "reading a node's type");
    if (type == cudaGraphNodeTypeMemAlloc) throw CaseFailure("the graph has an allocation node");
    if (type == cudaGraphNodeTypeKernel) ++kernels_;
  }

  cudaGraphExec_t executable = nullptr;
  require(cudaGraphInstantiateWithFlags(&executable, recorded, 0), "instantiating a graph");
  executable_.reset(executable);
}

void Recording::replay(cudaStream_t stream) const {
  require(cudaGraphLaunch(executable_.get(), stream), "launching a graph");
}

}  // namespace tgblas::validation::scenarios
