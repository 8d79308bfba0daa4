// The cases that define two modes: f32 on tensor cores, and batch-invariant results.
#include <limits>

#include "validate/cases.hpp"

namespace tgblas::validation {
namespace {

Values normal(double deviation) { return {Pattern::normal, deviation}; }

Case cut_into(Cuts cuts, Case gemm) {
  gemm.cuts = cuts;
  return gemm;
}

}  // namespace

std::vector<Case> emulation_cases(const Case& gemm) {
  const auto along_k = [](const Operand& operand, bool k_is_columns, double power) {
    return Values{k_is_columns != operand.transposed() ? Pattern::graded_columns : Pattern::graded_rows,
                  power};
  };
  const Values positive{Pattern::positive};
  const Values large_positive{Pattern::positive, 0x1p100};
  const Values largest{Pattern::constant, std::numeric_limits<float>::max()};
  // Often enough for a fifth of the sums to meet one, and seldom enough for most tiles to meet none.
  const Values many_specials{Pattern::specials, 3 * static_cast<double>(gemm.k())};
  const Values few_specials{Pattern::specials, static_cast<double>(gemm.k() * gemm.m()) / 8};

  std::vector<Case> cases;
  const auto add = [&](const char* label, Values a, Values b) {
    Case& added = cases.emplace_back(gemm.on_values(a, b));
    added.label = label;
    added.against_plain_f32 = true;
  };
  add("normal", normal(1), normal(1));
  add("positive", positive, positive);
  add("range-along-k", along_k(gemm.a, true, 124), along_k(gemm.b, false, -124));
  add("range-across-a", along_k(gemm.a, false, 124), normal(0x1p-12));
  add("range-in-b", normal(0x1p-12), {Pattern::scattered, 124});
  add("range-in-both", {Pattern::scattered, 58}, {Pattern::scattered, 58});
  add("specials", many_specials, many_specials);
  add("rare-specials", few_specials, few_specials);
  add("specials-by-zeros", many_specials, {Pattern::integers, 4});
  add("subnormal-a", normal(0x1p-135), normal(0x1p100));
  add("small-b", normal(0x1p100), normal(0x1p-120));
  add("subnormal-c", normal(0x1p-70), normal(0x1p-70));
  add("largest-a", largest, normal(0x1p-16));
  add("overflow", large_positive, large_positive);
  return cases;
}

// Only large shapes go to the tensor cores. The small ones show that the rest is as good.
void add_emulation(CaseList& list, Size size) {
  list.start_kind("emulation");
  const auto add_each = [&](std::int64_t m, std::int64_t n, std::int64_t k, std::size_t first_ones) {
    for (std::size_t i = 0; i < first_ones; ++i)
      list.add(emulation_cases(Case(types::f32emu, list.next_ops(), m, n, k)).at(i));
  };
  const std::size_t all = emulation_cases(Case(types::f32emu, "NN", 1, 1, 1)).size();
  if (size != Size::full) {
    add_each(64, 64, 40, all);
    return;
  }
  add_each(2048, 2048, 1024, all);
  add_each(4096, 4096, 4096, 3);
  add_each(3001, 2999, 259, 3);
  add_each(2048, 2304, 16384, 2);
  for (const char* ops : CaseList::all_ops) {
    list.add(Case(types::f32emu, ops, 2056, 1928, 520).on_integers().scaled(2, -1));
    list.add(with_any_scalars(Case(types::f32emu, ops, 1027, 1025, 515)).batched(3).with_offsets(1, 2, 3));
  }
}

void add_invariance(CaseList& list, Size size) {
  list.start_kind("invariance");
  for (const Types& types : {types::f16, types::bf16, types::f32}) {
    for (const bool biased : {false, true}) {
      const auto add = [&](Cuts cuts, const char* ops, std::int64_t m, std::int64_t n, std::int64_t k) {
        const Case gemm = cut_into(cuts, Case(types, ops, m, n, k));
        if (!biased || cuts != Cuts::gemv) list.add(biased ? gemm.with_epilogue("bias") : gemm);
      };
      if (size != Size::full) {
        add(biased ? Cuts::batches : Cuts::some_widths, "TN", 16, biased ? 40 : 18, 200);
        add(Cuts::gemv, list.next_ops(), 24, 12, 300);
        continue;
      }
      add(Cuts::every_width, "TN", 256, 8 * 4096, 1024);
      for (const Cuts cuts : {Cuts::some_widths, Cuts::batches, Cuts::gemv}) {
        const std::int64_t n = cuts == Cuts::gemv ? 512 : 4096;
        add(cuts, "TN", 2048, n, 2048);
        add(cuts, list.next_ops(), 768, n, 3072);
        add(cuts, list.next_ops(), 1003, n, 517);
        add(cuts, list.next_ops(), 40, n, 16384);
        add(cuts, list.next_ops(), 16, n, 24);
        list.next_ops();
      }
    }
  }
}

}  // namespace tgblas::validation
