// The groups are walked several times, and not stored: there may be any number, and a call allocates nothing.
#include "shim/grouped_call.hpp"

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "core/check.hpp"
#include "select/candidates.hpp"
#include "shim/observe/observer.hpp"
#include "shim/submit.hpp"

namespace tgblas::shim {
namespace {

// Null stays null, for the checks to find.
template <class Void>
Void* advanced(Void* array, std::uint64_t bytes) {
  return array == nullptr ? nullptr
                          : reinterpret_cast<Void*>(reinterpret_cast<std::uintptr_t>(array) + bytes);
}

struct Groups {
  const GroupedCall& call;
  const HandleState& state;
  int scalar_bytes;

  // Gives `visit` each group's index, call and unchecked problem, until it settles the call.
  template <class Visit>
  [[nodiscard]] Settled walk(const Visit& visit) const {
    std::uint64_t pointer_bytes = 0;
    for (std::int64_t index = 0; index < call.group_count; ++index) {
      const GemmCall group{.transa = call.transa[index],
                           .transb = call.transb[index],
                           .m = call.m[index],
                           .n = call.n[index],
                           .k = call.k[index],
                           .alpha = advanced(call.alpha, index * scalar_bytes),
                           .a = advanced(call.a, pointer_bytes),
                           .lda = call.lda[index],
                           .b = advanced(call.b, pointer_bytes),
                           .ldb = call.ldb[index],
                           .beta = advanced(call.beta, index * scalar_bytes),
                           .c = advanced(call.c, pointer_bytes),
                           .ldc = call.ldc[index],
                           .types = call.types,
                           .batch = {.count = call.group_size[index], .pointer_arrays = true}};
      if (const Settled settled = visit(index, group, *to_problem(group, state, settings().allows_tf32())))
        return settled;
      pointer_bytes += group.batch.count * sizeof(void*);
    }
    return {};
  }

  // The same for checked groups, normalised, and without those that change nothing.
  template <class Visit>
  [[nodiscard]] Settled walk_work(const Visit& visit) const {
    return walk([&](std::int64_t /*index*/, const GemmCall& /*group*/, const Problem& problem) {
      const std::optional<Problem> work = normalise(problem);
      return work ? visit(*work) : Settled{};
    });
  }
};

constexpr int op_pairs = 3 * 3;
using KernelByOps = std::array<const Kernel*, op_pairs>;

int op_pair_of(const Problem& problem) {
  const auto op = [](const Operand& operand) {
    return operand.conjugate ? 2 : static_cast<int>(operand.major);
  };
  return 3 * op(problem.a) + op(problem.b);
}

MaybeError check_arrays(const GroupedCall& call) {
  if (call.group_count <= 0) return check_size({"group_count", call.group_count});
  const std::array<std::pair<const char*, const void*>, 9> arrays{{{"transa_array", call.transa},
                                                                   {"transb_array", call.transb},
                                                                   {"m_array", call.m.data()},
                                                                   {"n_array", call.n.data()},
                                                                   {"k_array", call.k.data()},
                                                                   {"lda_array", call.lda.data()},
                                                                   {"ldb_array", call.ldb.data()},
                                                                   {"ldc_array", call.ldc.data()},
                                                                   {"group_size", call.group_size.data()}}};
  for (const auto& [name, array] : arrays) {
    if (auto error = check_pointer(name, array, 1)) return error;
  }
  return {};
}

Settled check_groups(const Groups& groups, const Fallback& fallback) {
  return groups.walk([&](std::int64_t index, const GemmCall& group, const Problem& problem) -> Settled {
    MaybeError error = check_size({"group_size", group.batch.count});
    if (!error) error = check_enums(group);
    if (!error) error = check(problem);
    if (!error) return {};
    return fallback.refusing({error->kind, "group " + std::to_string(index) + ": " + error->message});
  });
}

Settled choose_kernels(const Groups& groups, const Fallback& fallback, Context*& context,
                       KernelByOps& kernels) {
  double tiles = 0;
  return groups.walk_work([&](const Problem& work) -> Settled {
    if (const auto error = check_limits(work)) return fallback.quietly([&] { return error->message; });
    const Kernel*& kernel = kernels[op_pair_of(work)];
    if (kernel == nullptr) {
      if (const Settled settled = fallback.find_context(context)) return settled;
      const DeviceFacts& device = context->device();
      kernel = choose_for_groups(work, device, preferences_of(groups.state));
      if (kernel == nullptr)
        return fallback.without_a_kernel(work, device, choose_for_groups(work, device, {}) != nullptr);
    }
    tiles += static_cast<double>(tile_count(*kernel, work));
    if (tiles <= std::numeric_limits<int>::max()) return {};
    return fallback.quietly([] { return "the groups have 2^31 tiles or more"; });
  });
}

Settled launch_all(const Groups& groups, const Fallback& fallback, Context& context,
                   const KernelByOps& kernels) {
  std::array<Problem, groups_per_launch> chunk;
  std::size_t filled = 0;
  bool has_enqueued = false;
  const auto launch = [&](const Kernel& kernel) -> Settled {
    if (filled == 0) return {};
    const std::span full = std::span(chunk).first(std::exchange(filled, 0));
    if (const auto error = context.launch_groups(kernel, full, groups.state.stream)) {
      return has_enqueued ? refuse(fallback.routine(), *error) : fallback.after_failed_launch(*error);
    }
    has_enqueued = true;
    statistics.last_kernel.store(kernel.name.c_str(), std::memory_order_release);
    return {};
  };
  for (int pair = 0; pair < op_pairs; ++pair) {
    if (kernels[pair] == nullptr) continue;
    const auto add = [&](const Problem& work) {
      if (op_pair_of(work) == pair) chunk[filled++] = work;
      return filled == chunk.size() ? launch(*kernels[pair]) : Settled{};
    };
    if (const Settled settled = groups.walk_work(add)) return settled;
    if (const Settled settled = launch(*kernels[pair])) return settled;
  }
  return {};
}

Settled enqueue_groups(const Groups& groups, const Fallback& fallback, KernelByOps& kernels) {
  if (const Settled settled = fallback.forward_if_off()) return settled;
  Context* context = nullptr;  // stays null if there is no work
  if (const Settled settled = choose_kernels(groups, fallback, context, kernels)) return settled;
  if (context != nullptr) {
    if (const Settled settled = launch_all(groups, fallback, *context, kernels)) return settled;
  }
  statistics.served.fetch_add(1, std::memory_order_relaxed);
  return {};
}

// Each group is recorded as a batch of its own.
cublasStatus_t serve_observed(const Groups& groups, const Fallback& fallback) {
  double flops = 0;
  std::ignore = groups.walk_work([&](const Problem& work) {
    flops += flops_of(work);
    return Settled{};
  });
  KernelByOps kernels{};
  const Settled settled = enqueue_groups(groups, fallback.with_flops(flops), kernels);
  if (settled && *settled != CUBLAS_STATUS_SUCCESS) return *settled;

  if (!settled) {
    observer::count_served(flops);
    if (settings().is_on(Setting::verify)) observer::count_unverified("they are grouped GEMMs");
  }
  std::ignore = groups.walk_work([&](const Problem& work) {
    if (work.k > 0) {
      observer::count_gemm(record_of(fallback.routine(), work, groups.state.workspace.bytes), flops_of(work),
                           settled ? nullptr : kernels[op_pair_of(work)]->name.c_str());
    }
    return Settled{};
  });
  return CUBLAS_STATUS_SUCCESS;
}

// For a call that is forwarded before its groups are looked at.
double nominal_flops(const GroupedCall& call) {
  if (check_arrays(call)) return 0;
  double flops = 0;
  for (std::int64_t i = 0; i < call.group_count; ++i) {
    flops += 2.0 * static_cast<double>(call.m[i]) * static_cast<double>(call.n[i]) *
             static_cast<double>(call.k[i]) * static_cast<double>(call.group_size[i]);
  }
  return flops;
}

}  // namespace

cublasStatus_t serve_or_forward(const GroupedCall& call, const Handle& handle, const Fallback& unsized) {
  const Fallback fallback = settings().observes() ? unsized.with_flops(nominal_flops(call)) : unsized;
  HandleState state;
  if (const Settled settled = fallback.find_state(handle, state)) return *settled;

  const std::optional<Problem> sample = to_problem({.types = call.types}, state, settings().allows_tf32());
  if (!sample) return fallback.quietly([&] { return describe_unserved(call.types); });
  if (sample->scalars.on_device) {
    return fallback.quietly(
        [] { return "the pointer mode is DEVICE, but a grouped GEMM takes its scalars from the host"; });
  }
  if (const auto error = check_arrays(call)) return fallback.refusing(*error);
  const Groups groups{.call = call, .state = state, .scalar_bytes = size_of(scalar_type(sample->compute))};
  if (const Settled settled = check_groups(groups, fallback)) return *settled;

  if (settings().observes()) return serve_observed(groups, fallback);
  KernelByOps kernels{};
  return enqueue_groups(groups, fallback, kernels).value_or(CUBLAS_STATUS_SUCCESS);
}

}  // namespace tgblas::shim
