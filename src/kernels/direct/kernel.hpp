// For a K that fits one tile. Each warp computes a tile on its own, from global memory to registers and back,
// with no shared memory and no barrier.
#pragma once

#include "epilogue/store_chunk.hpp"
#include "iterator/run_iterator.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/common/strided_operand.hpp"
#include "kernels/direct/geometry.hpp"
#include "layout/divisor.hpp"

namespace tgblas {

struct DirectArguments {
  DirectTiles tiles;
  Divisor down;
  Divisor in_entry;
  PlainArguments gemm;
};

// It multiplies B by A, so that a lane's pairs of sums run down a column of C. Four instructions cover 32
// rows, which are dealt to them so that the lane's four pairs are one chunk.
template <GemmConfig config>
struct DirectKernel {
  using Arguments = DirectArguments;
  using Input = TypeOf<config.input>;
  static constexpr int threads = direct_warps * warp_size;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static constexpr int run_k = std::min(config.tile.k / 4, 8);  // Four lanes share a row.
  static constexpr int runs = config.tile.k / (4 * run_k);
  // Registers for all of such a tile's elements would leave an SM too few warps.
  static constexpr bool is_deep = runs > 1;
  static_assert(!is_deep || (config.a == Major::crosswise && config.b == Major::crosswise));
  static constexpr int lane_rows = config.tile.m / 8;
  static constexpr int lane_columns = config.tile.n / 8;
  using Rows = RunIterator<run_k, lane_rows>;
  using Columns = RunIterator<run_k, lane_columns>;
  using FromA = std::array<typename Rows::Fragment, runs>;
  using FromB = std::array<typename Columns::Fragment, runs>;

  // Of a piece of 32 x 16: a chunk in each of two columns.
  using Sums = std::array<std::array<float, 8>, 2>;

  static TG_DEVICE Sums multiply(const FromA& a, const FromB& b, int piece_down, int piece_across) {
    const auto word = [](const auto& run, int index) { return index < run_k / 2 ? run[index] : 0; };
    Sums sums{};
    TG_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      isa::SumRegisters<float, 4> registers{};
      TG_UNROLL
      for (int k = 0; k < runs * run_k; k += 4) {
        const auto& row = a[k / run_k][4 * piece_down + pair];
        const auto& left = b[k / run_k][2 * piece_across];
        const auto& right = b[k / run_k][2 * piece_across + 1];
        const int first = k % run_k / 2;
        isa::mma<16, 16, Input, float>(
            registers, {left[first], right[first], word(left, first + 1), word(right, first + 1)},
            {row[first], word(row, first + 1)});
      }
      TG_UNROLL
      for (int i = 0; i < 4; ++i) sums[i / 2][2 * pair + i % 2] = registers[i];
    }
    return sums;
  }

  // Both operands together, so that all their loads are in flight at once.
  template <bool by_vectors>
  static TG_DEVICE void load(FromA& a, FromB& b, const Rows& rows, const Columns& columns, int lane) {
    TG_UNROLL
    for (int run = 0; run < runs; ++run) {
      const int k = (4 * run + lane % 4) * run_k;
      const auto load_run = [&](const auto& iterator, Major major) {
        if (by_vectors && major == Major::crosswise) return iterator.load_vectors(k);
        if constexpr (is_deep) {
          return iterator.load_chunks_in_turn(k);
        } else {
          return iterator.packed(iterator.load_elements(k), k);
        }
      };
      b[run] = load_run(columns, config.b);
      a[run] = load_run(rows, config.a);
    }
  }

  // `first` is the lane's first chunk, and the tile's columns are `period` apart.
  static TG_DEVICE void store_products(const FromA& a, const FromB& b, const OutputMatrix& c,
                                       const Scale<float>& scale, RowColumn first, int period) {
    constexpr int pieces_down = config.tile.m / 32;
    const auto pitch = static_cast<int>(2 * c.ld);
    TG_UNROLL
    for (int piece = 0; piece < pieces_down * config.tile.n / 16; ++piece) {
      const Sums sums = multiply(a, b, piece % pieces_down, piece / pieces_down);
      const int row = first.row + piece % pieces_down * 32;
      TG_UNROLL
      for (int half = 0; half < 2; ++half) {
        const int column = first.column + (piece / pieces_down * 16 + 8 * half) * period;
        if (column >= c.extent.column || row >= c.extent.row) continue;
        std::byte* const address = c.data + std::int64_t{row} * 2 + std::int64_t{column} * pitch;
        store_chunk<Input>(address, row, c.extent.row, sums[half], scale);
      }
    }
  }

  struct Entry {
    StridedMatrix a;
    StridedMatrix b;
    OutputMatrix c;
  };

  static TG_DEVICE void do_tile(const Entry& entry, const Scale<float>& scale, RowColumn origin, int period,
                                int lane) {
    const int quad = lane / 4;
    const Rows rows(entry.a,
                    [&](int i) { return origin.row + i / 4 * 32 + quad / 2 * 8 + i % 4 * 2 + quad % 2; });
    const Columns columns(entry.b, [&](int j) { return origin.column + (8 * j + quad) * period; });
    const bool has_vectors = (config.a == Major::congruous || entry.a.has_vectors(run_k)) &&
                             (config.b == Major::congruous || entry.b.has_vectors(run_k));
    isa::wait_for_prior_grid();
    isa::release_next_grid();

    FromA a{};
    FromB b{};
    if (scale.reads_operands() && has_vectors) {
      load<true>(a, b, rows, columns, lane);
    } else if (scale.reads_operands()) {
      load<false>(a, b, rows, columns, lane);
    }
    store_products(a, b, entry.c, scale, {origin.row + lane % 4 * 8, origin.column + quad * period}, period);
  }

  static TG_DEVICE void run(const DirectArguments& arguments) {
    const PlainArguments& gemm = arguments.gemm;
    const DirectTiles& tiles = arguments.tiles;
    const int warp = isa::block_index() * direct_warps + isa::broadcast(isa::thread_index() / warp_size);
    const int layer = arguments.in_entry.quotient(warp);
    if (layer >= gemm.order.layers) return;
    const int strip = warp - layer * tiles.down * tiles.across.tiles;
    const int across = arguments.down.quotient(strip);
    const int column = tiles.across.first_line(across, config.tile.n);

    if (looks_up_arguments(gemm)) isa::wait_for_prior_grid();
    const Scale<float> scale(gemm.scale);
    const OutputMatrix c = output_of(gemm, layer);
    const auto [a, b] = strided_operands<config>(gemm, layer, scale.reads_operands());
    const auto column_address = reinterpret_cast<std::uintptr_t>(c.data) + 2 * (column * c.ld);
    const auto misalignment = static_cast<int>(column_address & (tiles.boundary_bytes - 1));
    const int first_row = (strip - across * tiles.down) * tiles.strip_rows - misalignment / 2;
    const int end = std::min(first_row + tiles.strip_rows, c.extent.row);
    // The lane is pinned, or all of B's addresses would be kept in registers from tile to tile.
    TG_NO_UNROLL
    for (int row = first_row; row < end; row += config.tile.m)
      do_tile({a, b, c}, scale, {row, column}, tiles.across.period(),
              isa::pinned(isa::thread_index()) & (warp_size - 1));
  }
};

inline MaybeError launch_direct(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                                isa::Stream stream) {
  const DirectTiles tiles(row.config.tile, problem, schedule.band);
  const DirectArguments arguments{tiles, Divisor(tiles.down), Divisor(static_cast<int>(tiles.in_entry())),
                                  plain_arguments(row.config, problem, schedule)};
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks, .threads = row.threads, .dependent = !schedule.shares_chip},
                     &arguments, stream);
}

struct Direct {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return {.config = config,
            .threads = DirectKernel<config>::threads,
            .alignment_bytes = size_of(config.input),
            .entry = gemm_entry<config, DirectKernel<config>>(),
            .launch = launch_direct};
  }
};

}  // namespace tgblas
