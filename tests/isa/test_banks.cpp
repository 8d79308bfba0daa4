// The simulator counts bank conflicts.
#include "twins.hpp"

namespace tgblas::isa::test {
namespace {

using sim::BankConflicts;

BankConflicts conflicts_of(const std::function<void()>& body, int blocks = 1, int threads = warp_size) {
  const sim::ScopedSettings hopper({});
  REQUIRE(complaint({.blocks = blocks, .threads = threads, .shared_bytes = 16384}, body).empty());
  return sim::last_bank_conflicts();
}

SharedAddress strided(int bytes) { return shared(thread_index() * bytes); }

template <class T>
std::int64_t load_conflicts(int stride_bytes) {
  return conflicts_of([&] { load_shared<T>(strided(stride_bytes)); }).loads;
}

}  // namespace

TEST_CASE("words conflict when they share a bank") {
  CHECK(load_conflicts<int>(4) == 0);
  CHECK(load_conflicts<int>(8) == 1);
  CHECK(load_conflicts<int>(128) == 31);
  CHECK(load_conflicts<int>(132) == 0);
}

TEST_CASE("lanes that read the same word do not conflict") {
  CHECK(load_conflicts<int>(0) == 0);
  CHECK(load_conflicts<std::uint8_t>(1) == 0);
  CHECK(load_conflicts<Half>(64) == 15);
}

TEST_CASE("wide accesses conflict only within a phase of 128 bytes") {
  CHECK(load_conflicts<double>(8) == 0);
  CHECK(load_conflicts<double>(16) == 2);
  CHECK(load_conflicts<Words<16>>(16) == 0);
  CHECK(load_conflicts<Words<16>>(32) == 4);
  CHECK(load_conflicts<Words<16>>(144) == 0);
}

TEST_CASE("a swizzle removes the conflicts of ldmatrix and stmatrix") {
  const auto swizzled = [] { return strided(128) + thread_index() % 8 * 16; };
  CHECK(conflicts_of([] { ldmatrix<false>(strided(128)); }) == BankConflicts{.loads = 28});
  CHECK(conflicts_of([] { stmatrix_transposed(strided(128), {}); }) == BankConflicts{.stores = 28});
  CHECK(conflicts_of([&] { ldmatrix<true>(swizzled()); }) == BankConflicts{});
  CHECK(conflicts_of([&] { stmatrix_transposed(swizzled(), {}); }) == BankConflicts{});
}

TEST_CASE("cp_async counts as a store") {
  CHECK(conflicts_of([] { cp_async<16>(strided(64), nullptr, 0); }) == BankConflicts{.stores = 12});
  CHECK(conflicts_of([] { cp_async<16>(strided(16), nullptr, 0); }) == BankConflicts{});
}

TEST_CASE("conflicts add up over instructions, warps and blocks") {
  const auto body = [] {
    store_shared(strided(8), 0);
    sync_block();
    for (int i = 0; i < 3; ++i) load_shared<int>(strided(8));
  };
  CHECK(conflicts_of(body, 5, 64) == BankConflicts{.loads = 30, .stores = 10});
}

TEST_CASE("lanes that skip an access are not paired with the others' next one") {
  CHECK(conflicts_of([] {
          if (thread_index() < 16) load_shared<int>(strided(4) + 192);
          load_shared<int>(strided(4));
        }) == BankConflicts{});
  CHECK(conflicts_of([] {
          if (thread_index() < 4) load_shared<int>(strided(128));
        }) == BankConflicts{.loads = 3});
}

}  // namespace tgblas::isa::test
