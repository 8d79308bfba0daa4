#include "iterator/volta_warp_tile_iterator.hpp"
#include "layout/volta_sum_map.hpp"
#include "support/iterator_checks.hpp"

namespace tgblas::test {
namespace {

constexpr Shape large{128, 128, 32};
constexpr Shape small{64, 64, 32};

// Every lane loads what the PTX manual gives it of its quad's 4 x 4: one row if the operand is
// crosswise, and one k if it is congruous. The bits of an element number it.
template <Major major, Shape tile, Shape warps, bool is_a>
void check_operand() {
  using Layout = VoltaLayout<major, is_a ? tile.m : tile.n, tile.k>;
  using SumMap = VoltaSumMap<tile, warps, float, OutputOrder::column_major>;
  constexpr int span = is_a ? SumMap::row_span : SumMap::column_span;
  using Iterator = VoltaWarpTileIterator<Layout, span>;
  check_bijection<Layout>();

  const auto numbered = [](int row, int k) { return Half{static_cast<std::uint16_t>(row * tile.k + k)}; };
  int wrong = 0;
  std::vector<int> loads(Layout::rows * tile.k);
  const BankConflicts conflicts = run_block(SumMap::threads, Layout::bytes, [&](int thread) {
    store_tile<Half, Layout, SumMap::threads>(thread, numbered);
    const int first = is_a ? SumMap::quad_origin(thread).row : SumMap::quad_origin(thread).column;
    const Iterator iterator(first, thread % warp_size);
    for (int k = 0; k < tile.k; k += 4) {
      const auto operands = iterator.load(isa::shared_base(), k / 8)[k / 4 % 2];
      for (int i = 0; i < Iterator::instructions; ++i) {
        const auto halves = std::bit_cast<std::array<Half, 4>>(operands[i]);
        const int row = first + i / 2 * span + i % 2 * 4;
        for (int j = 0; j < 4; ++j) {
          const Half expected = major == Major::crosswise ? numbered(row + thread % 4, k + j)
                                                          : numbered(row + j, k + thread % 4);
          wrong += halves[j].bits == expected.bits ? 0 : 1;
          ++loads[expected.bits];
        }
      }
    }
  });
  CHECK(wrong == 0);
  // Once for each quad pair along the other operand.
  CHECK(std::ranges::count(loads, 2 * (is_a ? warps.n : warps.m)) == std::ssize(loads));
  CHECK(conflicts.stores == 0);
  CHECK(conflicts.loads == 0);
}

template <Shape tile, Shape warps>
void check_operands() {
  CAPTURE(tile.m, tile.n, tile.k);
  check_operand<Major::congruous, tile, warps, true>();
  check_operand<Major::crosswise, tile, warps, true>();
  check_operand<Major::congruous, tile, warps, false>();
  check_operand<Major::crosswise, tile, warps, false>();
}

// Where the PTX manual puts a lane's sum `index` in its quad pair's 8 x 8.
template <class Sum>
RowColumn in_quad_pair(int lane, int index) {
  const int upper = lane < 16 ? 0 : 4;
  if (std::is_same_v<Sum, Half>) return {upper + lane % 4, index};
  return {upper + (lane & 1) + (index & 2), (index & 4) + (lane & 2) + (index & 1)};
}

// Sum (i, j) comes from the register that multiplied its row of A by its row of B.
template <class SumMap, class Sum, OutputOrder order>
void check_sources() {
  int wrong = 0;
  for (int thread = 0; thread < SumMap::threads; ++thread) {
    const auto quad = [&](int in_pair) { return SumMap::quad_origin((thread & ~16) | in_pair / 4 * 16); };
    for (int sum = 0; sum < SumMap::rows * SumMap::columns; ++sum) {
      const int i = sum % SumMap::rows;
      const int j = sum / SumMap::rows;
      const auto [instruction, index] = SumMap::source(i, j);
      auto [of_a, of_b] = in_quad_pair<Sum>(thread % warp_size, index);
      if (order == OutputOrder::column_major) std::swap(of_a, of_b);
      const RowColumn multiplied{
          quad(of_a).row + instruction.row / 2 * SumMap::row_span + instruction.row % 2 * 4 + of_a % 4,
          quad(of_b).column + instruction.column / 2 * SumMap::column_span + instruction.column % 2 * 4 +
              of_b % 4};
      const RowColumn claimed{SumMap::origin(thread).row + SumMap::row_offset(i),
                              SumMap::origin(thread).column + SumMap::column_offset(j)};
      wrong += claimed == multiplied ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

template <class Sum, Shape tile, Shape warps, OutputOrder order = OutputOrder::column_major>
void check_sums() {
  CAPTURE(sizeof(Sum), tile.m, tile.n, order);
  using SumMap = VoltaSumMap<tile, warps, Sum, order>;
  check_sum_map<SumMap>();
  check_sources<SumMap, Sum, order>();
  check_bijection<typename FragmentIterator<SumMap, float, order>::Layout>();
  check_staging<SumMap, float, order>();
}

}  // namespace

TEST_CASE("Volta's layouts carry every element to its lanes without bank conflicts", "[volta]") {
  check_operands<large, Shape{4, 2, 1}>();
  check_operands<small, Shape{2, 2, 1}>();
}

TEST_CASE("Volta's float sums cover the tile once and leave it without bank conflicts", "[volta]") {
  check_sums<float, large, Shape{4, 2, 1}>();
  check_sums<float, small, Shape{2, 2, 1}>();
  check_sums<float, large, Shape{2, 2, 1}, OutputOrder::row_major>();
}

TEST_CASE("Volta's half sums cover the tile once and leave it without bank conflicts", "[volta]") {
  check_sums<Half, large, Shape{4, 2, 1}>();
  check_sums<Half, large, Shape{2, 2, 1}, OutputOrder::row_major>();
}

TEST_CASE("the later chips' crosswise layout would conflict under Volta's loads", "[volta]") {
  using Layout = Crosswise<2, 64, 32>;
  using SumMap = VoltaSumMap<small, Shape{2, 2, 1}, float, OutputOrder::column_major>;
  const BankConflicts conflicts = run_block(SumMap::threads, Layout::bytes, [](int thread) {
    store_tile<Half, Layout, SumMap::threads>(thread, [](int, int) { return Half{}; });
    const VoltaWarpTileIterator<Layout, SumMap::column_span> b(SumMap::quad_origin(thread).column,
                                                               thread % warp_size);
    std::ignore = b.load(isa::shared_base(), 0);
  });
  CHECK(conflicts.loads > 0);
}

}  // namespace tgblas::test
