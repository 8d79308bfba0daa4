#include <catch2/catch_test_macros.hpp>
#include <random>

#include "../isa/twins.hpp"
#include "control.hpp"
#include "kernels/tiny/launch.hpp"
#include "select/candidates.hpp"
#include "spaced_batch.hpp"

namespace tgblas::test {
namespace {

// Each on the oldest chip that has its instructions.
template <class Visit>
void for_each_tiny_row(Visit visit) {
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.family != Family::tiny) continue;
    ++rows;
    const isa::sim::ScopedSettings chip(
        {.arch = kernel.config.arch, .seed = static_cast<std::uint64_t>(kernel.index)});
    visit(kernel);
  }
  CHECK(rows > 0);
}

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

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}

  int up_to(int most) { return 1 + static_cast<int>(random_() % most); }
  bool one_in(int count) { return up_to(count) == 1; }
  int among(std::initializer_list<int> values) { return values.begin()[random_() % values.size()]; }

  SpacedBatch batch_of(Shape size, int batch) {
    const auto spacing = [&](int direction) {
      return Spacing{among({0, 0, 0, 1, 3, 8, 21}), among({0, 0, 0, 1, 8, 37}), direction, among({1, 16})};
    };
    return {.size = size,
            .batch = batch,
            .a = spacing(among({1, 1, 1, 0, -1})),
            .b = spacing(among({1, 1, 1, 0, -1})),
            .c = spacing(among({1, 1, -1})),
            .pointer_arrays = one_in(3),
            .alpha = among({1, -2}),
            .beta = among({0, 3}),
            .device_scalars = one_in(2),
            .wide_output = one_in(3),
            .conjugate_a = one_in(2),
            .conjugate_b = one_in(2)};
  }

 private:
  std::mt19937 random_;
};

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
