#include "bench/measure.hpp"

#include <array>
#include <stdexcept>

#include "support/errors.hpp"

namespace tgblas::validation {
namespace {

// A few milliseconds on a GPU. The comparison with cuBLAS still covers every element.
constexpr double reference_budget = 0x1p28;

// While it lives, both libraries have no more workspace than the case says.
class LimitedWorkspaces {
 public:
  LimitedWorkspaces(const Libraries& libraries, const Case& gemm)
      : both_{&libraries.tgblas_for(gemm), &libraries.cublas()} {
    for (const Blas* blas : both_) blas->use_own_workspace(gemm.workspace_bytes.value_or(SIZE_MAX));
  }
  LimitedWorkspaces(const LimitedWorkspaces&) = delete;
  LimitedWorkspaces& operator=(const LimitedWorkspaces&) = delete;

  // This fails only once the context is lost, which the case reports.
  ~LimitedWorkspaces() {
    try {
      for (const Blas* blas : both_) blas->use_own_workspace();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }

 private:
  std::array<const Blas*, 2> both_;
};

Measurement check_and_time(Machine& machine, const Libraries& libraries, Arena& arena, const Case& gemm,
                           Timing timing) {
  const OperandSets operands = arena.operands_for(gemm);
  const LimitedWorkspaces workspaces(libraries, gemm);
  const Passed passed = check(machine, libraries, gemm, operands.first, reference_budget);
  if (passed.comparison == Comparison::refused) return {Status::skipped, "cuBLAS returned " + passed.refusal};

  if (passed.comparison == Comparison::not_asked) return {Status::skipped, "cuBLAS could fault on this call"};

  // Both handles already work on the machine's stream.
  const Enqueue ours = [&](int set, Stream) { libraries.call_tgblas(gemm, operands.sets[set]); };
  const Enqueue theirs = [&](int set, Stream) {
    if (const auto refusal = libraries.call_cublas(gemm, operands.sets[set])) {
      throw CannotRun("cuBLAS returned " + *refusal + " inside a capture");
    }
  };
  const std::vector<double> seconds =
      time_calls(machine, {ours, theirs}, static_cast<int>(operands.sets.size()), timing);
  return {Status::timed, passed.kernel, seconds[0], seconds[1]};
}

}  // namespace

Measurement measure(Machine& machine, const Libraries& libraries, Arena& arena, const Case& gemm,
                    Timing timing) {
  try {
    return check_and_time(machine, libraries, arena, gemm, timing);
  } catch (const NotServed& refusal) {
    return {Status::not_served, refusal.what()};
  } catch (const CaseFailure& failure) {
    return {Status::failed, failure.what()};
  } catch (const CannotRun& cause) {
    return {Status::skipped, cause.what()};
  }
}

}  // namespace tgblas::validation
