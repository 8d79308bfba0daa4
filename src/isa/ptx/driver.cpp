// isa/driver.hpp on CUDA.
#include "isa/driver.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <array>
#include <limits>
#include <string>

#include "cluster_probe.hpp"
#include "code_reserve.hpp"
#include "context_id.hpp"
#include "driver_function.hpp"
#include "kernel_function.hpp"

namespace tgblas::isa {
namespace {

MaybeError checked(cudaError_t result, ErrorKind kind, const char* what) {
  if (result == cudaSuccess) return {};
  return Error{kind, std::string(what) + ": " + cudaGetErrorString(result)};
}

// Only the estimates use these, so a driver that cannot tell is no error.
void add_facts_for_speed(int device, DeviceFacts& facts) {
  const auto succeeded = [](cudaError_t result) {
    if (result != cudaSuccess) cudaGetLastError();
    return result == cudaSuccess;
  };
  if (!succeeded(count_sms_in_clusters(3, facts.shared_bytes_per_block, facts.sms_in_clusters_of_3)))
    facts.sms_in_clusters_of_3 = facts.sms_in_clusters_of_4 * 15 / 16;

  int kilohertz = 0;
  int bus_bits = 0;
  if (!succeeded(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device)) ||
      !succeeded(cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device)))
    return;
  // Data move on both edges of the clock.
  const auto gb_per_second = static_cast<int>(2e3 * kilohertz * bus_bits / 8e9);
  if (gb_per_second > 0) facts.dram_gb_per_second = gb_per_second;
}

}  // namespace

std::optional<std::uint64_t> bound_context_id() { return id_of(nullptr); }

MaybeError current_context_id(std::uint64_t& id) {
  std::optional<std::uint64_t> found = bound_context_id();
  if (!found) {
    // A new thread, or one whose context was reset. cudaSetDevice is legal during a stream capture.
    int device = 0;
    if (auto error = checked(cudaGetDevice(&device), ErrorKind::no_device, "no usable GPU")) return error;
    if (auto error = checked(cudaSetDevice(device), ErrorKind::no_device, "no usable GPU")) return error;
    found = bound_context_id();
    if (!found) return Error{ErrorKind::no_device, "the CUDA driver gives no context"};
  }
  id = *found;
  return {};
}

MaybeError query_current_device(DeviceFacts& facts) {
  int device = 0;
  cudaError_t result = cudaGetDevice(&device);
  const auto ask = [&](cudaDeviceAttr attribute) {
    int value = 0;
    if (result == cudaSuccess) result = cudaDeviceGetAttribute(&value, attribute, device);
    return value;
  };
  facts = {.arch = ask(cudaDevAttrComputeCapabilityMajor) * 10 + ask(cudaDevAttrComputeCapabilityMinor),
           .sm_count = ask(cudaDevAttrMultiProcessorCount),
           .shared_bytes_per_block = ask(cudaDevAttrMaxSharedMemoryPerBlockOptin),
           .shared_bytes_per_sm = ask(cudaDevAttrMaxSharedMemoryPerMultiprocessor)};
  if (result == cudaSuccess && facts.arch == 90) {
    result = count_sms_in_clusters(4, facts.shared_bytes_per_block, facts.sms_in_clusters_of_4);
    if (result == cudaSuccess) add_facts_for_speed(device, facts);
  }
  if (result == cudaSuccess) reserve_room_for_code();
  return checked(result, ErrorKind::no_device, "cannot query the GPU");
}

MaybeError allow_shared_bytes(KernelEntry kernel, int bytes) {
  cudaError_t result = load_code(kernel);
  if (result == cudaSuccess)
    result = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  return checked(result, ErrorKind::load_failed, "cannot load the kernel");
}

// Straight to the driver: the runtime would look the kernel up again, under a lock.
MaybeError launch(KernelEntry kernel, const LaunchShape& shape, const void* arguments, Stream stream) {
  static auto* const launch_kernel = driver_function<decltype(cuLaunchKernelEx)>("cuLaunchKernelEx");
  static auto* const describe = driver_function<decltype(cuGetErrorString)>("cuGetErrorString");
  auto* const queue = static_cast<CUstream>(stream);
  CUfunction function = nullptr;
  const cudaError_t found = find_function(kernel, queue, function);
  if (auto error = checked(found, ErrorKind::execution_failed, "cannot load the kernel")) return error;
  if (launch_kernel == nullptr || describe == nullptr)
    return Error{ErrorKind::execution_failed, "the CUDA driver lacks cuLaunchKernelEx"};

  std::array<CUlaunchAttribute, 3> attributes{};
  unsigned used = 0;
  if (shape.cluster_size > 1) {
    attributes[used].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attributes[used++].value.clusterDim = {static_cast<unsigned>(shape.cluster_size), 1, 1};
    // Under the default policy, blocks that fit an SM twice never start while another kernel holds most SMs.
    attributes[used].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE;
    attributes[used++].value.clusterSchedulingPolicyPreference = CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING;
  }
  if (shape.dependent) {
    attributes[used].id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    attributes[used++].value.programmaticStreamSerializationAllowed = 1;
  }
  const CUlaunchConfig config{.gridDimX = static_cast<unsigned>(shape.blocks),
                              .gridDimY = 1,
                              .gridDimZ = 1,
                              .blockDimX = static_cast<unsigned>(shape.threads),
                              .blockDimY = 1,
                              .blockDimZ = 1,
                              .sharedMemBytes = static_cast<unsigned>(shape.shared_bytes),
                              .hStream = queue,
                              .attrs = attributes.data(),
                              .numAttrs = used};
  void* parameter = const_cast<void*>(arguments);
  const CUresult result = launch_kernel(&config, function, &parameter, nullptr);
  if (result == CUDA_SUCCESS) return {};
  const char* cause = nullptr;
  describe(result, &cause);
  return Error{ErrorKind::execution_failed,
               "cannot launch the kernel: " + (cause != nullptr ? cause : "error " + std::to_string(result))};
}

MaybeError copy_lines(const LineCopy& copy, std::optional<Stream> stream) {
  auto* const queue = static_cast<cudaStream_t>(stream.value_or(nullptr));
  const auto copy_run = [&](std::int64_t line, std::int64_t bytes) {
    void* const to = static_cast<char*>(copy.to) + line * copy.to_pitch;
    const void* const from = static_cast<const char*>(copy.from) + line * copy.from_pitch;
    return stream ? cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue)
                  : cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  };
  constexpr std::int64_t longest_2d_pitch = std::numeric_limits<int>::max();
  cudaError_t result = cudaSuccess;
  if (copy.from_pitch == copy.line_bytes && copy.to_pitch == copy.line_bytes) {
    result = copy_run(0, copy.lines * copy.line_bytes);
  } else if (copy.from_pitch > longest_2d_pitch || copy.to_pitch > longest_2d_pitch) {
    for (std::int64_t line = 0; line < copy.lines && result == cudaSuccess; ++line) {
      result = copy_run(line, copy.line_bytes);
    }
  } else if (stream) {
    result = cudaMemcpy2DAsync(copy.to, copy.to_pitch, copy.from, copy.from_pitch, copy.line_bytes,
                               copy.lines, cudaMemcpyDefault, queue);
  } else {
    result = cudaMemcpy2D(copy.to, copy.to_pitch, copy.from, copy.from_pitch, copy.line_bytes, copy.lines,
                          cudaMemcpyDefault);
  }
  return checked(result, ErrorKind::execution_failed, "cannot copy");
}

}  // namespace tgblas::isa
