// Congruous and Crosswise, for every size of element and length of line.
#include <bit>

#include "banks.hpp"
#include "layout/operand_layout.hpp"
#include "support/layout_checks.hpp"

namespace tgblas::test {
namespace {

constexpr int lines = 32;

// A layout as data, so that each check is compiled once.
struct Tile {
  Major major{};
  int element_bytes = 0;
  int width_bytes = 0;
  int line_bytes = 0;  // that it should have
  int (*offset)(PitchLinear) = nullptr;
  int (*moved)(int, PitchLinear) = nullptr;
  void (*check_bijection)() = nullptr;

  [[nodiscard]] int byte_offset(int byte, int line) const { return offset({byte / element_bytes, line}); }

  // ldmatrix has no 64-bit elements, and transposes none above 16 bits.
  [[nodiscard]] bool uses_ldmatrix() const { return element_bytes <= (major == Major::congruous ? 2 : 4); }
};

template <int element_bytes, int width_bytes>
void add_both_majors(std::vector<Tile>& tiles, int line_bytes) {
  const auto add = [&]<class Layout>(Layout) {
    tiles.push_back({Layout::major, element_bytes, width_bytes, line_bytes, Layout::offset, Layout::moved,
                     check_bijection<Layout>});
  };
  add(Congruous<element_bytes, width_bytes / element_bytes, lines>{});
  add(Crosswise<element_bytes, lines, width_bytes / element_bytes>{});
}

// One panel of each length of line, then several.
template <int... element_bytes>
std::vector<Tile> tiles_of() {
  std::vector<Tile> tiles;
  (add_both_majors<element_bytes, 32>(tiles, 32), ...);
  (add_both_majors<element_bytes, 64>(tiles, 64), ...);
  (add_both_majors<element_bytes, 128>(tiles, 128), ...);
  (add_both_majors<element_bytes, 96>(tiles, 32), ...);
  (add_both_majors<element_bytes, 192>(tiles, 64), ...);
  (add_both_majors<element_bytes, 256>(tiles, 128), ...);
  return tiles;
}

void for_each_tile(void (*check)(const Tile&)) {
  for (const Tile& tile : tiles_of<1, 2, 4, 8>()) {
    CAPTURE(tile.major, tile.element_bytes, tile.width_bytes);
    check(tile);
  }
}

// Eight neighbouring threads store eight neighbouring chunks. Only TMA fills a tile whose width is
// no power of two, and it goes panel by panel.
int worst_store(const Tile& tile) {
  const bool by_threads = std::has_single_bit(static_cast<unsigned>(tile.width_bytes));
  const int span = by_threads ? tile.width_bytes : tile.line_bytes;
  int worst = 0;
  for (int first = 0; first < tile.width_bytes * lines; first += 128) {
    std::vector<int> offsets;
    for (int byte = first; byte < first + 128; byte += 16) {
      offsets.push_back(tile.byte_offset(byte / (span * lines) * span + byte % span, byte / span % lines));
    }
    worst = std::max(worst, passes(offsets, 16));
  }
  return worst;
}

// ldmatrix takes 16 bytes from each of eight lines, and plain loads 32 bytes from each of four.
int worst_load(const Tile& tile) {
  const int unit = tile.uses_ldmatrix() ? 16 : 32;
  const int height = 128 / unit;
  int worst = 0;
  for (int line = 0; line < lines; line += height) {
    for (int byte = 0; byte < tile.width_bytes; byte += unit) {
      std::vector<int> offsets;
      for (int i = 0; i < 128; i += 16) offsets.push_back(tile.byte_offset(byte + i % unit, line + i / unit));
      worst = std::max(worst, passes(offsets, 16));
    }
  }
  return worst;
}

// Every pair of numbers that share no set bit and add up to less than `end`.
std::vector<std::pair<int, int>> disjoint_pairs(int end) {
  std::vector<std::pair<int, int>> pairs;
  for (int from = 0; from < end; ++from) {
    for (int by = 0; from + by < end; ++by) {
      if ((from & by) == 0) pairs.emplace_back(from, by);
    }
  }
  return pairs;
}

// TMA's swizzles XOR one, two or three bits of an address, from bit 7 up, into those from bit 4 up.
int tma_swizzled(int address, int span) {
  const int mask = span == 32 ? 0b001 : span == 64 ? 0b011 : 0b111;
  return address ^ (address >> 7 & mask) << 4;
}

}  // namespace

TEST_CASE("an operand layout is a bijection") {
  for_each_tile([](const Tile& tile) { tile.check_bijection(); });
}

TEST_CASE("an operand layout keeps each 16-byte chunk whole and aligned") {
  for_each_tile([](const Tile& tile) {
    int wrong = 0;
    for (int line = 0; line < lines; ++line) {
      for (int byte = 0; byte < tile.width_bytes; byte += tile.element_bytes) {
        const int chunk = tile.byte_offset(byte / 16 * 16, line);
        wrong += chunk % 16 == 0 && tile.byte_offset(byte, line) == chunk + byte % 16 ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE("an operand layout is stored and loaded without bank conflicts") {
  for_each_tile([](const Tile& tile) {
    CHECK(worst_store(tile) == 1);
    CHECK(worst_load(tile) == 1);
  });
}

TEST_CASE("layouts that ignore the banks do conflict") {
  const auto unswizzled = [](PitchLinear at) { return at.strided * 128 + at.contiguous * 2; };
  CHECK(worst_load({Major::crosswise, 2, 128, 128, unswizzled}) == 8);

  // The two units cannot stand in for each other.
  CHECK(worst_load({Major::congruous, 4, 128, 128, Crosswise<4, lines, 32>::offset}) == 2);
  CHECK(worst_load({Major::crosswise, 4, 128, 128, Congruous<4, 32, lines>::offset}) == 2);

  const auto transposed = [](PitchLinear at) { return (at.contiguous / 8 * lines + at.strided) * 16; };
  CHECK(worst_store({Major::crosswise, 2, 128, 128, transposed}) == 8);
}

TEST_CASE("moved agrees with offset wherever the two positions share no set bit") {
  for_each_tile([](const Tile& tile) {
    const auto line_pairs = disjoint_pairs(lines);
    int wrong = 0;
    for (const auto& [along, further] : disjoint_pairs(tile.width_bytes / tile.element_bytes)) {
      for (const auto& [line, down] : line_pairs) {
        const int moved = tile.moved(tile.offset({along, line}), {further, down});
        wrong += moved == tile.offset({along + further, line + down}) ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE("the layouts for ldmatrix are TMA's 32, 64 and 128-byte swizzles, one box to a panel") {
  for_each_tile([](const Tile& tile) {
    if (!tile.uses_ldmatrix()) return;
    const int span = tile.line_bytes;
    int wrong = 0;
    for (int line = 0; line < lines; ++line) {
      for (int byte = 0; byte < tile.width_bytes; byte += tile.element_bytes) {
        const int plain = (byte / span * lines + line) * span + byte % span;
        wrong += tile.byte_offset(byte, line) == tma_swizzled(plain, span) ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  });
}

}  // namespace tgblas::test
