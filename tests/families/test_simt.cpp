#include <set>

#include "iterator/skewed_tile_iterator.hpp"
#include "layout/simt_sum_map.hpp"
#include "support/iterator_checks.hpp"

namespace tgblas::test {
namespace {

template <class Layout>
void check_places() {
  std::set<int> offsets;
  for (int row = 0; row < Layout::rows; ++row) {
    for (int k = 0; k < Layout::depth; ++k) offsets.insert(Layout::offset(row, k));
  }
  CHECK(offsets.size() == Layout::rows * Layout::depth);
  CHECK(std::ranges::all_of(offsets, [](int offset) { return offset % Layout::element_bytes == 0; }));
  CHECK(*offsets.begin() == 0);
  CHECK(*offsets.rbegin() < Layout::bytes);
}

// An int8 cannot tell a row and a k at once, so a tile tells one or the other. Some are negative.
int label(bool of_row, int row, int k) { return (of_row ? row : k) - 5; }

// Every thread loads, at every step, the elements that its sums need.
template <class Input, class Sum, Major major, Shape tile, Shape warps, bool is_a>
void check_operand() {
  using Layout = SkewedTile<Input, major, is_a ? tile.m : tile.n, tile.k, Sum>;
  using SumMap = SimtSumMap<tile, warps, Layout::vector>;
  using Iterator = SimtWarpTileIterator<Layout, is_a ? SumMap::row_span : SumMap::column_span, warps.k>;
  constexpr int count = is_a ? SumMap::rows : SumMap::columns;
  check_places<Layout>();

  for (const bool of_row : {true, false}) {
    int right = 0;
    const BankConflicts conflicts = run_block(SumMap::threads, Layout::bytes, [&](int thread) {
      store_tile<Input, Layout, SumMap::threads>(
          thread, [&](int row, int k) { return as_input<Input>(label(of_row, row, k)); });
      const int first = is_a ? SumMap::origin(thread).row : SumMap::origin(thread).column;
      const Iterator iterator(first, SumMap::k_slice(thread));
      for (int step = 0; step < Iterator::steps; ++step) {
        const auto fragment = iterator.load(isa::shared_base(), step);
        for (int i = 0; i < count; ++i) {
          const int row = first + (is_a ? SumMap::row_offset(i) : SumMap::column_offset(i));
          const int k = SumMap::k_slice(thread) * Iterator::steps + step;
          right += fragment[i] == as_input<Sum>(label(of_row, row, k)) ? 1 : 0;
        }
      }
    });
    CHECK(right == SumMap::threads * count * tile.k / warps.k);
    CHECK(conflicts.stores == 0);
    CHECK(conflicts.loads == 0);
  }
}

template <class Input, Shape tile, Shape warps, class Sum = Widened<Input>>
void check_operands() {
  CAPTURE(sizeof(Input), tile.m, tile.n, tile.k);
  check_operand<Input, Sum, Major::congruous, tile, warps, true>();
  check_operand<Input, Sum, Major::crosswise, tile, warps, true>();
  check_operand<Input, Sum, Major::congruous, tile, warps, false>();
  check_operand<Input, Sum, Major::crosswise, tile, warps, false>();
}

template <class Value, Shape tile, Shape warps>
void check_sums() {
  CAPTURE(sizeof(Value), tile.m, tile.n);
  using SumMap = SimtSumMap<tile, warps, 16 / bytes_of<Value>>;
  check_sum_map<SumMap>();
  check_staging<SumMap, Value, OutputOrder::column_major>();
  check_staging<SumMap, Value, OutputOrder::row_major>();
}

}  // namespace

TEST_CASE("a skewed tile carries every element to its threads without bank conflicts", "[simt]") {
  check_operands<float, Shape{128, 128, 8}, Shape{2, 2, 1}>();
  check_operands<float, Shape{64, 32, 32}, Shape{1, 1, 4}>();
  check_operands<Half, Shape{64, 64, 16}, Shape{2, 2, 1}>();
  check_operands<std::int8_t, Shape{64, 64, 16}, Shape{2, 2, 1}>();
  check_operands<double, Shape{64, 64, 8}, Shape{2, 2, 1}>();
  check_operands<std::int8_t, Shape{64, 64, 16}, Shape{2, 2, 1}, float>();
  check_operands<Complex<std::int8_t>, Shape{64, 64, 8}, Shape{2, 2, 1}>();
  check_operands<Complex<float>, Shape{64, 64, 8}, Shape{2, 2, 1}>();
  check_operands<Complex<double>, Shape{64, 32, 8}, Shape{2, 2, 1}>();
}

TEST_CASE("a complex int8 is widened before it is conjugated, so that -128 changes its sign", "[simt]") {
  using Input = Complex<std::int8_t>;
  using Layout = SkewedTile<Input, Major::congruous, 64, 2>;
  using Map = ThreadMap<PitchLinear{64, 2}, warp_size, Layout::vector>;
  using Iterator = RegularTileIterator<Layout, Map>;
  std::array<Input, 4> elements{};
  elements.fill({127, -128});
  int right = 0;
  run_block(warp_size, Layout::bytes, [&](int thread) {
    Iterator(thread).store<true>(isa::shared_base(), std::bit_cast<Iterator::Fragment>(elements));
    isa::sync_block();
    const auto stored = isa::load_shared<Complex<float>>(isa::shared_base() + Layout::offset(thread, 1));
    right += stored == Complex<float>{127, 128} ? 1 : 0;
  });
  CHECK(right == warp_size);
}

TEST_CASE("SIMT sums cover the tile once and leave it without bank conflicts", "[simt]") {
  check_sums<float, Shape{128, 128, 8}, Shape{2, 2, 1}>();
  check_sums<float, Shape{64, 32, 32}, Shape{1, 1, 4}>();
  check_sums<std::int32_t, Shape{64, 64, 16}, Shape{2, 2, 1}>();
  check_sums<double, Shape{64, 64, 8}, Shape{2, 2, 1}>();
  check_sums<Complex<float>, Shape{64, 64, 8}, Shape{2, 2, 1}>();
  check_sums<Complex<double>, Shape{64, 32, 8}, Shape{2, 2, 1}>();
}

}  // namespace tgblas::test
