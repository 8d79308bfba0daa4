#include <catch2/catch_test_macros.hpp>
#include <random>

#include "control.hpp"
#include "kernels/tiny/portion.hpp"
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
  schedule.stages = 1;  // Even a few blocks then look ahead.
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
