// How the simulator says that a kernel broke a rule.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include "state.hpp"

namespace tgblas::isa::sim {

struct Hex {
  std::uint64_t value;
};

std::ostream& operator<<(std::ostream& stream, Hex number);

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

// "block 2, thread 37", "block 2, warp 1" or "block 2, mbarrier 0x400".
std::string describe(const Cluster& cluster, Actor actor);

[[noreturn]] void throw_violation(const Thread& culprit, const std::string& what);

// Ends the launch. The exception is caught on the fiber's own stack.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Thread& culprit, const Parts&... parts) {
  throw_violation(culprit, text(parts...));
}

inline void require_arch(const Thread& thread, int arch, const char* instruction) {
  const int actual = thread.cluster->grid->arch;
  if (actual < arch) fail(thread, instruction, " needs sm_", arch, ", and this is sm_", actual);
}

// Says who waits where, one clause for each run of threads that wait at the same place.
std::string describe_deadlock(const Cluster& cluster);

}  // namespace tgblas::isa::sim
