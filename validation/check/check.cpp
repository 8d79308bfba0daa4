#include "check/check.hpp"

#include <algorithm>

#include "check/bounds.hpp"
#include "check/invariance.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// While it lives, tgblas is in batch-invariant mode.
class InvariantMode {
 public:
  explicit InvariantMode(const Libraries& libraries) : libraries_(libraries) {
    libraries.make_batch_invariant(true);
  }
  InvariantMode(const InvariantMode&) = delete;
  InvariantMode& operator=(const InvariantMode&) = delete;
  ~InvariantMode() { libraries_.make_batch_invariant(false); }

 private:
  const Libraries& libraries_;
};

class Trial {
 public:
  Trial(Machine& machine, const Libraries& libraries, const Case& gemm, const Operands& operands,
        double reference_budget)
      : machine_(machine),
        libraries_(libraries),
        gemm_(gemm),
        operands_(operands),
        reference_budget_(reference_budget) {}

  Passed run() {
    if (!gemm_.kernel.empty()) libraries_.force_kernel(gemm_.kernel);
    std::optional<InvariantMode> invariant_mode;
    if (gemm_.cuts != Cuts::none) invariant_mode.emplace(libraries_);
    run_tgblas(Output::first, gemm_.repeat == Repeat::graph_first);
    Passed passed{.kernel = libraries_.last_kernel()};
    if (!gemm_.kernel.empty() && passed.kernel != gemm_.kernel) {
      throw CaseFailure("tgblas ran " + passed.kernel + " instead of the forced kernel");
    }
    require_source_kept();
    if (gemm_.repeat != Repeat::no) require_same_bits_again();
    if (libraries_.has_cublas() && !invariant_mode) run_cublas(passed);
    const bool with_cublas = passed.comparison == Comparison::compared;
    for (std::size_t group = 0; group < operands_.groups.size(); ++group) {
      for (const JudgedOutput& output : outputs(group)) judge(group, output, with_cublas, passed);
    }
    if (invariant_mode) require_invariant_columns(machine_, libraries_, gemm_, operands_);
    return passed;
  }

 private:
  // Waits, so that a fault is blamed on the library that caused it.
  void run_tgblas(Output output, bool in_graph) {
    const Pointers pointers = prepare(machine_, gemm_, operands_, output);
    const auto call = [&] { libraries_.call_tgblas(gemm_, pointers); };
    const std::unique_ptr<Graph> graph = in_graph ? machine_.capture(call) : nullptr;
    in_graph ? graph->launch() : call();
    machine_.wait();
  }

  // The source is judged as the result of 0 A B + 1 C.
  void require_source_kept() {
    if (!gemm_.lt.separate_source) return;
    Inspection unchanged;
    unchanged.alpha = {0};
    unchanged.beta = {1};
    unchanged.c = operands_.groups.at(0).companions.source;
    unchanged.tolerance.exact = true;
    const Tally tally = machine_.inspect(unchanged);
    if (tally.padding_changed.count + tally.ours.wrong.count > 0)
      throw CaseFailure("the call changed C, which is not its output");
  }

  void require_same_bits_again() {
    run_tgblas(Output::second, false);
    for (std::size_t group = 0; group < operands_.groups.size(); ++group) {
      for (JudgedOutput& output : outputs(group)) {
        output.inspection.subject = Subject::bits;
        if (const auto difference = find_difference(output.inspection.c.matrix, inspect(output, true)))
          throw CaseFailure(where(group, output) + *difference);
      }
    }
  }

  void run_cublas(Passed& passed) {
    passed.comparison = Comparison::not_asked;
    if (!gemm_.is_safe_for_cublas()) return;
    Case theirs = gemm_;
    if (gemm_.against_plain_f32) theirs.types = types::f32;
    const auto refusal = libraries_.call_cublas(theirs, prepare(machine_, gemm_, operands_, Output::second));
    passed.comparison = refusal ? Comparison::refused : Comparison::compared;
    passed.refusal = refusal.value_or("");
    wait_for_cublas(machine_);
  }

  void judge(std::size_t group, const JudgedOutput& output, bool with_cublas, Passed& passed) {
    const Tally tally = inspect(output, with_cublas);
    if (const auto fault = find_fault(gemm_.groups()[group], output.inspection, tally, with_cublas))
      throw CaseFailure(concat(where(group, output), *fault, " (kernel ", passed.kernel, ")"));
    const double scale = tally.largest_reference > 0 ? tally.largest_reference : 1;
    passed.error = std::max(passed.error, tally.ours.worst / scale);
    if (!with_cublas) return;
    passed.cublas_error = std::max(passed.cublas_error, tally.other.worst / scale);
    passed.difference = std::max(passed.difference, tally.worst_difference / scale);
    if (tally.other.wrong.count > 0) passed.comparison = Comparison::cublas_wrong;
  }

  std::vector<JudgedOutput> outputs(std::size_t group) const {
    return outputs_of(gemm_.groups()[group], operands_.groups[group], reference_budget_);
  }

  std::string where(std::size_t group, const JudgedOutput& output) const {
    if (!output.name.empty()) return "in " + output.name + ", ";
    return operands_.groups.size() > 1 ? concat("in group ", group, ", ") : "";
  }

  Tally inspect(const JudgedOutput& output, bool with_second) {
    Inspection inspection = output.inspection;
    if (with_second) inspection.other = output.second;
    return machine_.inspect(inspection);
  }

  Machine& machine_;
  const Libraries& libraries_;
  const Case& gemm_;
  const Operands& operands_;
  double reference_budget_;
};

}  // namespace

void wait_for_cublas(Machine& machine) {
  try {
    machine.wait();
  } catch (const ContextLost& lost) {
    throw ContextLost(std::string("cuBLAS faulted, not tgblas: ") + lost.what());
  }
}

Passed check(Machine& machine, const Libraries& libraries, const Case& gemm, const Operands& operands,
             double reference_budget) {
  return Trial(machine, libraries, gemm, operands, reference_budget).run();
}

}  // namespace tgblas::validation
