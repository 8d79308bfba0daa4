// A plan, and the scratch to run it in: the caller's workspace, or our own, or none.
#pragma once

#include "runtime/context.hpp"

namespace tgblas {

struct ScratchSources {
  void* workspace = nullptr;  // of Preferences::workspace_bytes, on a 256-byte boundary
  std::int64_t cap = 0;       // on the context's own
  isa::Stream stream = nullptr;
};

// It must outlive the launch, and no more.
struct Provision {
  std::optional<Plan> plan;  // nothing if no kernel takes the problem
  void* scratch = nullptr;
  Scratch::Lease lease{};
};

Provision provide(Context& context, const Problem& problem, const Preferences& preferences,
                  const ScratchSources& sources);

}  // namespace tgblas
