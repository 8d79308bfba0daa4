// isa/driver.hpp on a machine that computes nothing. STUB_DRIVER says how far tgblas gets: old-driver,
// old-chip, bad-code, or else as far as the launch. Only "idle", two H200s used in turn, accepts that.
#include <cstdlib>
#include <string_view>

#include "isa/driver.hpp"

namespace tgblas::isa {
namespace {

bool plays(std::string_view failure) {
  const char* const chosen = std::getenv("STUB_DRIVER");
  return chosen != nullptr && chosen == failure;
}

MaybeError refused(const char* what) {
  if (plays("idle")) return {};
  return Error{ErrorKind::execution_failed, what};
}

}  // namespace

MaybeError current_context_id(std::uint64_t& id) {
  if (plays("old-driver")) return Error{ErrorKind::no_device, "the driver is too old"};
  thread_local std::uint64_t calls = 0;
  id = plays("idle") ? ++calls % 2 : 1;
  return {};
}

std::optional<std::uint64_t> bound_context_id() { return 1; }

MaybeError query_current_device(DeviceFacts& facts) {
  facts = {.arch = plays("old-chip") ? 60 : 80,
           .sm_count = 4,
           .shared_bytes_per_block = 163 * 1024,
           .shared_bytes_per_sm = 164 * 1024};
  if (plays("idle")) facts = {90, 132, 227 * 1024, 228 * 1024, 120, 117};
  return {};
}

MaybeError allow_shared_bytes(KernelEntry /*kernel*/, int /*bytes*/) {
  if (plays("bad-code")) return Error{ErrorKind::load_failed, "cannot load the kernel"};
  return {};
}

MaybeError encode_tensor_map(const TensorMapSpec& /*spec*/, TensorMap& /*map*/) {
  return refused("cannot encode the tensor map");
}

MaybeError launch(KernelEntry /*kernel*/, const LaunchShape& /*shape*/, const void* /*arguments*/,
                  Stream /*stream*/) {
  return refused("cannot launch the kernel");
}

MaybeError copy_lines(const LineCopy& /*copy*/, std::optional<Stream> /*stream*/) {
  return refused("cannot copy");
}

}  // namespace tgblas::isa
