// For a C with a side of a few elements, at any alignment. Nothing is used twice, so the long operand goes
// from global memory straight into registers. A block's warps split K, and so do a cluster's blocks.
#pragma once

#include "iterator/cluster_inbox.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/common/strided_operand.hpp"
#include "kernels/gemv/congruous_warp.hpp"
#include "kernels/gemv/crosswise_warp.hpp"
#include "layout/divisor.hpp"

namespace tgblas {

struct GemvArguments {
  GemvTiles tiles;
  int cluster_blocks;
  Divisor cluster;
  Divisor across;
  Divisor down;
  bool transposed;
  PlainArguments gemm;  // of the transposed product, if it is, but with C's own `ld`
};

template <GemmConfig config>
struct GemvKernel {
  using Arguments = GemvArguments;
  using Input = TypeOf<config.input>;
  using Warp =
      std::conditional_t<config.a == Major::crosswise, CrosswiseGemvWarp<config>, CongruousGemvWarp<config>>;
  using Sums = typename Warp::Sums;
  using Rows = typename Warp::Rows;
  using Totals = std::array<float, 4>;
  static constexpr int threads = config.warps.k * warp_size;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  // Shared memory is each warp's sums, column by column, and then the inbox. A thread adds up four rows of a
  // column, which are a quarter of the tile apart.
  static constexpr int quarter = config.tile.m / 4;
  static constexpr int column_floats = config.tile.m + 9;
  static constexpr int inbox_offset = config.warps.k * config.tile.n * column_floats * 4;
  static constexpr int shared_bytes = inbox_offset + ClusterInbox::bytes_for(quarter * config.tile.n);
  static_assert(quarter * config.tile.n <= threads);

  static TG_DEVICE isa::SharedAddress place_of(int warp, int row, int column) {
    return isa::shared_base() + ((warp * config.tile.n + column) * column_floats + row) * 4;
  }

  static TG_DEVICE void lay_out(const Sums& sums, int warp, int lane) {
    TG_UNROLL
    for (int i = 0; i < 4 * static_cast<int>(sums.size()); ++i) {
      const int column = lane % 4 * 2 + i % 2;
      isa::store_shared(place_of(warp, Warp::row_of(i / 2, lane / 4), column), sums[i / 4][i % 4]);
    }
  }

  static TG_DEVICE Totals add_up_warps(const Rows& rows, int index) {
    Totals totals{};
    TG_UNROLL
    for (int i = 0; i < 4 * config.warps.k; ++i) {
      const int row = rows.in_warp(index % quarter + i % 4 * quarter, i / 4);
      totals[i % 4] += isa::load_shared<float>(place_of(i / 4, row, index / quarter));
    }
    return totals;
  }

  template <class Output>
  static TG_DEVICE void store(const Totals& totals, const GemvArguments& arguments, const OutputMatrix& c,
                              const Scale<float>& scale, const Rows& rows, int index, int first_column) {
    const auto pitch = static_cast<int>(c.ld) * bytes_of<Output>;
    const int row_bytes = arguments.transposed ? pitch : bytes_of<Output>;
    std::byte* const column = c.data + std::int64_t{first_column + index / quarter} *
                                           (arguments.transposed ? bytes_of<Output> : pitch);
    TG_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int row = rows.in_c(index % quarter + i * quarter);
      const bool exists = static_cast<unsigned>(row) < static_cast<unsigned>(c.extent.row);
      std::byte* const address = column + std::int64_t{row} * row_bytes;
      const Output old = exists && scale.reads_c() ? isa::load_global<Output>(address) : Output{};
      const Output value = rounded_to<Output>(scale(totals[i], widened_to<float>(old)));
      if (exists) isa::store_global(address, value);
    }
  }

  static TG_DEVICE void run(const GemvArguments& arguments) {
    const PlainArguments& gemm = arguments.gemm;
    const int thread = isa::thread_index();
    const int warp = isa::broadcast(thread / warp_size);
    int layer = isa::block_index();
    const auto take = [&](const Divisor& divisor, int count) {
      const int all = layer;
      layer = divisor.quotient(all);
      return all - layer * count;
    };
    const int rank = take(arguments.cluster, arguments.cluster_blocks);
    const int first_column = take(arguments.across, arguments.tiles.across) * config.tile.n;
    const int tile = take(arguments.down, arguments.tiles.down);
    const int columns = std::min(gemm.c.extent.column - first_column, int{config.tile.n});
    const ClusterInbox inbox(isa::shared_base() + inbox_offset, quarter * columns, arguments.cluster_blocks,
                             rank);
    if (inbox.is_used()) {
      if (thread == 0) inbox.open();
      isa::arrive_in_cluster();
    }
    if (looks_up_arguments(gemm)) isa::wait_for_prior_grid();
    const Scale<float> scale(gemm.scale);
    const OutputMatrix c = output_of(gemm, layer);
    const auto [a, b] = strided_operands<config>(gemm, layer, scale.reads_operands());
    const Rows rows(arguments.tiles, tile, a);
    const Warp multiplier(a, b, rows, first_column, warp, thread % warp_size);
    const int k_tiles = scale.reads_operands() ? multiplier.k_tiles() : 0;
    isa::wait_for_prior_grid();
    isa::release_next_grid();

    Sums sums{};
    TG_NO_UNROLL
    for (int k_tile = rank; k_tile < k_tiles; k_tile += arguments.cluster_blocks)
      multiplier.multiply(sums, k_tile);

    lay_out(sums, warp, thread % warp_size);
    isa::sync_block();
    Totals totals{};
    if (thread < quarter * columns) totals = add_up_warps(rows, thread);
    if (inbox.is_used()) {
      isa::wait_for_cluster();
      if (thread < quarter * columns) inbox.send(thread, packed<float>(totals));
    }
    const int index = inbox.first() + thread;
    if (index >= inbox.end()) return;
    if (inbox.is_used()) totals = inbox.sum<float>(index);
    if (c.type == DataType::f32) return store<float>(totals, arguments, c, scale, rows, index, first_column);
    store<Input>(totals, arguments, c, scale, rows, index, first_column);
  }
};

inline MaybeError launch_gemv(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                              isa::Stream stream) {
  const GemvTiles tiles(row.config, problem);
  Problem product = problem;
  if (is_transposed(row.config)) {
    std::swap(product.m, product.n);
    std::swap(product.a, product.b);
  }
  const GemvArguments arguments{.tiles = tiles,
                                .cluster_blocks = schedule.cluster.k,
                                .cluster = Divisor(schedule.cluster.k),
                                .across = Divisor(tiles.across),
                                .down = Divisor(tiles.down),
                                .transposed = is_transposed(row.config),
                                .gemm = plain_arguments(compiled(row.config), product, schedule)};
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks,
                      .threads = row.threads,
                      .shared_bytes = row.shared_bytes,
                      .cluster_size = schedule.cluster.k,
                      .dependent = !schedule.shares_chip},
                     &arguments, stream);
}

template <GemmConfig config>
constexpr KernelRow gemv_row() {
  using Kernel = GemvKernel<config>;
  return {.config = config,
          .threads = Kernel::threads,
          .shared_bytes = Kernel::shared_bytes,
          .alignment_bytes = size_of(config.input),
          .entry = gemm_entry<config, Kernel>(),
          .launch = launch_gemv};
}

}  // namespace tgblas
