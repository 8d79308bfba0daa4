// Seeded draws that are the same on every platform, which those of <random>'s distributions are not.
// Make each draw a statement of its own, or put it within braces: the order of a function's arguments is
// open.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "judge/generate.hpp"

namespace tgblas::validation {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  int below(int limit) { return static_cast<int>(random_bits(seed_, draws_++) % limit); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool one_in(int odds) { return below(odds) == 0; }

  // Log-uniform: each value is as likely as its reciprocal says. `least` is at least 1.
  int spread(int least, int most) {
    const auto octave_of = [](int value) {
      return static_cast<int>(std::bit_width(static_cast<unsigned>(value))) - 1;
    };
    while (true) {
      const int low = 1 << between(octave_of(least), octave_of(most));
      const int value = low + below(low);
      if (value >= least && value <= most && below(value) < low) return value;
    }
  }

  int multiple_of(int unit, int least, int most) { return (spread(least, most) + unit / 2) / unit * unit; }

  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return std::data(values)[below(static_cast<int>(values.size()))];
  }

  template <typename Values>
  auto among(const Values& values) {
    return values.at(below(static_cast<int>(values.size())));
  }

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

}  // namespace tgblas::validation
