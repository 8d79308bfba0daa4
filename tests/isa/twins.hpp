// A test of the simulator's strictness is one kernel with a switch: right without it, wrong with it.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <functional>
#include <string>

#include "isa.hpp"
#include "isa/sim/control.hpp"

namespace tgblas::isa::test {

struct Closure {
  const std::function<void()>* body;
};

inline void call_closure(const Closure closure) { (*closure.body)(); }

// Runs `body` as a kernel. Returns the simulator's complaint, or "" if it has none.
inline std::string complaint(const LaunchShape& shape, const std::function<void()>& body) {
  const Closure closure{&body};
  const MaybeError error = launch(entry_of<call_closure>(), shape, &closure, nullptr);
  if (!error) return "";
  CHECK(error->kind == ErrorKind::execution_failed);
  return error->message;
}

// Under several seeds, body(false) is accepted, and body(true) draws a complaint that matches `pattern`.
inline void check_twins(const std::string& pattern, const LaunchShape& shape,
                        const std::function<void(bool wrong)>& body) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const sim::ScopedSettings settings({.seed = seed});
    CHECK_THAT(complaint(shape, [&] { body(false); }), Catch::Matchers::Equals(""));
    CHECK_THAT(complaint(shape, [&] { body(true); }), Catch::Matchers::Matches(".*(" + pattern + ").*"));
  }
}

inline SharedAddress shared(int offset) { return shared_base() + offset; }

// Thread 0 of each block sets up mbarriers at these addresses.
inline void set_up_mbarriers(std::initializer_list<SharedAddress> barriers, int arrivals = 1) {
  if (thread_index() == 0) {
    for (const SharedAddress barrier : barriers) mbarrier_init(barrier, arrivals);
    mbarrier_publish();
  }
  sync_cluster();
}

// A 64 x 64 matrix of halves, which one box covers.
struct Tile {
  static constexpr int bytes = 64 * 128;
  alignas(16) std::array<Half, 64 * 64> data{};
  TensorMap map{};

  [[nodiscard]] TensorMapSpec spec() const { return {data.data(), 128, 2, {64, 64}, {64, 64}, 128}; }

  Tile() {
    const sim::ScopedSettings hopper({});
    REQUIRE_FALSE(encode_tensor_map(spec(), map));
  }
};

// Multiplies the first 64 and 16 lines of the Tile at the start of shared memory.
inline void multiply_tile(std::array<float, 8>& sums, bool accumulate = false) {
  const std::uint64_t descriptor =
      shared_base() / 16 | std::uint64_t{1024 / 16} << 32 | std::uint64_t{1} << 62;
  wgmma<16, Half, Major::crosswise, Major::crosswise>(sums, descriptor, descriptor, accumulate);
}

}  // namespace tgblas::isa::test
