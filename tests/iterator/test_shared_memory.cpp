// The iterators over shared memory: each element reaches its thread once, without a bank conflict.
#include "iterator/warp_tile_iterator.hpp"
#include "iterator/warpgroup_tile_iterator.hpp"
#include "machine/descriptor.hpp"
#include "support/iterator_checks.hpp"

namespace tgblas::test {
namespace {

using enum Major;

// One map stores vectors that hold their own number, and another map must find each in its place.
template <class Layout>
void check_regular() {
  CAPTURE(Layout::major, Layout::element_bytes, Layout::line_bytes, Layout::panels);
  constexpr PitchLinear shape{Layout::contiguous, Layout::lines};
  constexpr int vector = 16 / Layout::element_bytes;
  using Writers = ThreadMap<shape, 64, vector>;
  using Readers = ThreadMap<shape, 32, vector>;
  const auto number = [](PitchLinear start, PitchLinear delta) {
    const int index = ((start.strided + delta.strided) * Layout::contiguous + start.contiguous) / vector;
    return static_cast<std::uint32_t>(index);
  };
  std::vector<int> found;
  int misplaced = 0;
  const BankConflicts conflicts = run_block(64, Layout::bytes, [&](int thread) {
    typename RegularTileIterator<Layout, Writers>::Fragment stored{};
    for (int i = 0; i < Writers::accesses; ++i)
      stored[i].fill(number(Writers::start(thread), Writers::delta(i)));
    RegularTileIterator<Layout, Writers>(thread).store(isa::shared_base(), stored);
    isa::sync_block();
    if (thread >= 32) return;
    const auto loaded = RegularTileIterator<Layout, Readers>(thread).load(isa::shared_base());
    for (int i = 0; i < Readers::accesses; ++i) {
      misplaced +=
          std::ranges::count(loaded[i], number(Readers::start(thread), Readers::delta(i))) == 4 ? 0 : 1;
      found.push_back(static_cast<int>(loaded[i][0]));
    }
  });
  CHECK(misplaced == 0);
  CHECK(is_each_once(found, Layout::bytes / 16));
  CHECK(conflicts == BankConflicts{});
}

// A byte of an operand tile. One pass labels every byte with its row, and another with its place along K.
struct Place {
  int row = 0;
  int k_byte = 0;
};

template <int size>
std::array<std::uint8_t, size> labelled(bool with_row, int row, int k) {
  std::array<std::uint8_t, size> bytes{};
  for (int i = 0; i < size; ++i) bytes[i] = with_row ? row : k * size + i;
  return bytes;
}

// Where the PTX manual wants byte `index` of a lane's four registers from, in a group's step.
// Paired rows are the one liberty taken, which MmaSumMap undoes.
Place place_in_group(QuarterOrder order, int element_bytes, bool paired, int lane, int index) {
  const int word = index / 4;
  const int row_half = order == QuarterOrder::rows_first ? word % 2 : word / 2;
  const int k_half = order == QuarterOrder::rows_first ? word / 2 : word % 2;
  return {paired ? lane / 4 * 2 + row_half : lane / 4 + 8 * row_half,
          (element_bytes == 8 ? lane % 4 * 8 + k_half * 4 : lane % 4 * 4 + k_half * 16) + index % 4};
}

// Checks the values, and returns the conflicts.
template <class Layout, QuarterOrder order, int row_warps, int k_warps>
BankConflicts run_warps() {
  constexpr int size = Layout::element_bytes;
  constexpr int depth_bytes = Layout::depth * size;
  constexpr int threads = row_warps * k_warps * warp_size;
  CAPTURE(Layout::major, size, Layout::rows, depth_bytes, order, k_warps);
  using Iterator = WarpTileIterator<Layout, order, row_warps, k_warps>;
  BankConflicts conflicts;
  for (const bool with_row : {true, false}) {
    std::vector<int> places;
    int wrong = 0;
    conflicts = run_grid(75, {.threads = threads, .shared_bytes = Layout::bytes}, [&](int thread) {
      store_tile<std::array<std::uint8_t, size>, Layout, threads>(
          thread, [&](int row, int k) { return labelled<size>(with_row, row, k); });
      const int lane = thread % warp_size;
      const int row_warp = thread / warp_size % row_warps;
      const int k_warp = thread / warp_size / row_warps;
      const Iterator iterator(row_warp, k_warp, lane);
      for (int step = 0; step < Iterator::steps; ++step) {
        const auto fragment = iterator.load(isa::shared_base(), step);
        for (int i = 0; i < Iterator::groups * 16; ++i) {
          const Place within = place_in_group(order, size, Iterator::paired, lane, i % 16);
          const int row = (i / 16 * row_warps + row_warp) * 16 + within.row;
          const int k_byte = (step * k_warps + k_warp) * 32 + within.k_byte;
          const auto byte = static_cast<std::uint8_t>(fragment[i / 16][i / 4 % 4] >> (i % 4 * 8));
          wrong += byte == (with_row ? row : k_byte) ? 0 : 1;
          places.push_back(row * depth_bytes + k_byte);
        }
      }
    });
    CHECK(wrong == 0);
    CHECK(is_each_once(places, Layout::bytes));
  }
  return conflicts;
}

// Lines of 32, 64 and 128 bytes and two panels, in both orders, with whole and with sliced K.
template <Major major, int size>
void check_warp_tiles() {
  CAPTURE(major, size);
  using enum QuarterOrder;
  constexpr auto rows = [](int line_bytes, int otherwise) {
    return major == congruous ? std::max(16, line_bytes / size) : otherwise;
  };
  constexpr auto depth = [](int line_bytes, int otherwise) {
    return (major == crosswise ? line_bytes : otherwise) / size;
  };
  constexpr BankConflicts none;
  CHECK(run_warps<OperandLayout<major, size, rows(32, 32), depth(32, 64)>, rows_first, 1, 1>() == none);
  CHECK(run_warps<OperandLayout<major, size, rows(64, 32), depth(64, 128)>, k_first, 1, 2>() == none);
  CHECK(run_warps<OperandLayout<major, size, rows(128, 32), depth(128, 128)>, rows_first, 1, 4>() == none);
  CHECK(run_warps<OperandLayout<major, size, rows(256, 64), depth(256, 128)>, k_first, 2, 2>() == none);
}

struct Unswizzled : Crosswise<2, 32, 64> {
  static constexpr int offset(PitchLinear at) { return at.strided * 128 + at.contiguous * 2; }
  static constexpr int moved(int from, PitchLinear delta) { return from + offset(delta); }
};

// The simulator decodes descriptors after the PTX manual. They must lead it to each chunk once,
// where the layout has it. An instruction takes `rows` rows.
template <class Layout>
void check_descriptors(int rows) {
  CAPTURE(Layout::major, Layout::rows, Layout::depth, rows);
  using Iterator = WarpgroupTileIterator<Layout>;
  constexpr isa::SharedAddress tile = 160 * 1024;
  constexpr isa::SharedAddress cluster_rank_bits = 3 << 24;
  std::vector<int> chunks;
  int misplaced = 0;
  for (int first = 0; first < Layout::rows; first += rows) {
    for (int step = 0; step < Iterator::steps; ++step) {
      const std::uint64_t bits = Iterator(first).load(tile | cluster_rank_bits, step);
      const isa::sim::Descriptor descriptor(bits, Layout::major);
      REQUIRE(descriptor.is_modelled());
      descriptor.for_each_chunk(0, rows, [&](isa::SharedAddress address, int row, int k) {
        const auto offset = static_cast<int>(address - tile);
        misplaced +=
            offset == Layout::offset(pitch_linear(Layout::major, first + row, 16 * step + k)) ? 0 : 1;
        chunks.push_back(offset / 16);
      });
    }
  }
  CHECK(misplaced == 0);
  CHECK(is_each_once(chunks, Layout::bytes / 16));
}

template <Major major>
void check_warpgroup_tiles() {
  check_descriptors<OperandLayout<major, 2, 256, 64>>(wgmma_rows);
  check_descriptors<OperandLayout<major, 2, 256, 64>>(256);
  check_descriptors<OperandLayout<major, 2, 64, 128>>(wgmma_rows);
  check_descriptors<OperandLayout<major, 2, 96, 32>>(96);
  check_descriptors<OperandLayout<major, 2, 48, 16>>(48);
}

template <class SumMap, class Value>
void check_fragments() {
  CAPTURE(sizeof(Value), SumMap::tile_rows, SumMap::tile_columns, SumMap::lane_row_step,
          SumMap::lane_column_step);
  check_staging<SumMap, Value, OutputOrder::column_major>();
  check_staging<SumMap, Value, OutputOrder::row_major>();
  check_staging<SumMap, Value, OutputOrder::interleaved_32>();
}

}  // namespace

TEST_CASE("a RegularTileIterator stores and loads each vector once") {
  check_regular<Crosswise<1, 64, 32>>();
  check_regular<Crosswise<2, 64, 32>>();
  check_regular<Congruous<2, 128, 16>>();
  check_regular<Congruous<4, 32, 16>>();
  check_regular<Crosswise<8, 32, 16>>();
}

TEST_CASE("a StageRing goes round its stages") {
  StageRing<3, 512> ring(1024);
  for (const isa::SharedAddress expected : {1024, 1536, 2048, 1024, 1536, 2048, 1024}) {
    CHECK(ring.stage() == expected);
    ring.advance();
  }
}

TEST_CASE("a WarpTileIterator gives each element to the one lane that mma.sync wants it from") {
  check_warp_tiles<congruous, 1>();
  check_warp_tiles<crosswise, 1>();
  check_warp_tiles<congruous, 2>();
  check_warp_tiles<crosswise, 2>();
  check_warp_tiles<congruous, 4>();
  check_warp_tiles<crosswise, 4>();
  check_warp_tiles<congruous, 8>();
  check_warp_tiles<crosswise, 8>();
}

TEST_CASE("without its swizzle, a tile gives the same values and seven conflicts for each matrix") {
  constexpr int matrices = Unswizzled::bytes / 128;
  CHECK(run_warps<Unswizzled, QuarterOrder::rows_first, 1, 1>() == BankConflicts{.loads = 7 * matrices});
}

TEST_CASE("a WarpgroupTileIterator's descriptors reach each element once") {
  check_warpgroup_tiles<congruous>();
  check_warpgroup_tiles<crosswise>();
}

TEST_CASE("a FragmentIterator brings each sum of mma.sync and wgmma to its place, in every order") {
  constexpr Shape tile{64, 64, 32};
  constexpr Shape warps{2, 2, 1};
  check_fragments<MmaSumMap<tile, warps>, float>();
  check_fragments<MmaSumMap<tile, warps, true, false>, std::int32_t>();
  check_fragments<MmaSumMap<Shape{32, 32, 64}, Shape{1, 1, 4}>, float>();
  check_fragments<MmaSumMap<Shape{64, 96, 64}, Shape{4, 1, 1}>, float>();
  check_fragments<MmaSumMap<Shape{64, 16, 64}, Shape{4, 1, 1}>, float>();
  check_fragments<MmaSumMap<tile, warps>, double>();
  check_fragments<MmaSumMap<tile, warps, false, true>, std::int32_t>();
  check_fragments<MmaSumMap<tile, warps, true, true>, std::int32_t>();
}

}  // namespace tgblas::test
