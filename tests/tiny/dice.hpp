// The rows and the random batches that the tiny family's tests go through.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "control.hpp"
#include "kernels/table.hpp"
#include "spaced_batch.hpp"

namespace tgblas::test {

// Each on the oldest chip that has its instructions.
template <class Visit>
void for_each_tiny_row(Visit visit, bool packed = false) {
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.family != Family::tiny || is_packed(kernel.config) != packed) continue;
    ++rows;
    const isa::sim::ScopedSettings chip(
        {.arch = kernel.config.arch, .seed = static_cast<std::uint64_t>(kernel.index)});
    visit(kernel);
  }
  CHECK(rows > 0);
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

}  // namespace tgblas::test
