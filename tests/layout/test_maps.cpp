// The maps that deal out elements, sums and tiles: each covers its ground exactly once.
#include <cstdlib>

#include "banks.hpp"
#include "layout/block_order.hpp"
#include "layout/mma_sum_map.hpp"
#include "layout/thread_map.hpp"
#include "support/layout_checks.hpp"

namespace tgblas::test {
namespace {

using enum OutputOrder;

template <PitchLinear shape, int threads, int vector>
void check_thread_map() {
  CAPTURE(shape.contiguous, shape.strided, threads, vector);
  using Map = ThreadMap<shape, threads, vector>;
  std::vector<int> places;
  for (int access = 0; access < Map::accesses; ++access) {
    for (int thread = 0; thread < threads; ++thread) {
      const int line = Map::start(thread).strided + Map::delta(access).strided;
      const int first = Map::start(thread).contiguous + Map::delta(access).contiguous;
      REQUIRE(first + vector <= shape.contiguous);
      for (int i = 0; i < vector; ++i) places.push_back(line * shape.contiguous + first + i);
    }
  }
  CHECK(is_each_once(places, shape.contiguous * shape.strided));
  CHECK(std::ranges::is_sorted(places));  // which is what makes accesses coalesce
}

// The most passes that a warp needs to store one of its sums, `run` neighbours at a time.
template <class SumMap, class Layout, OutputOrder order>
int worst_staging_store(int run) {
  const int bytes = run * Layout::element_bytes;
  const int lanes_per_phase = 128 / bytes;
  int worst = 0;
  for (int first = 0; first < SumMap::threads; first += lanes_per_phase) {
    for (int j = 0; j < SumMap::columns; j += run) {
      for (int i = 0; i < SumMap::rows; ++i) {
        std::vector<int> offsets;
        for (int thread = first; thread < first + lanes_per_phase; ++thread) {
          const auto [row, column] = SumMap::origin(thread);
          offsets.push_back(Layout::offset(
              pitch_linear(order, {row + SumMap::row_offset(i), column + SumMap::column_offset(j)})));
        }
        worst = std::max(worst, passes(offsets, bytes));
      }
    }
  }
  return worst;
}

template <class SumMap, int element_bytes, OutputOrder order>
void check_staging_layout(int run) {
  CAPTURE(element_bytes, order);
  constexpr PitchLinear shape = pitch_linear(order, {SumMap::tile_rows, SumMap::tile_columns});
  using Layout = typename SumMap::template Staging<element_bytes, order, shape>;
  check_bijection<Layout>();
  CHECK(worst_staging_store<SumMap, Layout, order>(run) == 1);
}

template <Shape tile, Shape warps>
void check_plain_and_paired() {
  CAPTURE(tile.m, tile.n);
  check_sum_map<MmaSumMap<tile, warps>>();
  check_sum_map<MmaSumMap<tile, warps, true, false>>();
  check_sum_map<MmaSumMap<tile, warps, false, true>>();
  check_sum_map<MmaSumMap<tile, warps, true, true>>();
}

// The least leading dimension that cuBLAS and cuBLASLt allow.
int tight_ld(OutputOrder order, RowColumn extent) {
  return order == column_major ? extent.row : order == row_major ? extent.column : 32 * extent.row;
}

}  // namespace

TEST_CASE("a thread map covers its tile once, in the order of memory") {
  check_thread_map<PitchLinear{128, 32}, 128, 8>();
  check_thread_map<PitchLinear{32, 64}, 128, 16>();
  check_thread_map<PitchLinear{8, 128}, 128, 4>();
  check_thread_map<PitchLinear{64, 8}, 32, 2>();
  check_thread_map<PitchLinear{96, 16}, 96, 8>();
}

TEST_CASE("a block order takes each tile once, band by band, and never jumps along a band") {
  for (int rows = 1; rows <= 9; ++rows) {
    for (int columns = 1; columns <= 9; ++columns) {
      for (int band = 1; band <= rows; ++band) {
        CAPTURE(rows, columns, band);
        const BlockOrder order{{rows, columns}, band};
        std::vector<int> places;
        int wrong = 0;
        RowColumn last;
        for (int index = 0; index < order.count(); ++index) {
          const RowColumn tile = order.tile(index);
          const bool inside = tile.row >= 0 && tile.row < rows;
          const bool near = tile.row / band >= last.row / band && std::abs(tile.column - last.column) <= 1;
          wrong += inside && near ? 0 : 1;
          places.push_back(tile.column * rows + tile.row);
          last = tile;
        }
        CHECK(wrong == 0);
        CHECK(is_each_once(places, rows * columns));
      }
    }
  }
}

TEST_CASE("an output order places each element once, and is pitch-linear within a strip") {
  constexpr RowColumn extent{7, 96};
  for (const OutputOrder order : {column_major, row_major, interleaved_32}) {
    CAPTURE(order);
    const int ld = tight_ld(order, extent);
    const int padded = ld + 64;
    std::vector<int> places;
    int wrong = 0;
    for (int row = 0; row < extent.row; ++row) {
      for (int column = 0; column < extent.column; ++column) {
        places.push_back(static_cast<int>(element_offset(order, {row, column}, ld)));
        const auto [along, line] = pitch_linear(order, {row, column % strip_columns});
        const std::int64_t strip = element_offset(order, {0, column - column % strip_columns}, padded);
        const std::int64_t expected = strip + line * line_pitch(order, padded) + along;
        wrong += element_offset(order, {row, column}, padded) == expected ? 0 : 1;
      }
    }
    CHECK(is_each_once(places, extent.row * extent.column));
    CHECK(wrong == 0);
  }
}

TEST_CASE("an output order's offsets pass 32 bits") {
  constexpr std::int64_t big = 1 << 30;
  CHECK(element_offset(column_major, {5, 70}, big) == 70 * big + 5);
  CHECK(element_offset(row_major, {5, 70}, big) == 5 * big + 70);
  CHECK(element_offset(interleaved_32, {1 << 30, 70}, 64 * big) == 2 * 64 * big + 32 * big + 6);
}

TEST_CASE("the sums of mma.sync and wgmma cover the tile once") {
  check_plain_and_paired<Shape{128, 128, 32}, Shape{4, 2, 1}>();
  check_plain_and_paired<Shape{32, 32, 64}, Shape{1, 1, 4}>();
  check_plain_and_paired<Shape{64, 96, 64}, Shape{4, 1, 1}>();
}

TEST_CASE("a lane's sums lie where the PTX manual puts those of m16n8") {
  using SumMap = MmaSumMap<Shape{16, 16, 16}, Shape{1, 1, 1}>;
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int c = 0; c < 4; ++c) {
      CHECK(SumMap::origin(lane).row + SumMap::row_offset(c / 2) == (lane >> 2) + (c < 2 ? 0 : 8));
      CHECK(SumMap::origin(lane).column + SumMap::column_offset(c % 2) == lane % 4 * 2 + (c & 1));
    }
  }
}

TEST_CASE("a staging layout is a bijection that takes sums without bank conflicts") {
  constexpr Shape tile{64, 64, 32};
  constexpr Shape warps{2, 2, 1};
  using Plain = MmaSumMap<tile, warps>;
  check_staging_layout<Plain, 4, column_major>(1);
  check_staging_layout<Plain, 8, column_major>(1);
  check_staging_layout<Plain, 4, row_major>(2);
  check_staging_layout<MmaSumMap<tile, warps, false, true>, 4, column_major>(1);

  // An operand's layout would not do: it keeps neighbouring lines apart, not every second one.
  CHECK(worst_staging_store<Plain, Congruous<4, 64, 64>, column_major>(1) == 2);
}

TEST_CASE("a divisor is exact up to the largest int") {
  constexpr int largest = std::numeric_limits<int>::max();
  int wrong = 0;
  for (int bits = 0; bits < 31; ++bits) {
    for (const int value : {1 << bits, (1 << bits) + 1, largest >> bits, (largest >> bits) / 3 + 1}) {
      const int last = largest / value * value;
      for (const int dividend : {0, value - 1, value, last - 1, last, largest})
        wrong += Divisor(value).quotient(dividend) == dividend / value ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

}  // namespace tgblas::test
