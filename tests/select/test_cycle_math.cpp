// The estimates round one float or four at a time.
#include <cmath>

#include "problems.hpp"
#include "select/cycle_math.hpp"

namespace tgblas {

TEST_CASE("rounding agrees with the C library, alone and in lanes") {
  for (const float value :
       {0.0F, 1e-9F, 0.5F, 1.0F, 1.5F, 2.5F, 131.99F, 132.0F, 132.01F, 8388607.5F, 3e9F, 1e18F}) {
    INFO(value);
    CHECK(round_up(value) == std::ceil(value));
    CHECK(round_down(value) == std::floor(value));
    const Lanes lanes{7.25F, value, 0, 9};
    for (int lane = 0; lane < lane_count; ++lane) {
      CHECK(round_up(lanes)[lane] == std::ceil(lanes[lane]));
      CHECK(round_down(lanes)[lane] == std::floor(lanes[lane]));
    }
  }
  CHECK(in_whole(65.0F, 64) == 128);
  CHECK(in_whole(64.0F, 64) == 64);
}

TEST_CASE("the card that the rates are given for has a DRAM speed of exactly 1") {
  CHECK(dram_speed(h200) == 1);
  CHECK(dram_speed_per_sm(h200) == 1);
}

}  // namespace tgblas
