#include "runtime/recent_plans.hpp"

#include <cstdint>

namespace tgblas {
namespace {

// No plan cares for more than a cache line's alignment.
template <class Void>
void keep_alignment(Void*& pointer) {
  if (pointer == nullptr) return;
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(pointer) | 128U;
  pointer = reinterpret_cast<Void*>(address & -address);  // NOLINT(performance-no-int-to-ptr)
}

// In every type of scalar.
constexpr std::array<std::uint64_t, 2> zero{};
constexpr std::array<std::uint64_t, 2> not_zero{0x3c3c'3c3c'3c3c'3c3c};

}  // namespace

Problem without_addresses(const Problem& original) {
  Problem problem = original;
  keep_alignment(problem.a.data);
  keep_alignment(problem.b.data);
  keep_alignment(problem.c);
  Fusion& fusion = problem.fusion;
  for (Companion* companion : {&fusion.source, &fusion.alphas, &fusion.betas, &fusion.bias, &fusion.aux})
    keep_alignment(companion->data);

  Scalars& scalars = problem.scalars;
  scalars.alpha = &not_zero;
  if (scalars.beta == nullptr) return problem;
  const bool skips_c =
      !scalars.on_device && read_scalar(scalars.beta, scalar_type(problem)) == Complex<double>{};
  scalars.beta = skips_c ? &zero : &not_zero;
  return problem;
}

std::uint64_t RecentPlans::hash_of_shape(const Problem& problem) {
  const auto tag = [](auto value) { return static_cast<std::int64_t>(value); };
  return hash_of({problem.m, problem.n, problem.k, problem.batch, tag(problem.input), tag(problem.a.major),
                  tag(problem.b.major), tag(problem.fusion.bias.data != nullptr)});
}

}  // namespace tgblas
