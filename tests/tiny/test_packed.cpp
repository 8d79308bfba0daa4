#include <catch2/catch_test_macros.hpp>

#include "dice.hpp"
#include "kernels/tiny/packed_launch.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

template <class Visit>
void for_each_packed_row(Visit visit) {
  for_each_tiny_row(visit, true);
}

// Portions of `rounds` entries for each worker, so that a small batch goes round the stages.
void check_exact(const Kernel& kernel, const SpacedBatch& shape, int blocks = 1, int stages = 2,
                 int rounds = 1) {
  INFO(kernel.name << " in " << blocks << " blocks of " << stages << " stages: " << describe(shape));
  const Problem problem = problem_of(kernel.config, shape);
  REQUIRE(accepts(kernel, problem));
  const int stage_bytes = rounds * least_packed_stage_bytes(kernel.config, problem);
  REQUIRE(stages * stage_bytes <= kernel.shared_bytes);
  CHECK(run(kernel, {.cluster = {}, .blocks = blocks, .stages = stages, .portion_bytes = stage_bytes},
            shape) == "exact");
}

}  // namespace

TEST_CASE("every packed row is exact with sides of 1 and of 32") {
  for_each_packed_row([](const Kernel& kernel) {
    check_exact(kernel, {.size = {1, 1, 1}, .batch = 75}, 1, 2, 9);
    check_exact(kernel, {.size = {32, 32, 32}, .batch = 5, .beta = 1});
    check_exact(kernel, {.size = {17, 31, 29}, .batch = 1}, 2, 3);
    check_exact(kernel, {.size = {9, 7, 5}, .batch = 41, .wide_output = true}, 2, 3);
  });
}

TEST_CASE("every packed row is exact with up to four tiles in any order, and with the longest k") {
  for_each_packed_row([](const Kernel& kernel) {
    const Shape& tile = kernel.config.tile;
    Dice dice(kernel.index);
    for (const Shape size : {Shape{4 * tile.m, 3, 7},
                             {2 * tile.m + 1, tile.n, 33},
                             {5, 3 * tile.n - 1, 18},
                             {1, 4 * tile.n, 9},
                             {2 * tile.m, 2 * tile.n - 1, 35},
                             {3, tile.n + 1, 128}}) {
      SpacedBatch shape = dice.batch_of(size, 4 + dice.up_to(5));
      shape.a.line_gap = shape.b.line_gap = shape.c.line_gap = 0;
      check_exact(kernel, shape, dice.up_to(2), size.k < 128 ? 1 + dice.up_to(2) : 2);
    }
  });
}

TEST_CASE("every packed row is exact at any size up to 32, stride and alignment") {
  for_each_packed_row([](const Kernel& kernel) {
    Dice dice(kernel.index);
    const auto side = [&] { return dice.up_to(dice.among({6, 16, 32})); };
    for (int turn = 0; turn < 16; ++turn) {
      const Shape size{side(), side(), side()};
      SpacedBatch shape = dice.batch_of(size, dice.up_to(12 + 6000 / (size.m * size.n + 100)));
      shape.a.line_gap = shape.b.line_gap = shape.c.line_gap = 0;
      shape.shuffled = dice.one_in(2);
      const bool is_small = std::max({size.m, size.n, size.k}) <= 16;
      check_exact(kernel, shape, dice.up_to(3), is_small ? 1 + dice.up_to(2) : 2,
                  is_small ? dice.up_to(1) : 1);
    }
  });
}

// Nothing may be read before the first entry, after the last, or in a gap.
TEST_CASE("every packed row is exact where pointers lead to entries that follow each other") {
  for_each_packed_row([](const Kernel& kernel) {
    constexpr Spacing odd{.alignment_bytes = 1};
    SpacedBatch shape{.size = {5, 7, 5},
                      .batch = 37,
                      .a = odd,
                      .b = odd,
                      .c = odd,
                      .pointer_arrays = true,
                      .shuffled = false};
    check_exact(kernel, shape, 2, 3);
    shape.beta = 2;
    shape.b.entry_gap = 1;
    check_exact(kernel, shape, 1, 2, 3);
  });
}

TEST_CASE("no packed row reads A, B or their pointers without a product to form") {
  for_each_packed_row([](const Kernel& kernel) {
    for (const bool pointer_arrays : {false, true}) {
      for (const bool device_scalars : {false, true}) {
        check_exact(kernel, {.size = {5, 7, 9},
                             .batch = 19,
                             .pointer_arrays = pointer_arrays,
                             .alpha = 0,
                             .beta = 2,
                             .device_scalars = device_scalars});
      }
    }
  });
}

TEST_CASE("a packed row takes no gaps between lines nor more tiles than workers, and its plans fit an SM") {
  constexpr DeviceFacts card{90, 132, 227 * 1024, 228 * 1024};
  for_each_packed_row([&](const Kernel& kernel) {
    constexpr Spacing gap{.line_gap = 1};
    for (const SpacedBatch& shape :
         {SpacedBatch{.size = {8, 8, 8}, .batch = 9, .a = gap},
          {.size = {8, 8, 8}, .batch = 9, .b = gap},
          {.size = {8, 8, 8}, .batch = 9, .c = gap},
          {.size = {8, 8, 129}, .batch = 9},
          {.size = {4 * kernel.config.tile.m + 1, 1, 8}, .batch = 9},
          {.size = {2 * kernel.config.tile.m + 1, kernel.config.tile.n + 1, 8}, .batch = 9}})
      CHECK_FALSE(accepts(kernel, problem_of(kernel.config, shape)));

    Dice dice(kernel.index);
    int accepted = 0;
    int planned = 0;
    int wrong = 0;
    for (int turn = 0; turn < 2000; ++turn) {
      const auto side = [&] {
        return dice.one_in(3) ? dice.among({16, 32}) : dice.up_to(dice.among({32, 128}));
      };
      const Problem problem = problem_of(kernel.config, {.size = {side(), side(), side()},
                                                         .batch = dice.up_to(dice.among({9, 1 << 30})),
                                                         .wide_output = true});
      if (!accepts(kernel, problem)) {
        wrong += std::max({problem.m, problem.n, problem.k}) <= 32 ? 1 : 0;
        continue;
      }
      ++accepted;
      for (const Schedule& schedule : Schedules(kernel, problem, card, card.sm_count)) {
        const int entries = packed_entries(kernel.config, problem, schedule.portion_bytes);
        const bool fits = schedule.stages * schedule.portion_bytes <= kernel.shared_bytes &&
                          schedule.portion_bytes % 16 == 0 && schedule.stages >= 2 && entries > 0;
        ++planned;
        wrong += fits && schedule.blocks <= ceil_div<std::int64_t>(problem.batch, entries) ? 0 : 1;
      }
    }
    INFO(kernel.name);
    CHECK(accepted > 1000);
    CHECK(planned == accepted);
    CHECK(wrong == 0);
  });
}

}  // namespace tgblas::test
