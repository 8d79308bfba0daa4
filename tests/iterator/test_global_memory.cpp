// The iterators over global memory: each element inside the matrix moves once, and none outside.
#include <cstring>

#include "byte_matrix.hpp"
#include "iterator/accumulator_tile_iterator.hpp"
#include "iterator/tma_tile_iterator.hpp"
#include "support/iterator_checks.hpp"

namespace tgblas::test {
namespace {

template <class Iterator>
void advance_along(Rank rank, Iterator& iterator) {
  rank == Rank::strided ? iterator.template advance<Rank::strided>()
                        : iterator.template advance<Rank::contiguous>();
}

// Adds instead of assigning, so that an element visited twice comes out wrong.
void add_bytes(std::uint8_t* target, const void* source, int count) {
  for (int i = 0; i < count; ++i) target[i] += static_cast<const std::uint8_t*>(source)[i];
}

enum class Move : std::uint8_t { load, copy_async, store };

constexpr int threads = 32;
constexpr int tile_lines = 16;
constexpr int tile_width_bytes = 64;

// Moves the walk's tiles between the matrix and their image.
template <class T, bool aligned>
void move_predicated(Move move, const GlobalMatrix& matrix, const Walk& walk, Bytes& image) {
  using Layout = Crosswise<bytes_of<T>, tile_lines, tile_width_bytes / bytes_of<T>>;
  using Map = ThreadMap<PitchLinear{Layout::contiguous, tile_lines}, threads, 16 / bytes_of<T>>;
  run_grid(80, {.threads = threads, .shared_bytes = Layout::bytes}, [&](int thread) {
    PredicatedTileIterator<T, Map, aligned> iterator(matrix, walk.origin, thread);
    const RegularTileIterator<Layout, Map> shared(thread);
    for (int tile = 0; tile < walk.tiles; ++tile, advance_along(walk.rank, iterator)) {
      const auto in_image = [&](int access) {
        const auto [along, line] = Map::start(thread);
        return &image[walk.index_in_image(tile, {along, line + Map::delta(access).strided}) * bytes_of<T>];
      };
      typename decltype(iterator)::Fragment fragment{};
      if (move == Move::store) {
        for (int i = 0; i < Map::accesses; ++i) std::memcpy(fragment[i].data(), in_image(i), 16);
        iterator.store(fragment);
        continue;
      }
      if (move == Move::load) {
        fragment = iterator.is_interior() && tile == 1 ? iterator.load_unchecked() : iterator.load();
      } else {
        iterator.copy_async(shared, isa::shared_base());
        isa::cp_async_commit();
        isa::cp_async_wait<0>();
        fragment = shared.load(isa::shared_base());
      }
      for (int i = 0; i < Map::accesses; ++i) add_bytes(in_image(i), &fragment[i], 16);
    }
  });
}

struct Mover {
  void (*run)(Move, const GlobalMatrix&, const Walk&, Bytes&);
  int copy_grain = 1;  // An aligned iterator's asynchronous copies read whole vectors.
};

void check_moves(Mover mover, int element_bytes, ByteMatrix matrix, const Walk& walk) {
  CAPTURE(matrix.view().extent.contiguous, matrix.view().extent.strided, walk.rank, walk.tiles);
  for (const Move move : {Move::load, Move::copy_async}) {
    CAPTURE(move);
    const auto guard = matrix.guard(false, move == Move::copy_async ? mover.copy_grain : 1);
    Bytes image(walk.elements() * element_bytes);
    mover.run(move, matrix.view(), walk, image);
    CHECK((image == matrix.image_of(walk)));
  }
  const auto guard = matrix.guard(true);
  Bytes image = random_bytes(walk.elements() * element_bytes, 2);
  const Bytes expected = matrix.bytes_after_storing(walk, image);
  mover.run(Move::store, matrix.view(), walk, image);
  CHECK((matrix.bytes() == expected));
}

// Walks start one tile in. The edge that they follow cuts their tiles anywhere, or leaves nothing.
void check_edges(Mover mover, int element_bytes, Misalignment off) {
  CAPTURE(element_bytes, off.address, off.pitch);
  const int width = tile_width_bytes / element_bytes;
  const PitchLinear shape{width, tile_lines};
  const auto check = [&](PitchLinear extent, Rank rank, int tiles) {
    check_moves(mover, element_bytes, {element_bytes, extent, off}, {shape, shape, rank, tiles});
  };
  for (const int inside : {-1, 0, 1, width / 4 - 1, width / 4, width / 2 + 1, width - 1, width}) {
    check({width + inside, 3 * tile_lines}, Rank::strided, 2);
  }
  for (const int inside : {0, 1, 8, 9, tile_lines})
    check({3 * width, tile_lines + inside}, Rank::contiguous, 2);
  check({2 * width - 3, 2 * tile_lines - 3}, Rank::strided, 1);
}

template <class T>
void check_predicated() {
  check_edges({move_predicated<T, true>, 16}, bytes_of<T>, {});
  check_edges({move_predicated<T, false>}, bytes_of<T>, {});
  for (int off = bytes_of<T>; off < 16; off += bytes_of<T>) {
    check_edges({move_predicated<T, false>}, bytes_of<T>, {.address = off});
    check_edges({move_predicated<T, false>}, bytes_of<T>, {.pitch = off});
  }
}

// Every block of the cluster gets every tile whole, though it asks only for its share.
template <class Layout>
void check_tma_load(ByteMatrix matrix, const Walk& walk, int sharers) {
  CAPTURE(sharers);
  constexpr int size = Layout::element_bytes;
  isa::TensorMap map{};
  REQUIRE_FALSE(TmaTileIterator<Layout>::describe(matrix.view(), Layout::lines / sharers, map));
  std::vector<Bytes> images(sharers, Bytes(walk.elements() * size));
  const auto guard = matrix.guard(false);
  const int shared_bytes = walk.tiles * Layout::bytes + 8;
  run_grid(90, {sharers, threads, shared_bytes, sharers}, [&](int thread) {
    const auto stage = [](int tile) { return isa::shared_base() + tile * Layout::bytes; };
    const isa::SharedAddress barrier = stage(walk.tiles);
    if (thread == 0) isa::mbarrier_init(barrier, 1);
    isa::mbarrier_publish();
    isa::sync_cluster();
    if (thread == 0) {
      const auto ranks = static_cast<std::uint16_t>(sharers > 1 ? (1 << sharers) - 1 : 0);
      TmaTileIterator<Layout> iterator(map, walk.origin,
                                       {isa::cluster_rank() * Layout::lines / sharers, ranks});
      // The phase ends only if exactly this many bytes arrive.
      isa::mbarrier_arrive_expecting(barrier, walk.tiles * Layout::bytes);
      for (int tile = 0; tile < walk.tiles; ++tile, advance_along(walk.rank, iterator)) {
        iterator.copy_async(stage(tile), barrier);
      }
    }
    isa::mbarrier_wait(barrier, 0);
    for (int i = thread * 16 / size; i < walk.elements(); i += threads * 16 / size) {
      const int line = i / Layout::contiguous;
      const int offset = Layout::offset({i % Layout::contiguous, line % Layout::lines});
      const auto chunk = isa::load_shared<isa::Words<16>>(stage(line / Layout::lines) + offset);
      add_bytes(&images[isa::cluster_rank()][i * size], &chunk, 16);
    }
    isa::sync_cluster();
  });
  CHECK(std::ranges::count(images, matrix.image_of(walk)) == sharers);
}

template <class Layout>
void check_tma_store(ByteMatrix matrix, const Walk& walk) {
  constexpr int size = Layout::element_bytes;
  isa::TensorMap map{};
  REQUIRE_FALSE(TmaTileIterator<Layout>::describe(matrix.view(), Layout::lines, map));
  const Bytes image = random_bytes(Layout::bytes, 2);
  const Bytes expected = matrix.bytes_after_storing(walk, image);
  const auto guard = matrix.guard(true);
  run_grid(90, {.threads = threads, .shared_bytes = Layout::bytes}, [&](int thread) {
    for (int i = thread * 16 / size; i < walk.elements(); i += threads * 16 / size) {
      isa::Words<16> chunk{};
      std::memcpy(chunk.data(), &image[i * size], 16);
      const int offset = Layout::offset({i % Layout::contiguous, i / Layout::contiguous});
      isa::store_shared(isa::shared_base() + offset, chunk);
    }
    isa::fence_for_tma();
    isa::sync_block();
    if (thread != 0) return;
    TmaTileIterator<Layout>(map, walk.origin).store_async(isa::shared_base());
    isa::tma_store_wait<0>();
  });
  CHECK((matrix.bytes() == expected));
}

template <class Layout>
void check_tma() {
  CAPTURE(Layout::major, Layout::element_bytes, Layout::line_bytes, Layout::panels);
  constexpr int size = Layout::element_bytes;
  constexpr PitchLinear shape{Layout::contiguous, Layout::lines};
  for (const int sharers : {1, 2, 4}) {
    // The edges cut both tiles of either walk, and differently.
    const ByteMatrix matrix(size, {2 * shape.contiguous + 3, 2 * shape.strided + 5});
    check_tma_load<Layout>(matrix, {shape, {shape.contiguous, 8}, Rank::contiguous, 2}, sharers);
    check_tma_load<Layout>(matrix, {shape, {shape.contiguous + 16, shape.strided}, Rank::strided, 2},
                           sharers);
  }
  // A store is exact only where the edge lies between two chunks.
  check_tma_store<Layout>({size, {2 * shape.contiguous - 16 / size, 2 * shape.strided - 5}}, {shape, shape});
}

// As cuBLAS and cuBLASLt define the orders.
int index_in_c(OutputOrder order, int row, int column, int ld) {
  if (order == OutputOrder::column_major) return row + column * ld;
  return order == OutputOrder::row_major ? row * ld + column : (column >> 5) * ld + row * 32 + (column & 31);
}

// Strips go over all of C and beyond, and add to each element a number that tells its place.
template <class T, OutputOrder order>
void check_accumulator_tiles(RowColumn extent, int ld) {
  CAPTURE(sizeof(T), order, extent.row, extent.column, ld);
  static constexpr RowColumn strip{16, strip_columns};
  using Map = ThreadMap<pitch_linear(order, strip), threads, 16 / bytes_of<Widened<T>>>;
  const auto before = [](int index) { return 1 + index % 251; };
  const auto added = [](int row, int column) { return 1 + (row * 37 + column) % 1499; };
  const int count = index_in_c(order, extent.row, extent.column, ld) + ld;
  std::vector<T> c(count);
  for (int i = 0; i < count; ++i) c[i] = as_input<T>(before(i));
  std::vector<T> expected = c;
  for (int i = 0; i < extent.row * extent.column; ++i) {
    const int index = index_in_c(order, i % extent.row, i / extent.row, ld);
    expected[index] = as_input<T>(before(index) + added(i % extent.row, i / extent.row));
  }

  int nonzero = 0;
  const OutputMatrix matrix{.data = reinterpret_cast<std::byte*>(c.data()), .ld = ld, .extent = extent};
  const auto add_to_strip = [&](RowColumn origin, int thread) {
    const AccumulatorTileIterator<T, order, Map> iterator(matrix, origin, thread);
    auto fragment = iterator.load();
    for (int i = 0; i < Map::accesses * Map::vector; ++i) {
      const auto [row, column] = place_in_strip<Map>(order, thread, i);
      auto& value = fragment[i / Map::vector][i % Map::vector];
      nonzero += value != 0 ? 1 : 0;
      value += static_cast<Widened<T>>(added(origin.row + row, origin.column + column));
    }
    iterator.store(fragment);
  };
  run_block(threads, 0, [&](int thread) {
    for (int row = 0; row < extent.row; row += strip.row) {
      for (int column = 0; column < extent.column; column += strip.column)
        add_to_strip({row, column}, thread);
    }
  });
  CHECK(nonzero == extent.row * extent.column);
  CHECK(std::memcmp(c.data(), expected.data(), count * sizeof(T)) == 0);
}

template <class T>
void check_orders() {
  for (const RowColumn extent : {RowColumn{32, 64}, RowColumn{37, 71}, RowColumn{1, 1}}) {
    for (const int padding : {0, 1, 8}) {
      check_accumulator_tiles<T, OutputOrder::column_major>(extent, extent.row + padding);
      check_accumulator_tiles<T, OutputOrder::row_major>(extent, extent.column + padding);
      check_accumulator_tiles<T, OutputOrder::interleaved_32>(extent, 32 * (extent.row + padding));
    }
  }
}

}  // namespace

TEST_CASE("a PredicatedTileIterator moves exactly what lies inside, at every alignment") {
  check_predicated<std::int8_t>();
  check_predicated<Half>();
  check_predicated<float>();
  check_predicated<double>();
}

TEST_CASE("a TmaTileIterator moves exactly what lies inside, alone or with sharers") {
  check_tma<Crosswise<2, 32, 64>>();
  check_tma<Crosswise<1, 32, 64>>();
  check_tma<Congruous<2, 16, 32>>();
  check_tma<Congruous<2, 96, 32>>();
  check_tma<Congruous<2, 128, 32>>();
}

TEST_CASE("an AccumulatorTileIterator loads and stores each element of C once, in every order") {
  check_orders<Half>();
  check_orders<float>();
  check_orders<std::int32_t>();
  check_orders<double>();
}

}  // namespace tgblas::test
