#include "check/check.hpp"

#include <algorithm>
#include <cmath>

#include "check/bounds.hpp"
#include "judge/encoding.hpp"
#include "support/errors.hpp"

namespace tgblas::validation {
namespace {

constexpr std::uint64_t c_seed = 3;
constexpr std::int64_t fewest_samples = 8192;

std::int64_t sample_one_in(const Case& gemm, double reference_budget) {
  const auto affordable = static_cast<std::int64_t>(std::ceil(gemm.multiply_adds() / reference_budget));
  return std::max<std::int64_t>(1, std::min(affordable, gemm.m() * gemm.n() / fewest_samples));
}

Inspection inspection_of(const Case& gemm, const Buffers& buffers, double reference_budget) {
  return {
      .a = buffers.a,
      .b = buffers.b,
      .a_transposed = gemm.a.op != 'N',
      .b_transposed = gemm.b.op != 'N',
      .k = gemm.k(),
      .alpha = gemm.k() == 0 ? 0 : round_to(gemm.types.sum, gemm.alpha),
      .beta = round_to(gemm.types.sum, gemm.beta),
      .tf32 = gemm.types.compute == Compute::tf32,
      .c = {buffers.c, gemm.beta == 0 ? Values{Pattern::poison} : gemm.c.values, c_seed},
      .tolerance = tolerance_of(gemm),
      .sample_one_in = sample_one_in(gemm, reference_budget),
  };
}

class Trial {
 public:
  Trial(Machine& machine, const Libraries& libraries, const Case& gemm, const Buffers& buffers,
        double reference_budget)
      : machine_(machine),
        libraries_(libraries),
        gemm_(gemm),
        buffers_(buffers),
        inspection_(inspection_of(gemm, buffers, reference_budget)) {}

  Passed run() {
    if (!gemm_.kernel.empty()) libraries_.force_kernel(gemm_.kernel);
    run_tgblas(buffers_.c.buffer, gemm_.repeat == Repeat::graph_first);
    Passed passed{.kernel = libraries_.last_kernel()};
    if (!gemm_.kernel.empty() && passed.kernel != gemm_.kernel) {
      throw CaseFailure("tgblas ran " + passed.kernel + " instead of the forced kernel");
    }
    if (gemm_.repeat != Repeat::no) require_same_bits_again();
    if (libraries_.has_cublas()) run_cublas(passed);
    judge(passed);
    return passed;
  }

 private:
  // Gives `buffer` the initial contents of C.
  Pointers prepare(void* buffer) {
    Contents c = inspection_.c;
    c.matrix.buffer = buffer;
    machine_.fill(c);
    return {buffers_.a.data(), buffers_.b.data(), c.matrix.data(), buffers_.alpha, buffers_.beta};
  }

  // Waits, so that a fault is blamed on the library that caused it.
  void run_tgblas(void* buffer, bool in_graph) {
    const Pointers pointers = prepare(buffer);
    const auto call = [&] { libraries_.call_tgblas(gemm_, pointers); };
    const std::unique_ptr<Graph> graph = in_graph ? machine_.capture(call) : nullptr;
    in_graph ? graph->launch() : call();
    machine_.wait();
  }

  void require_same_bits_again() {
    run_tgblas(buffers_.second_c, false);
    if (const auto difference = find_difference(buffers_.c, inspect(buffers_.second_c))) {
      throw CaseFailure(*difference);
    }
  }

  void run_cublas(Passed& passed) {
    const auto refusal = libraries_.call_cublas(gemm_, prepare(buffers_.second_c));
    passed.comparison = refusal ? Comparison::refused : Comparison::compared;
    passed.refusal = refusal.value_or("");
    try {
      machine_.wait();
    } catch (const ContextLost& lost) {
      throw ContextLost(std::string("cuBLAS faulted, not tgblas: ") + lost.what());
    }
  }

  void judge(Passed& passed) {
    const bool with_cublas = passed.comparison == Comparison::compared;
    const Tally tally = inspect(with_cublas ? buffers_.second_c : nullptr);
    if (const auto fault = find_fault(gemm_, buffers_.c, tally, with_cublas)) {
      throw CaseFailure(*fault + " (kernel " + passed.kernel + ")");
    }
    const double scale = tally.largest_reference > 0 ? tally.largest_reference : 1;
    passed.error = tally.ours.worst / scale;
    if (!with_cublas) return;
    passed.cublas_error = tally.other.worst / scale;
    passed.difference = tally.worst_difference / scale;
    if (tally.other.wrong.count > 0) passed.comparison = Comparison::cublas_wrong;
  }

  Tally inspect(const void* other) {
    inspection_.other = other;
    return machine_.inspect(inspection_);
  }

  Machine& machine_;
  const Libraries& libraries_;
  const Case& gemm_;
  const Buffers& buffers_;
  Inspection inspection_;
};

}  // namespace

Matrix lay_out(const Operand& operand, Element element, bool guarded) {
  const bool empty = operand.rows == 0 || operand.columns == 0;
  const std::int64_t span = empty ? 0 : (operand.columns - 1) * operand.ld + operand.rows;
  const std::int64_t before = operand.offset + (guarded ? 256 / bytes_of(element) : 0);
  // An overrun of the last column starts within one leading dimension of the end.
  const std::int64_t after = guarded ? std::min<std::int64_t>(2 * operand.ld, 1 << 20) + 256 : 0;
  return {.element = element,
          .rows = operand.rows,
          .columns = operand.columns,
          .ld = operand.ld,
          .first = before,
          .size = before + span + after};
}

Passed check(Machine& machine, const Libraries& libraries, const Case& gemm, const Buffers& buffers,
             double reference_budget) {
  return Trial(machine, libraries, gemm, buffers, reference_budget).run();
}

}  // namespace tgblas::validation
