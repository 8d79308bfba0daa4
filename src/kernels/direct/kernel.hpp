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

  template <bool by_vectors, class Iterator>
  static TG_DEVICE auto load(const Iterator& iterator, int lane) {
    std::array<typename Iterator::Fragment, runs> fragments{};
    TG_UNROLL
    for (int run = 0; run < runs; ++run) {
      const int k = (4 * run + lane % 4) * run_k;
      fragments[run] = by_vectors ? iterator.load_vectors(k) : iterator.packed(iterator.load_elements(k), k);
    }
    return fragments;
  }

  // `first` is the lane's first chunk, and the tile's columns are `period` apart.
  static TG_DEVICE void compute_tile(const FromA& a, const FromB& b, const OutputMatrix& c,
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

  static TG_DEVICE void run(const DirectArguments& arguments) {
    const PlainArguments& gemm = arguments.gemm;
    const DirectTiles& tiles = arguments.tiles;
    const int lane = isa::thread_index() % warp_size;
    const int quad = lane / 4;
    const int warp = isa::block_index() * direct_warps + isa::broadcast(isa::thread_index() / warp_size);
    const int layer = arguments.in_entry.quotient(warp);
    if (layer >= gemm.order.layers) return;
    const int tile = warp - layer * tiles.down * tiles.across.tiles;
    const int across = arguments.down.quotient(tile);
    const int first_column = tiles.across.first_line(across, config.tile.n);
    const int period = tiles.across.period();

    if (looks_up_arguments(gemm)) isa::wait_for_prior_grid();
    const Scale<float> scale(gemm.scale);
    const OutputMatrix c = output_of(gemm, layer);
    const auto [a, b] = strided_operands<config>(gemm, layer, scale.reads_operands());
    const auto column_address = reinterpret_cast<std::uintptr_t>(c.data) + 2 * (first_column * c.ld);
    const auto misalignment = static_cast<int>(column_address & (tiles.boundary_bytes - 1));
    const int first_row = (tile - across * tiles.down) * config.tile.m - misalignment / 2;
    const Rows rows(a, [&](int i) { return first_row + i / 4 * 32 + quad / 2 * 8 + i % 4 * 2 + quad % 2; });
    const Columns columns(b, [&](int j) { return first_column + (8 * j + quad) * period; });
    constexpr bool a_runs_along_k = config.a == Major::crosswise;
    constexpr bool b_runs_along_k = config.b == Major::crosswise;
    const bool has_vectors =
        (!a_runs_along_k || a.has_vectors(run_k)) && (!b_runs_along_k || b.has_vectors(run_k));
    isa::wait_for_prior_grid();
    isa::release_next_grid();
    if (first_row >= c.extent.row) return;

    // One branch for both operands, so that all their loads are in flight at once.
    FromA from_a{};
    FromB from_b{};
    if (scale.reads_operands() && has_vectors) {
      from_b = load<b_runs_along_k>(columns, lane);
      from_a = load<a_runs_along_k>(rows, lane);
    } else if (scale.reads_operands()) {
      from_b = load<false>(columns, lane);
      from_a = load<false>(rows, lane);
    }
    compute_tile(from_a, from_b, c, scale, {first_row + lane % 4 * 8, first_column + quad * period}, period);
  }
};

inline MaybeError launch_direct(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                                isa::Stream stream) {
  const DirectTiles tiles(row.config.tile, problem);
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
