// Every plan that the selector gives is one that may run.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>
#include <set>

#include "kernels/hopper/edges.hpp"
#include "problems.hpp"
#include "select/candidates.hpp"
#include "select/cost_model.hpp"
#include "select/row_kinds.hpp"
#include "select/summation.hpp"

namespace tgblas {
namespace {

// With a short side either way, a long K, or many small entries.
template <class Visit>
void for_awkward_problems(const Types& types, int ops, Visit visit) {
  for (const int side : {4, 8, 16, 32, 64}) {
    for (const auto& [length, k, entries] : {std::array{4096, 4096, 1},
                                             {16384, 1024, 1},
                                             {4096, 64, 64},
                                             {4096, 128, 64},
                                             {128, 4096, 64},
                                             {side, 1 << 18, 1}}) {
      for (const bool arrays : {false, true}) {
        visit(batch_of(problem_of(types, length, side, k, ops), entries, arrays));
        visit(batch_of(problem_of(types, side, length, k, ops), entries, arrays));
      }
    }
  }
  for (const int side : {2, 3, 4, 6, 9, 12, 16, 21, 31, 32})
    visit(batch_of(problem_of(types, side, side, side, ops), 20000));
  visit(batch_of(problem_of(types, 31, 13, 21, ops), 20000));
  visit(batch_of(problem_of(types, 15, 15, 15, ops, 1), 20000));
  visit(problem_of(types, 64, 1 << 20, 64, ops));
  visit(problem_of(types, 256, 256, 1 << 17, ops));
  for (const auto& [m, n, k] : {std::array{6144, 128, 4096},
                                {3736, 952, 352},
                                {4600, 1512, 1280},
                                {160, 2584, 1176},
                                {256, 2400, 1024},
                                {1896, 1016, 32},
                                {272, 2552, 3680},
                                {2198, 30, 676},
                                {30, 2198, 676}})
    visit(problem_of(types, m, n, k, ops));
  for (const auto& [length, side, k, entries] : {std::array{4096, 2, 256, 116}, {128, 2, 1024, 20}}) {
    visit(batch_of(problem_of(types, length, side, k, ops), entries, true));
    visit(batch_of(problem_of(types, side, length, k, ops), entries, true));
  }
  for (const int side : {5, 99, 301, 701}) {
    for (const int k : {5, 31, 127, 4001}) visit(problem_of(types, side, side, k, ops));
  }
  for (const int k : {7, 16, 32}) {
    for (const int side : {32, 165, 4001}) visit(problem_of(types, side, 90001 / (1 + side / 100), k, ops));
  }
  for (const int k : {15, 31}) {
    for (const int side : {151, 651}) {
      Problem fused = problem_of(types, side, side, k, ops);
      fused.fusion.activation = Activation::relu;
      if (size_of(types.input) == 2 && !is_complex(types.input)) visit(fused);
    }
  }
  visit(batch_of(problem_of(types, 32, 8, 4096, ops), 800, true));
  visit(batch_of(problem_of(types, 8, 32, 4096, ops), 800, true));
  visit(batch_of(problem_of(types, 2, 12, 1001, ops), 800));
  visit(batch_of(problem_of(types, 30, 107, 121, ops), 76));
  for (const int entries : {16, 256}) {
    Problem activated = batch_of(problem_of(types, 7936, 2, 64, ops), entries);
    activated.fusion.activation = Activation::relu;
    if (size_of(types.input) == 2 && !is_complex(types.input)) visit(activated);
  }
  for (const int k : {32, 64, 128}) visit(batch_of(problem_of(types, 4096, 8, k, ops), 256, true));
  for (const int length : {5, 391, 1961, 13993}) {
    for (const int k : {1331, 3923, 11743}) {
      visit(problem_of(types, length, 3, k, ops));
      visit(problem_of(types, 3, length, k, ops));
    }
  }
}

template <class Visit>
void for_many_problems(Visit visit) {
  constexpr std::array sides{16, 256, 512, 768, 1024, 1536, 2304, 3072, 4096, 6144};
  for (const Types& types : all_types) {
    for (int variant = 0; variant < 8; ++variant) {
      for (const int m : sides) {
        for (const int n : sides) visit(problem_of(types, m, n, 2048, variant % 4, variant / 4));
      }
      visit(problem_of(types, 4096, 640, 2048, variant % 4, variant / 4));
      visit(problem_of(types, 64, 64, 16, variant % 4, variant / 4));
      for (const int side : sides) {
        Problem emulated = problem_of(types, side, 1024, 1024, variant % 4, variant / 4);
        emulated.may_emulate = true;
        visit(emulated);
        for (const int n : {side, 384, 512}) {
          Problem fused = problem_of(types, side, n, 512, variant % 4);
          fused.fusion.activation = Activation::gelu;
          if (types.input == DataType::f16 || types.input == DataType::bf16) visit(fused);
        }
      }
      visit(batch_of(problem_of(types, 64, 1500, 1500, variant % 4, variant / 4), 20));
    }
    for (int ops = 0; ops < 4; ++ops) for_awkward_problems(types, ops, visit);
  }
}

}  // namespace

TEST_CASE("every problem has a plan on every chip, and every row is chosen for some problem") {
  std::set<int> chosen;
  int without_plan = 0;
  for (const DeviceFacts& card : cards) {
    for_many_problems([&](const Problem& problem) {
      for (const std::int64_t workspace : {0, 32 << 20}) {
        const std::optional<Plan> plan = choose(problem, card, {.workspace_bytes = workspace});
        if (plan && runs_on(*plan->kernel, card)) {
          chosen.insert(plan->kernel->index);
        } else {
          ++without_plan;
        }
      }
    });
  }
  Problem interleaved = problem_of(i8, 512, 512, 512);
  interleaved.a.major = interleaved.b.major = Major::crosswise;
  interleaved.a.interleave = interleaved.b.interleave = interleaved.c_interleave = Interleave::col32;
  for (const DeviceFacts& card : cards) chosen.insert(plan_for(interleaved, card).kernel->index);
  Problem pedantic = problem_of(f16, 512, 512, 512);
  pedantic.pedantic = true;
  for (int ops = 0; ops < 4; ++ops) {
    pedantic.a = problem_of(f16, 512, 512, 512, ops).a;
    pedantic.b = problem_of(f16, 512, 512, 512, ops).b;
    chosen.insert(plan_for(pedantic, h100).kernel->index);
  }
  for (const DeviceFacts& card : cards) {
    for (const Types& types : all_types) {
      for (int ops = 0; ops < 4; ++ops) {
        Problem group = problem_of(types, 64, 64, 64, ops);
        group.pointer_arrays = true;
        if (const Kernel* kernel = choose_for_groups(group, card, {})) chosen.insert(kernel->index);
      }
    }
  }
  CHECK(without_plan == 0);
  // The variants of a hopper kernel add no code, so it is enough that one of them is chosen.
  std::set<decltype(Kernel::entry)> entries;
  for (const int index : chosen) entries.insert(kernel_table()[index].entry);
  for (const Kernel& kernel : kernel_table()) {
    INFO(kernel.name);
    CHECK((has_variants(unturned(kernel.config)) ? entries.contains(kernel.entry)
                                                 : chosen.contains(kernel.index)));
  }
}

TEST_CASE("every row's estimate is a positive number, even with no product to form") {
  int estimates = 0;
  int wrong = 0;
  for (const Types& types : all_types) {
    for (const int k : {0, 1, 77}) {
      for (const auto& [m, n] : {std::pair{66, 78}, {1, 4096}, {16, 16}}) {
        const Problem problem = problem_of(types, m, n, k, 2);
        const CostModel model(problem, h200, h200.sm_count);
        for (const Kernel& kernel : kernel_table()) {
          if (kernel.config.grouped || !accepts(kernel, problem) || !runs_on(kernel, h200)) continue;
          for (const Schedule& schedule : Schedules(kernel, problem, h200, h200.sm_count)) {
            const double cycles = model.cycles(kernel, schedule);
            ++estimates;
            wrong += std::isfinite(cycles) && cycles > 0 ? 0 : 1;
          }
        }
      }
    }
  }
  CHECK(estimates > 1000);
  CHECK(wrong == 0);
}

TEST_CASE("the hopper rows of a type and form all take the same problems, so the search need ask only one") {
  for (const auto& [kind, form] : {std::pair{Kind::hopper, Form::tiled},
                                   {Kind::gathering, Form::gathering},
                                   {Kind::gathering, Form::fusing}}) {
    int disagreements = 0;
    int taken = 0;
    for_many_problems([&](Problem problem) {
      if (form == Form::fusing) problem.fusion.activation = Activation::gelu;
      std::array<int, 2> answers{};
      for (const Kernel* kernel : rows_of(kind, problem))
        answers.at(accepts(*kernel, problem) ? 1 : 0) += kernel->config.form == form ? 1 : 0;
      disagreements += answers[0] > 0 && answers[1] > 0 ? 1 : 0;
      taken += answers[1] > 0 ? 1 : 0;
    });
    CHECK(disagreements == 0);
    CHECK(taken > 1000);
  }
}

TEST_CASE("a slice of a chip, or a few of its SMs, still has a plan for every awkward shape") {
  for (const auto& [sms, in_clusters] : {std::pair{2, 0}, {7, 4}, {16, 8}, {60, 48}}) {
    const DeviceFacts slice{90, sms, 227 * kib, 228 * kib, in_clusters};
    for (const Types& types : all_types) {
      for_awkward_problems(types, 2, [&](const Problem& problem) {
        CHECK(plan_for(problem, slice, {.workspace_bytes = 32 << 20}).schedule.blocks > 0);
        CHECK(plan_for(problem, h100, {.sm_count_target = slice.sm_count}).schedule.cluster == Shape{});
      });
    }
  }
}

// Run under UBSan, this finds any sum or product of sizes that overflows.
TEST_CASE("sizes at the ends of their range get a plan or a refusal") {
  constexpr std::int64_t largest = std::numeric_limits<int>::max();
  constexpr std::array<std::int64_t, 6> sides{1, 3, 64, 100003, largest - 1031, largest};
  int planned = 0;
  for (const Types& types : all_types) {
    for (std::size_t i = 0; i < std::size_t{216} * 4; ++i) {
      const Problem problem =
          problem_of(types, sides[i % 6], sides[i / 6 % 6], sides[i / 36 % 6], static_cast<int>(i / 216));
      Problem many = problem;
      many.batch = largest;
      for (const DeviceFacts& card : {t4, h100}) {
        for (const Problem& asked : {problem, many}) {
          const std::optional<Plan> plan = choose(asked, card, {.workspace_bytes = 128 << 20});
          if (!plan) continue;
          ++planned;
          if (plan->schedule.blocks <= 0 || !(plan->cycles > 0)) FAIL(plan->kernel->name);
        }
      }
    }
  }
  CHECK(planned > 10000);
}

TEST_CASE("a kernel is never less precise than the caller asked") {
  for (const DeviceFacts& card : cards) {
    INFO(card.arch);
    CHECK(plan_for(problem_of(f16, 4096, 4096, 4096), card).kernel->config.sum == DataType::f32);
    CHECK(plan_for(problem_of(f32, 4096, 4096, 4096), card).kernel->config.family == Family::simt);
    Problem pedantic = problem_of(f16, 4096, 4096, 4096);
    pedantic.pedantic = true;
    CHECK(plan_for(pedantic, card).kernel->config.family == Family::simt);
    for (const int padding : {0, 1}) {
      const Problem long_sum = problem_of(f16out32, 1024, 1024, 65536, 0, padding);
      CHECK(plan_for(long_sum, card).kernel->bounds_drift);
      const Plan split = plan_for(long_sum, card, {.workspace_bytes = 512 << 20});
      CHECK((split.kernel->bounds_drift || long_sum.k / split.schedule.splits <= longest_tensor_core_sum));
    }
  }
}

TEST_CASE("int8 rows take only the problems whose C has the type of their sums") {
  for (const Types& types : {i8, i8acc32f}) {
    int accepting = 0;
    for (const Kernel& kernel : kernel_table()) {
      if (!accepts(kernel, problem_of(types, 256, 256, 256))) continue;
      ++accepting;
      INFO(kernel.name);
      CHECK(kernel.config.sum == types.output);
    }
    CHECK(accepting > 0);
  }
}

TEST_CASE("a forced pattern picks among its rows, or gives nothing") {
  const Problem problem = problem_of(f16, 4096, 4096, 4096);
  for (const char* pattern : {"simt", "volta", "mma_sync_sm75", "mma_sync_sm80", "hopper_64x64x128"}) {
    CHECK(matches(*plan_for(problem, h100, {.kernel = pattern}).kernel, pattern));
  }
  CHECK_FALSE(choose(problem, a100, {.kernel = "hopper"}));
  CHECK_FALSE(choose(problem_of(f16, 4096, 4096, 4096, 0, 1), h100, {.kernel = "hopper_128x256x64"}));
}

TEST_CASE("a persistent grid keeps to the SM count target, and then needs no clusters") {
  for (const int target : {1, 7, 116, 1000}) {
    const Plan plan = plan_for(problem_of(f16, 8192, 8192, 8192), h100, {.sm_count_target = target});
    CHECK(plan.schedule.blocks <= std::min(target, h100.sm_count));
    CHECK(plan.schedule.shares_chip == (target < h100.sm_count));
    if (plan.schedule.shares_chip) CHECK(plan.schedule.cluster == Shape{});
  }
}

TEST_CASE("a batch stays on TMA only if a tensor map can describe it") {
  Problem batch = problem_of(f16, 128, 128, 64, 2);
  batch.batch = 768;
  for (const int stride : {0, 8192, 8193, -8192}) {
    batch.a.entries.stride = stride;
    CHECK(plan_for(batch, h100).kernel->config.needs_alignment == (stride == 0 || stride == 8192));
  }
  batch.a.entries.stride = 0;
  batch.pointer_arrays = true;
  CHECK_FALSE(plan_for(batch, h100).kernel->config.needs_alignment);
}

TEST_CASE("a batch-invariant problem is summed in one order, whatever its n, batch, alignment and scratch") {
  for (const DeviceFacts& card : cards) {
    for (const Types& types : all_types) {
      if (types.compute == Compute::i32) continue;  // exact in any order
      for (const auto& [m, k] : {std::pair{16, 24}, {1024, 4096}, {96, 70000}}) {
        std::optional<Summation> first;
        int others = 0;
        for (int variant = 0; variant < 16; ++variant) {
          for (const int n : {1, 7, 32, 100, 129, 4096}) {
            Problem problem =
                batch_of(problem_of(types, m, n, k, 2, variant % 2), variant & 2 ? 2000 : 1, variant & 4);
            problem.batch_invariant = true;
            const Plan plan = plan_for(problem, card, {.workspace_bytes = variant & 8 ? 128 << 20 : 0});
            if (!first) first = summation_of(*plan.kernel, problem);
            const bool is_split = plan.schedule.splits * plan.schedule.cluster.k > 1;
            others += is_split || summation_of(*plan.kernel, problem) != *first ? 1 : 0;
          }
        }
        INFO(card.arch << ' ' << name_of(types.input) << ' ' << m << " x " << k);
        CHECK(others == 0);
      }
    }
  }
}

TEST_CASE("tiles overlap only where the epilogue cannot read what it writes") {
  constexpr float one = 1;
  Problem problem = batch_of(problem_of(f16, 200, 200, 256), 64);
  problem.scalars = {&one, &one};
  CHECK_FALSE(movable_edges(problem).rows);
  problem.fusion.source.data = &problem;
  CHECK(movable_edges(problem).rows);
  problem.pointer_arrays = true;
  CHECK_FALSE(movable_edges(problem).rows);
  CHECK_FALSE(movable_edges(problem).columns);
}

TEST_CASE("a slice of one entry has no strides, which a tensor map might refuse") {
  Problem problem = batch_of(problem_of(f16, 256, 256, 255, 2), 2);
  problem.fusion.source.stride = problem.fusion.aux.stride = 256 * 256 + 4;
  const Fusion fusion = slice_of(problem, {.a = true, .m = 256, .n = 256, .batch = 1}, 0, 0, 0).fusion;
  CHECK(fusion.source.stride == 0);
  CHECK(fusion.aux.stride == 0);
}

TEST_CASE("sizes are served up to the largest int, and no further") {
  constexpr std::int64_t largest = std::numeric_limits<int>::max();
  CHECK(choose(problem_of(f16, largest, 1, 8, 2), h100, {}));
  CHECK(choose(problem_of(f16, 1, 1, largest, 2), h100, {}));
  CHECK_FALSE(choose(problem_of(f16, largest + 1, 1, 8, 2), h100, {}));
  CHECK_FALSE(choose(problem_of(f16, largest, largest, 8, 2), h100, {}));
}

}  // namespace tgblas
