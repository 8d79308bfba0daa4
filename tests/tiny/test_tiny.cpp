#include <catch2/catch_test_macros.hpp>

#include "../isa/twins.hpp"
#include "dice.hpp"
#include "kernels/tiny/launch.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

void check_exact(const Kernel& kernel, const SpacedBatch& shape) {
  INFO(kernel.name << ": " << describe(shape));
  DeviceFacts device;
  REQUIRE_FALSE(isa::query_current_device(device));
  const Problem problem = problem_of(kernel.config, shape);
  REQUIRE(accepts(kernel, problem));
  Schedule schedule = *Schedules(kernel, problem, device, device.sm_count).begin();
  schedule.blocks_ahead = 1;  // Even a few blocks then look ahead.
  CHECK(run(kernel, schedule, shape) == "exact");
}

}  // namespace

TEST_CASE("every tiny row is exact on tightly packed batches") {
  for_each_tiny_row([](const Kernel& kernel) {
    check_exact(kernel, {.size = {1, 1, 1}, .batch = 75});
    check_exact(kernel, {.size = {3, 3, 3}, .batch = 203});
    check_exact(kernel, {.size = {8, 8, 8}, .batch = 37, .beta = 1});
    check_exact(kernel, {.size = {32, 32, 32}, .batch = 2});
    check_exact(kernel, {.size = {12, 16, 20}, .batch = 11, .pointer_arrays = true});
    check_exact(kernel, {.size = {4, 4, 4}, .batch = 300, .beta = 2, .wide_output = true});
  });
}

TEST_CASE("every tiny row is exact at any size, spacing and alignment") {
  for_each_tiny_row([](const Kernel& kernel) {
    Dice dice(kernel.index);
    const auto side = [&] { return dice.one_in(3) ? 8 * dice.up_to(4) : dice.up_to(dice.among({6, 32})); };
    for (int turn = 0; turn < 12; ++turn) {
      const Shape size{side(), side(), side()};
      check_exact(kernel, dice.batch_of(size, dice.up_to(3 + 2000 / (size.m * size.n + size.k))));
    }
  });
}

TEST_CASE("every tiny row is exact with a long side cut into pieces") {
  for_each_tiny_row([](const Kernel& kernel) {
    Dice dice(kernel.index);
    for (const Shape size : {Shape{4100 + dice.up_to(64), dice.up_to(3), dice.up_to(4)},
                             Shape{dice.up_to(3), 4100 + dice.up_to(64), dice.up_to(4)}}) {
      const SpacedBatch shape = dice.batch_of(size, dice.up_to(2));
      REQUIRE(portion_of(kernel.config, problem_of(kernel.config, shape), 1 << 12).pieces > 1);
      check_exact(kernel, shape);
    }
  });
}

TEST_CASE("every tiny row is exact with more tiles in an entry than it has workers") {
  for_each_tiny_row([](const Kernel& kernel) {
    const SpacedBatch shape{.size = {33, 170, 3}, .batch = 2, .beta = -1};
    const Problem problem = problem_of(kernel.config, shape);
    const Schedule schedule{.cluster = {}, .portion_bytes = 46 * 1024};
    REQUIRE(tiles_in(kernel.config, portion_of(kernel.config, problem, schedule.portion_bytes).extent) >
            tiny_workers(kernel.config));
    INFO(kernel.name);
    CHECK(run(kernel, schedule, shape) == "exact");
    check_exact(kernel, {.size = {64, 16, 64}});
    check_exact(kernel, {.size = {300, 1, 64}, .batch = 2});
  });
}

TEST_CASE("whatever a tiny row accepts fits in its shared memory, and its blocks cover the batch") {
  constexpr DeviceFacts card{90, 132, 227 * 1024, 228 * 1024};
  constexpr Complex<double> zero{};
  for_each_tiny_row([&](const Kernel& kernel) {
    Dice dice(kernel.index);
    int accepted = 0;
    int wrong = 0;
    for (int turn = 0; turn < 2000; ++turn) {
      const int other = dice.up_to(dice.among({3, 64}));
      const int side = dice.up_to(dice.among({3, 64, 5000, 1 << 24}));
      const int k = dice.up_to(dice.among({3, 64}));
      const Shape size = dice.one_in(2) ? Shape{side, other, k} : Shape{other, side, k};
      Problem problem = problem_of(kernel.config, dice.batch_of(size, side < 5000 ? dice.up_to(1 << 20) : 1));
      problem.scalars = {&zero, &zero};
      if (!accepts(kernel, problem)) continue;
      for (const Schedule& schedule : Schedules(kernel, problem, card, card.sm_count)) {
        const auto [shape, arguments] = tiny_launch(kernel.config, problem, schedule);
        const auto sums = [](const TinyPart& part) {
          return std::int64_t{part.entries} * part.extent.row * part.extent.column;
        };
        const int lasts = arguments.pieces > 1 ? static_cast<int>(problem.batch) : 1;
        const std::int64_t covered =
            (shape.blocks - lasts) * sums(arguments.usual) + lasts * sums(arguments.last);
        ++accepted;
        wrong += shape.shared_bytes > kernel.shared_bytes || covered != problem.batch * problem.m * problem.n
                     ? 1
                     : 0;
      }
    }
    INFO(kernel.name);
    CHECK(accepted > 1000);
    CHECK(wrong == 0);
  });
}

TEST_CASE("a small divisor is exact on both sides of each multiple") {
  int wrong = 0;
  for (unsigned value = 1; value < 1 << 16; ++value) {
    const SmallDivisor divisor(static_cast<int>(value));
    for (unsigned multiple = value; multiple < 1 << 16; multiple += value) {
      for (const unsigned dividend : {multiple - 1, multiple}) {
        const auto [quotient, remainder] = divisor.divide(dividend);
        wrong += quotient != dividend / value || remainder != dividend % value ? 1 : 0;
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a prefetch keeps the rules of a load") {
  alignas(16) static const std::array<std::byte, 64> data{};
  const isa::sim::ScopedGlobalRanges ranges({{data.data(), data.size()}});
  isa::test::check_twins("out-of-bounds prefetch_range", {},
                         [](bool wrong) { isa::prefetch_range(data.data() + 16, wrong ? 64 : 48); });
  isa::test::check_twins("misaligned prefetch_range", {},
                         [](bool wrong) { isa::prefetch_range(data.data() + (wrong ? 8 : 16), 16); });
  isa::test::check_twins("multiple of 16 bytes", {},
                         [](bool wrong) { isa::prefetch_range(data.data(), wrong ? 24 : 32); });
}

TEST_CASE("a prefetch need not wait for the prior grid, though a load must") {
  alignas(16) static const std::array<std::byte, 16> data{};
  isa::test::check_twins("before wait_for_prior_grid", {.dependent = true}, [](bool wrong) {
    isa::prefetch_range(data.data(), 16);
    if (wrong) isa::load_global<int>(data.data());
  });
}

TEST_CASE("a bulk copy takes whole chunks inside its operand") {
  alignas(16) static std::array<std::byte, 64> data{};
  const isa::sim::ScopedGlobalRanges ranges({{data.data(), data.size(), true}});
  const auto check = [](const char* complaint, int shared_offset, int global_offset, int bytes) {
    isa::test::check_twins(complaint, {.shared_bytes = 128}, [&](bool wrong) {
      isa::bulk_store(data.data() + (wrong ? global_offset : 0), isa::test::shared(wrong ? shared_offset : 0),
                      wrong ? bytes : 64);
      isa::tma_store_commit();
      isa::tma_store_wait<0>();
    });
  };
  check("misaligned bulk_store at shared", 8, 0, 16);
  check("misaligned bulk_store of", 0, 8, 16);
  check("multiple of 16 bytes", 0, 0, 24);
  check("out-of-bounds bulk_store", 0, 16, 64);
}

TEST_CASE("no tiny row reads A, B or their pointers without a product to form") {
  for_each_tiny_row([](const Kernel& kernel) {
    for (const bool pointer_arrays : {false, true}) {
      check_exact(kernel, {.size = {5, 7, 3},
                           .batch = 9,
                           .pointer_arrays = pointer_arrays,
                           .alpha = 0,
                           .beta = 2,
                           .device_scalars = true});
      check_exact(kernel, {.size = {8, 3, 0}, .batch = 9, .pointer_arrays = pointer_arrays});
    }
  });
}

}  // namespace tgblas::test
