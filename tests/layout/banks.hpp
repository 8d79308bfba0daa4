// Shared memory has 32 banks of 4-byte words, and each gives one word in a pass.
#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <vector>

namespace tgblas::test {

// How many passes it takes to move `bytes` at each of these offsets together.
inline int passes(const std::vector<int>& offsets, int bytes) {
  std::set<int> words;
  for (const int offset : offsets) {
    for (int byte = 0; byte < bytes; byte += 4) words.insert((offset + byte) / 4);
  }
  std::array<int, 32> in_bank{};
  for (const int word : words) ++in_bank[word % 32];
  return std::ranges::max(in_bank);
}

}  // namespace tgblas::test
