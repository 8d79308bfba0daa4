// Who gets which block of a context's own scratch.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <list>
#include <random>
#include <set>
#include <thread>

#include "../shim/count_allocations.hpp"
#include "runtime/scratch.hpp"
#include "stream_control.hpp"

namespace tgblas::test {
namespace {

using isa::sim::BusyStream;
using isa::sim::Graph;

constexpr std::int64_t mib = 1 << 20;
constexpr std::int64_t cap = 16 * mib;
constexpr std::int64_t largest = Scratch::offer(cap);

isa::Stream stream(int index) {
  static std::array<char, 4096> addresses{};
  return &addresses.at(index);
}

struct Fixture {
  // One whole call: its block's address, or null.
  std::byte* call(int on, std::int64_t bytes = largest) const {
    const Scratch::Lease lease = scratch->lend(bytes, stream(on), cap);
    CHECK(scratch->bytes_held() <= cap);
    if (!lease) return nullptr;
    CHECK(lease->bytes >= bytes);
    CHECK(reinterpret_cast<std::uintptr_t>(lease->data) % 256 == 0);
    return lease->data;
  }

  std::unique_ptr<Scratch> scratch = std::make_unique<Scratch>();
};

TEST_CASE_METHOD(Fixture, "a stream keeps its block, even while it is busy, and takes little") {
  const BusyStream busy(stream(0));
  const std::byte* const first = call(0, 1000);
  REQUIRE(first != nullptr);
  CHECK(call(0, 2000) == first);
  CHECK(scratch->bytes_held() == 2 * mib);
}

TEST_CASE_METHOD(Fixture, "busy streams never share, and one too many gets nothing until another finishes") {
  std::list<BusyStream> busy;
  std::vector<std::byte*> blocks;
  for (int i = 0; i < 4; ++i) {
    busy.emplace_back(stream(i));
    blocks.push_back(call(i));
    REQUIRE(blocks.back() != nullptr);
  }
  CHECK(std::set(blocks.begin(), blocks.end()).size() == 4);
  CHECK(call(4) == nullptr);
  busy.pop_back();
  const BusyStream newcomer(stream(4));
  CHECK(call(4) == blocks[3]);
  CHECK(call(3) == nullptr);
}

TEST_CASE_METHOD(Fixture, "a new stream at an old address does not inherit a block that is in use") {
  const BusyStream busy(stream(0));
  const std::byte* const old = call(0);
  isa::sim::replace_stream(stream(0));
  CHECK(call(0) != old);
}

TEST_CASE_METHOD(Fixture, "two calls that enqueue on one stream at once get a block each") {
  const Scratch::Lease first = scratch->lend(mib, stream(0), cap);
  CHECK(call(0, mib) != first->data);
}

TEST_CASE_METHOD(Fixture, "a graph has blocks of its own, one for each branch") {
  const BusyStream busy(stream(0));
  const std::byte* const direct = call(0);
  Graph graph({stream(0), stream(1)});
  const std::byte* const left = call(0);
  const std::byte* const right = call(1);
  CHECK(call(0) == left);
  CHECK(call(1) == right);
  graph.drop_dependencies(stream(0));
  const std::byte* const rewired = call(0);
  CHECK(std::set<const std::byte*>{direct, left, right, rewired, nullptr}.size() == 5);
  graph.end_capture();
  CHECK(call(0) == direct);
}

TEST_CASE_METHOD(Fixture, "a graph's block is taken back when the graph is gone, and not before") {
  std::list<Graph> graphs;
  std::vector<std::byte*> blocks;
  for (int i = 0; i < 4; ++i) {
    graphs.emplace_back(std::vector{stream(0)});
    blocks.push_back(call(0));
    graphs.back().end_capture();
  }
  CHECK(std::set(blocks.begin(), blocks.end()).size() == 4);
  CHECK(call(0, 1) == nullptr);
  scratch->shrink_to(0);
  CHECK(scratch->bytes_held() == cap);
  graphs.pop_front();
  CHECK(call(0) == blocks[0]);
}

TEST_CASE_METHOD(Fixture, "a graph that cannot hold a block gets none, and none is lost") {
  Graph graph({stream(0)});
  graph.refuses_user_objects = true;
  for (int i = 0; i < 10; ++i) CHECK(call(0) == nullptr);
  graph.end_capture();
  CHECK(call(0) != nullptr);
  CHECK(scratch->bytes_held() == largest);
}

TEST_CASE_METHOD(Fixture, "on a full device, only idle blocks can be had") {
  const std::byte* const first = call(0);
  const isa::sim::FullDevice full;
  const BusyStream busy(stream(1));
  CHECK(call(1) == first);
  CHECK(call(0) == nullptr);
}

TEST_CASE_METHOD(Fixture, "the cap does not silt up with finished streams and destroyed graphs") {
  std::minstd_rand random;
  for (int round = 0; round < 3000; ++round) {
    const std::int64_t bytes = std::max<std::int64_t>(1, largest >> (random() % 8));
    isa::sim::replace_stream(stream(0));
    REQUIRE(call(0, bytes) != nullptr);
    Graph first({stream(0)});
    REQUIRE(call(0, bytes) != nullptr);
    first.end_capture();
    const Graph second({stream(1)});
    REQUIRE(call(1, bytes) != nullptr);
  }
  scratch->shrink_to(0);
  CHECK(scratch->bytes_held() == 0);
}

TEST_CASE_METHOD(Fixture, "the table of blocks can fill up, and recovers") {
  constexpr std::int64_t vast_cap = 1024 * mib;
  std::list<BusyStream> busy;
  int lent = 0;
  for (int i = 0; i < 2100; ++i) {
    busy.emplace_back(stream(i));
    if (scratch->lend(1, stream(i), vast_cap)) ++lent;
  }
  CHECK(lent == 2048);
  busy.clear();
  CHECK(scratch->lend(1, stream(3000), vast_cap));
}

TEST_CASE_METHOD(Fixture, "streams that take turns allocate nothing once each has its block") {
  int lent = 0;
  const auto round = [&] {
    for (int i = 0; i < 8; ++i) lent += scratch->lend(mib, stream(i), cap) ? 1 : 0;
  };
  CHECK(count_allocations(round) > 0);
  CHECK(count_allocations(round) == 0);
  CHECK(lent == 16);
}

TEST_CASE_METHOD(Fixture, "threads that fight over too little scratch never hold the same bytes") {
  std::atomic<int> lent = 0;
  std::atomic<int> overwritten = 0;
  {
    std::vector<std::jthread> threads;
    threads.reserve(6);
    for (int thread = 0; thread < 6; ++thread) {
      threads.emplace_back([&, thread] {
        std::minstd_rand random(thread + 1);
        const auto mark = static_cast<std::byte>(thread);
        for (int round = 0; round < 500; ++round) {
          const std::int64_t bytes = largest >> (random() % 4);
          const Scratch::Lease lease = scratch->lend(bytes, stream(static_cast<int>(random() % 5)), cap);
          if (!lease) continue;
          ++lent;
          constexpr std::int64_t step = 64 << 10;
          for (std::int64_t at = 0; at < bytes; at += step) lease->data[at] = mark;
          std::this_thread::yield();
          for (std::int64_t at = 0; at < bytes; at += step) overwritten += lease->data[at] != mark ? 1 : 0;
        }
      });
    }
  }
  CHECK(lent > 500);
  CHECK(overwritten == 0);
}

}  // namespace
}  // namespace tgblas::test
