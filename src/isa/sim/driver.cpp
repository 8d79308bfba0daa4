// isa/driver.hpp on the simulator. A launch has finished when it returns, so streams mean nothing.
#include "isa/driver.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

#include "machine/device.hpp"
#include "machine/scheduler.hpp"
#include "machine/tensor_map.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {
namespace {

struct Driver {
  std::mutex mutex;  // there is one machine, so launches take turns
  std::map<std::pair<std::uint64_t, KernelEntry>, int> allowed_shared_bytes;  // by context and kernel
};

// Never destroyed: the program's static destructors may still launch.
Driver& driver() {
  static auto& instance = *new Driver;
  return instance;
}

template <class... Parts>
Error refusal(const Parts&... parts) {
  return {ErrorKind::execution_failed, sim::text("simulator: ", parts...)};
}

int shared_bytes_allowed(const sim::Device& device, KernelEntry kernel) {
  constexpr int without_asking = 48 * 1024;
  const auto found = driver().allowed_shared_bytes.find({device.context_id, kernel});
  return found == driver().allowed_shared_bytes.end() ? without_asking : found->second;
}

MaybeError check_shape(const LaunchShape& shape, int arch, int allowed_shared_bytes) {
  if (shape.blocks < 1) return refusal("a grid of ", shape.blocks, " blocks");
  if (shape.threads < warp_size || shape.threads > 1024 || shape.threads % warp_size != 0) {
    return refusal("a block of ", shape.threads, " threads is not 1 to 32 whole warps");
  }
  if (shape.shared_bytes < 0 || shape.shared_bytes > allowed_shared_bytes) {
    return refusal("the launch asks for ", shape.shared_bytes,
                   " bytes of shared memory, and the kernel is allowed ", allowed_shared_bytes);
  }
  if (shape.cluster_size < 1 || shape.cluster_size > sim::max_cluster_size ||
      shape.blocks % shape.cluster_size != 0) {
    return refusal(shape.blocks, " blocks cannot form clusters of ", shape.cluster_size);
  }
  if (arch < 90 && (shape.cluster_size > 1 || shape.dependent)) {
    return refusal("clusters and dependent launches need sm_90, and this is sm_", arch);
  }
  return {};
}

}  // namespace

MaybeError current_context_id(std::uint64_t& id) {
  sim::Device device;
  if (auto error = sim::current_device(device)) return error;
  id = device.context_id;
  return {};
}

std::optional<std::uint64_t> bound_context_id() {
  std::uint64_t id = 0;
  if (current_context_id(id)) return {};
  return id;
}

MaybeError query_current_device(DeviceFacts& facts) {
  sim::Device device;
  if (auto error = sim::current_device(device)) return error;
  facts = device.facts;
  return {};
}

MaybeError allow_shared_bytes(KernelEntry kernel, int bytes) {
  sim::Device device;
  if (auto error = sim::current_device(device)) return error;
  if (bytes < 0 || bytes > device.facts.shared_bytes_per_block) {
    return refusal("a block of sm_", device.facts.arch, " cannot have ", bytes, " bytes of shared memory");
  }
  const std::scoped_lock lock(driver().mutex);
  driver().allowed_shared_bytes[{device.context_id, kernel}] = bytes;
  return {};
}

MaybeError encode_tensor_map(const TensorMapSpec& spec, TensorMap& map) {
  sim::Device device;
  if (auto error = sim::current_device(device)) return error;
  if (device.facts.arch < 90) return refusal("a tensor map needs sm_90, and this is sm_", device.facts.arch);
  if (const char* rule = sim::broken_rule(spec)) return refusal("cannot encode the tensor map: ", rule);
  map = sim::encode(spec);
  return {};
}

MaybeError launch(KernelEntry kernel, const LaunchShape& shape, const void* arguments, Stream /*stream*/) {
  sim::HostThread& host_thread = sim::this_host_thread();
  host_thread.last_conflicts = {};
  sim::Device device;
  if (auto error = sim::current_device(device)) return error;
  const std::scoped_lock lock(driver().mutex);
  if (auto error = check_shape(shape, device.facts.arch, shared_bytes_allowed(device, kernel))) return error;

  sim::Grid grid{.entry = static_cast<const sim::Entry*>(kernel),
                 .arguments = arguments,
                 .shape = shape,
                 .arch = device.facts.arch,
                 .seed = device.seed,
                 .allowed_ranges = host_thread.allowed_ranges,
                 .conflicts = {}};
  try {
    sim::run(grid);
  } catch (const std::exception& failure) {
    return refusal(failure.what());
  }
  host_thread.last_conflicts = grid.conflicts;
  return {};
}

MaybeError copy_lines(const LineCopy& copy, std::optional<Stream> /*stream*/) {
  for (std::int64_t line = 0; line < copy.lines; ++line) {
    std::memcpy(static_cast<char*>(copy.to) + line * copy.to_pitch,
                static_cast<const char*>(copy.from) + line * copy.from_pitch, copy.line_bytes);
  }
  return {};
}

}  // namespace tgblas::isa
