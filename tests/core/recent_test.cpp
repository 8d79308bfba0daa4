#include "core/recent.hpp"

#include <catch2/catch_test_macros.hpp>
#include <thread>
#include <vector>

namespace tgblas {

TEST_CASE("a value is recalled only for its own key, though the hash be the same") {
  Recent<int, int, 2> recent;
  int value = 0;
  CHECK_FALSE(recent.recall(0, 1, value));
  recent.keep(0, 1, 10);
  CHECK_FALSE(recent.recall(0, 2, value));
  CHECK(value == 0);
  CHECK(recent.recall(0, 1, value));
  CHECK(value == 10);
  recent.keep(0, 2, 20);
  CHECK_FALSE(recent.recall(0, 1, value));
}

TEST_CASE("threads that fight over a slot never get another key's value") {
  using Value = std::array<int, 64>;
  Recent<int, Value, 1> recent;
  std::atomic<int> recalled = 0;
  std::atomic<int> wrong = 0;
  {
    std::vector<std::jthread> threads;
    for (const int key : {1, 2, 3}) {
      threads.emplace_back([&, key] {
        Value own{};
        own.fill(key);
        for (int turn = 0; turn < 100000; ++turn) {
          Value value{};
          recent.keep(0, key, own);
          if (!recent.recall(0, key, value)) continue;
          ++recalled;
          wrong += value == own ? 0 : 1;
        }
      });
    }
  }
  CHECK(recalled > 0);
  CHECK(wrong == 0);
}

}  // namespace tgblas
