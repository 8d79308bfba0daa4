// The host's side of the simulator: chips, contexts, seeds and the limits of a launch.
#include <cstdlib>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "twins.hpp"

namespace tgblas::isa::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string message_of(const MaybeError& error) { return error ? error->message : ""; }

std::uint64_t context_id() {
  std::uint64_t id = 0;
  REQUIRE_FALSE(current_context_id(id));
  return id;
}

DeviceFacts facts() {
  DeviceFacts device;
  REQUIRE_FALSE(query_current_device(device));
  return device;
}

// Sets a variable for the length of a scope, and has the simulator read it.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* outer = std::getenv(name)) outer_ = outer;
    setenv(name, value, 1);
    sim::configure_from_environment();
  }

  ~ScopedVariable() {
    outer_ ? setenv(name_, outer_->c_str(), 1) : unsetenv(name_);
    sim::configure_from_environment();
  }

 private:
  const char* name_;
  std::optional<std::string> outer_;
};

std::vector<int> order_of_warps() {
  std::vector<int> order;
  const auto note_warp = [&] {
    if (thread_index() % warp_size == 0) order.push_back(thread_index() / warp_size);
  };
  REQUIRE(complaint({.threads = 256}, note_warp).empty());
  return order;
}

std::vector<int> order_of_warps(std::uint64_t seed) {
  const sim::ScopedSettings settings({.seed = seed});
  return order_of_warps();
}

}  // namespace

TEST_CASE("each chip has its own limit on shared memory") {
  for (const auto& [arch, kib] : {std::pair{70, 96}, {75, 64}, {80, 163}, {86, 99}, {90, 227}}) {
    const sim::ScopedSettings settings({.arch = arch});
    CHECK(facts().arch == arch);
    CHECK(facts().shared_bytes_per_block == kib * 1024);
    CHECK(allow_shared_bytes(entry_of<call_closure>(), kib * 1024 + 1));
    CHECK_FALSE(allow_shared_bytes(entry_of<call_closure>(), kib * 1024));
  }
}

TEST_CASE("a kernel asks for more than 48 KiB anew in each context") {
  const sim::ScopedSettings outer({});
  const LaunchShape large{.shared_bytes = 48 * 1024 + 1};
  const std::uint64_t first = context_id();
  CHECK_THAT(complaint(large, [] {}), ContainsSubstring("is allowed 49152"));
  REQUIRE_FALSE(allow_shared_bytes(entry_of<call_closure>(), large.shared_bytes));
  CHECK(complaint(large, [] {}).empty());
  CHECK(context_id() == first);

  const sim::ScopedSettings inner({});
  CHECK(context_id() != first);
  CHECK_THAT(complaint(large, [] {}), ContainsSubstring("is allowed 49152"));
}

TEST_CASE("the environment picks the chip and the seed") {
  SECTION("the default") {
    const ScopedVariable arch("TGBLAS_SIM_ARCH", "");
    CHECK(facts().arch == 90);
  }
  SECTION("good values") {
    const std::vector<int> expected = order_of_warps(12);
    const ScopedVariable arch("TGBLAS_SIM_ARCH", "75");
    const ScopedVariable seed("TGBLAS_SIM_SEED", "12");
    CHECK(facts().arch == 75);
    CHECK(order_of_warps() == expected);
  }
  SECTION("bad values") {
    std::uint64_t id = 0;
    for (const std::string value : {"89", "90a", "hopper"}) {
      const ScopedVariable arch("TGBLAS_SIM_ARCH", value.c_str());
      CHECK(message_of(current_context_id(id)) ==
            "TGBLAS_SIM_ARCH is '" + value + "', but must be 70, 75, 80, 86 or 90");
    }
    const ScopedVariable seed("TGBLAS_SIM_SEED", "-1");
    CHECK_THAT(message_of(current_context_id(id)), ContainsSubstring("TGBLAS_SIM_SEED is '-1'"));
  }
}

TEST_CASE("an unknown chip changes nothing") {
  const std::uint64_t before = context_id();
  CHECK_THAT(message_of(sim::configure({.arch = 100})), ContainsSubstring("not 100"));
  CHECK(context_id() == before);
}

TEST_CASE("the seed shuffles the warps, the same way each time") {
  std::set<std::vector<int>> orders;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    orders.insert(order_of_warps(seed));
    CHECK(order_of_warps(seed) == order_of_warps(seed));
  }
  CHECK(orders.size() > 4);
}

TEST_CASE("a launch has a shape that the chip accepts") {
  const sim::ScopedSettings hopper({});
  const auto nothing = [] {};
  CHECK(complaint({.blocks = 8, .threads = 1024, .cluster_size = 8}, nothing).empty());
  CHECK_THAT(complaint({.blocks = 0}, nothing), ContainsSubstring("0 blocks"));
  CHECK_THAT(complaint({.threads = 48}, nothing), ContainsSubstring("48 threads"));
  CHECK_THAT(complaint({.threads = 1056}, nothing), ContainsSubstring("1056 threads"));
  CHECK_THAT(complaint({.blocks = 3, .cluster_size = 2}, nothing), ContainsSubstring("clusters of 2"));
  CHECK_THAT(complaint({.blocks = 16, .cluster_size = 16}, nothing), ContainsSubstring("clusters of 16"));
}

TEST_CASE("the encoder of tensor maps has the driver's rules") {
  const sim::ScopedSettings hopper({});
  const Tile tile;
  const auto refusal = [&](auto change) {
    TensorMapSpec spec = tile.spec();
    change(spec);
    TensorMap map{};
    return message_of(encode_tensor_map(spec, map));
  };
  CHECK(refusal([](auto& spec) { spec.box.strided = 256; }).empty());
  CHECK_THAT(refusal([](auto& spec) { spec.box.strided = 257; }), ContainsSubstring("1 to 256"));
  CHECK_THAT(refusal([&](auto& spec) { spec.data = &tile.data[4]; }), ContainsSubstring("16-byte boundary"));
  CHECK_THAT(refusal([](auto& spec) { spec.pitch_bytes = 136; }), ContainsSubstring("multiple of 16"));
  CHECK_THAT(refusal([](auto& spec) { spec.pitch_bytes = 112; }), ContainsSubstring("whole line"));
  CHECK_THAT(refusal([](auto& spec) { spec.extent.strided = 0; }), ContainsSubstring("extent"));
  CHECK_THAT(refusal([](auto& spec) { spec.element_bytes = 3; }), ContainsSubstring("1, 2, 4 or 8"));
  CHECK_THAT(refusal([](auto& spec) { spec.swizzle_bytes = 16; }), ContainsSubstring("32, 64 or 128"));
  CHECK_THAT(refusal([](auto& spec) { spec.swizzle_bytes = 64; }),
             ContainsSubstring("no longer than the swizzle"));
  CHECK(refusal([](auto& spec) { spec.box.contiguous = 24; }).empty());
  CHECK_THAT(refusal([](auto& spec) { spec.box.contiguous = 20; }), ContainsSubstring("whole chunks"));
}

TEST_CASE("several host threads launch at once") {
  constexpr int launches = 50;
  std::array<int, 4> counters{};
  {
    std::vector<std::jthread> host_threads;
    host_threads.reserve(counters.size());
    for (int& counter : counters) {
      host_threads.emplace_back([&counter] {
        const std::function<void()> count = [&] {
          sync_block();
          ++counter;
        };
        const Closure closure{&count};
        for (int i = 0; i < launches; ++i)
          launch(entry_of<call_closure>(), {.threads = 64}, &closure, nullptr);
      });
    }
  }
  for (const int counter : counters) CHECK(counter == launches * 64);
}

}  // namespace tgblas::isa::test
