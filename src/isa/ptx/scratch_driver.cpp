// isa/scratch_driver.hpp on CUDA.
#include "isa/scratch_driver.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <span>
#include <unordered_set>
#include <vector>

#include "code_reserve.hpp"
#include "driver_function.hpp"
#include "relaxed_capture.hpp"

namespace tgblas::isa {
namespace {

// From this version on, the graph functions know the edges that dependent launches make.
constexpr unsigned with_edge_data = 12030;
using GetCaptureInfo = CUresult(CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*, const CUgraphNode**,
                                const CUgraphEdgeData**, std::size_t*);
using GetDependencies = CUresult(CUgraphNode, CUgraphNode*, CUgraphEdgeData*, std::size_t*);

struct Capture {
  cuuint64_t id = 0;
  CUgraph graph = nullptr;
  std::span<const CUgraphNode> last_nodes;
};

std::optional<Capture> capture_of(Stream stream) {
  static auto* const get_info = driver_function<GetCaptureInfo>("cuStreamGetCaptureInfo", with_edge_data);
  Capture capture;
  CUstreamCaptureStatus status{};
  const CUgraphNode* nodes = nullptr;
  const CUgraphEdgeData* edges = nullptr;
  std::size_t count = 0;
  if (get_info == nullptr ||
      get_info(static_cast<CUstream>(stream), &status, &capture.id, &capture.graph, &nodes, &edges, &count) !=
          CUDA_SUCCESS ||
      status != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
    return {};
  }
  capture.last_nodes = {nodes, count};
  return capture;
}

std::vector<CUgraphNode> dependencies_of(CUgraphNode node) {
  static auto* const get = driver_function<GetDependencies>("cuGraphNodeGetDependencies", with_edge_data);
  std::size_t count = 0;
  if (get == nullptr || get(node, nullptr, nullptr, &count) != CUDA_SUCCESS || count == 0) return {};
  std::vector<CUgraphNode> nodes(count);
  std::vector<CUgraphEdgeData> edges(count);
  if (get(node, nodes.data(), edges.data(), &count) != CUDA_SUCCESS) return {};
  return nodes;
}

}  // namespace

void* allocate_memory(std::int64_t bytes) { return allocate_beside_reserve(bytes); }

void free_memory(void* memory) {
  const RelaxedCapture relaxed;
  cudaFree(memory);
}

std::optional<Destination> destination_of(Stream stream) {
  cudaStreamCaptureStatus status{};
  if (cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &status) != cudaSuccess) return {};
  // Asking a capturing stream for its id would break the capture.
  if (status != cudaStreamCaptureStatusNone) {
    const std::optional<Capture> capture = capture_of(stream);
    if (!capture) return {};
    return Destination{.is_graph = true, .id = capture->id};
  }
  unsigned long long id = 0;
  if (cudaStreamGetId(static_cast<cudaStream_t>(stream), &id) != cudaSuccess) return {};
  return Destination{.id = id};
}

bool record_event(Event& event, Stream stream) {
  if (event == nullptr) {
    cudaEvent_t made = nullptr;
    if (cudaEventCreateWithFlags(&made, cudaEventDisableTiming) != cudaSuccess) return false;
    event = made;
  }
  return cudaEventRecord(static_cast<cudaEvent_t>(event), static_cast<cudaStream_t>(stream)) == cudaSuccess;
}

bool has_happened(Event event) {
  const RelaxedCapture relaxed;
  return cudaEventQuery(static_cast<cudaEvent_t>(event)) == cudaSuccess;
}

GraphNode last_node(Stream stream) {
  const std::optional<Capture> capture = capture_of(stream);
  return capture && capture->last_nodes.size() == 1 ? capture->last_nodes.front() : nullptr;
}

// Breadth first, because the node is usually a few steps back.
bool comes_after(Stream stream, GraphNode node) {
  constexpr std::size_t most_steps = 4096;
  const std::optional<Capture> capture = capture_of(stream);
  if (!capture) return false;
  std::vector<CUgraphNode> queue(capture->last_nodes.begin(), capture->last_nodes.end());
  std::unordered_set<CUgraphNode> seen;
  for (std::size_t next = 0; next < std::min(queue.size(), most_steps); ++next) {
    if (queue[next] == node) return true;
    for (CUgraphNode earlier : dependencies_of(queue[next])) {
      if (seen.insert(earlier).second) queue.push_back(earlier);
    }
  }
  return false;
}

bool release_with_graph(Stream stream, std::atomic<bool>& released) {
  // CUDA calls this on a thread of its own, where no CUDA call is allowed.
  const cudaHostFn_t release = [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; };
  const std::optional<Capture> capture = capture_of(stream);
  cudaUserObject_t object = nullptr;
  if (!capture ||
      cudaUserObjectCreate(&object, &released, release, 1, cudaUserObjectNoDestructorSync) != cudaSuccess) {
    released = true;
    return false;
  }
  if (cudaGraphRetainUserObject(capture->graph, object, 1, cudaGraphUserObjectMove) == cudaSuccess)
    return true;
  cudaUserObjectRelease(object, 1);
  return false;
}

}  // namespace tgblas::isa
