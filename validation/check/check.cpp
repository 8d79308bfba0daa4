#include "check/check.hpp"

#include <algorithm>
#include <cmath>

#include "check/bounds.hpp"
#include "judge/encoding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr std::int64_t fewest_samples = 8192;

std::int64_t sample_one_in(const Case& gemm, double reference_budget) {
  const auto affordable = static_cast<std::int64_t>(std::ceil(gemm.multiply_adds() / reference_budget));
  return std::max<std::int64_t>(1, std::min(affordable, gemm.m() * gemm.n() * gemm.batch() / fewest_samples));
}

Complex rounded(Element element, Complex scalar) {
  return {round_to(element, scalar.real), round_to(element, scalar.imaginary)};
}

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
    run_tgblas(Output::first, gemm_.repeat == Repeat::graph_first);
    Passed passed{.kernel = libraries_.last_kernel()};
    if (!gemm_.kernel.empty() && passed.kernel != gemm_.kernel) {
      throw CaseFailure("tgblas ran " + passed.kernel + " instead of the forced kernel");
    }
    if (gemm_.repeat != Repeat::no) require_same_bits_again();
    if (libraries_.has_cublas()) run_cublas(passed);
    const bool with_cublas = passed.comparison == Comparison::compared;
    for (std::size_t group = 0; group < operands_.groups.size(); ++group) judge(group, with_cublas, passed);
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

  void require_same_bits_again() {
    run_tgblas(Output::second, false);
    for (std::size_t group = 0; group < operands_.groups.size(); ++group) {
      if (const auto difference = find_difference(operands_.groups[group].c, inspect(group, true))) {
        throw CaseFailure(*difference);
      }
    }
  }

  void run_cublas(Passed& passed) {
    passed.comparison = Comparison::not_asked;
    if (!gemm_.is_safe_for_cublas()) return;
    const auto refusal = libraries_.call_cublas(gemm_, prepare(machine_, gemm_, operands_, Output::second));
    passed.comparison = refusal ? Comparison::refused : Comparison::compared;
    passed.refusal = refusal.value_or("");
    wait_for_cublas(machine_);
  }

  void judge(std::size_t group, bool with_cublas, Passed& passed) {
    const Tally tally = inspect(group, with_cublas);
    if (const auto fault = find_fault(gemm_.groups()[group], operands_.groups[group].c, tally, with_cublas)) {
      throw CaseFailure(concat(operands_.groups.size() > 1 ? concat("in group ", group, ", ") : "", *fault,
                               " (kernel ", passed.kernel, ")"));
    }
    const double scale = tally.largest_reference > 0 ? tally.largest_reference : 1;
    passed.error = std::max(passed.error, tally.ours.worst / scale);
    if (!with_cublas) return;
    passed.cublas_error = std::max(passed.cublas_error, tally.other.worst / scale);
    passed.difference = std::max(passed.difference, tally.worst_difference / scale);
    if (tally.other.wrong.count > 0) passed.comparison = Comparison::cublas_wrong;
  }

  Tally inspect(std::size_t group, bool with_second) {
    const Buffers& buffers = operands_.groups[group];
    Inspection inspection = inspection_of(gemm_.groups()[group], buffers, reference_budget_);
    if (with_second) inspection.other = buffers.second_c;
    return machine_.inspect(inspection);
  }

  Machine& machine_;
  const Libraries& libraries_;
  const Case& gemm_;
  const Operands& operands_;
  double reference_budget_;
};

}  // namespace

Inspection inspection_of(const Case& gemm, const Buffers& buffers, double reference_budget) {
  return {
      .a = buffers.a,
      .b = buffers.b,
      .a_transposed = gemm.a.transposed(),
      .b_transposed = gemm.b.transposed(),
      .a_conjugated = gemm.a.conjugated(),
      .b_conjugated = gemm.b.conjugated(),
      .k = gemm.k(),
      .alpha = gemm.k() == 0 ? Complex{} : rounded(gemm.types.sum, gemm.alpha),
      .beta = rounded(gemm.types.sum, gemm.beta),
      .tf32 = gemm.types.compute == Compute::tf32,
      .c = initial_c(gemm, buffers.c),
      .tolerance = tolerance_of(gemm),
      .sample_one_in = sample_one_in(gemm, reference_budget),
  };
}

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
