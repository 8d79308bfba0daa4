// Hopper's epilogue for the common case: 16-bit C, and beta = 0.
#pragma once

#include "epilogue/staged_epilogue.hpp"
#include "iterator/scattering_tile_iterator.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

template <class SumMap>
inline constexpr int slice_columns_of = std::min(strip_columns, SumMap::tile_columns);

// A column-major slice is laid out like a congruous operand, and a row-major one like a crosswise one.
template <class SumMap, OutputOrder order>
using SliceLayout = OperandLayout<order == OutputOrder::column_major ? Major::congruous : Major::crosswise, 2,
                                  SumMap::tile_rows, slice_columns_of<SumMap>>;

// take() rounds a warpgroup's sums into half as many registers, which frees the accumulators. The
// slices can then leave one by one while the tensor cores are already at work on the next tile.
// Each goes through one of `buffers` buffers in shared memory, and from there by TMA, or by the
// warpgroup's own stores where TMA cannot reach C. `Destination` knows which. A row-major C must
// take TMA.
template <class Output, class SumMap, OutputOrder order, int buffers, class Destination>
class OverlappedEpilogue {
  static constexpr int slice_columns = slice_columns_of<SumMap>;
  static constexpr int slice_groups = slice_columns / group_rows;
  static constexpr int slices = SumMap::tile_columns / slice_columns;
  using Layout = SliceLayout<SumMap, order>;
  static constexpr bool column_major = order == OutputOrder::column_major;
  static_assert(buffers >= 2 && sizeof(Output) == 2);

 public:
  TG_DEVICE OverlappedEpilogue(Destination c, Scale<float> scale, EpilogueTeam team)
      : c_(c),
        scale_(scale),
        barrier_(team.barrier),
        ring_(team.staging),
        line_offset_(Layout::offset(column_major ? stmatrix_line(team.thread)
                                                 : pitch_linear(order, SumMap::origin(team.thread)))),
        in_first_warp_(isa::broadcast(team.thread) == 0) {}

  // Slices of the tile before must all have left.
  template <class Accumulators>
  TG_DEVICE void take(const Accumulators& sums, RowColumn tile, int layer) {
    TG_UNROLL
    for (int group = 0; group < slices * slice_groups; ++group) {
      TG_UNROLL
      for (int matrix = 0; matrix < 4; ++matrix) {
        const int i = matrix % 2;
        const int j = group * 4 + matrix / 2 * 2;
        held_[group][matrix] = isa::round_pair<Output>(scale_(sums.at(i, j)), scale_(sums.at(i, j + 1)));
      }
    }
    c_.select(layer);
    tile_ = tile;
    const RowColumn extent = c_.matrix().extent;
    const RowColumn left{extent.row - tile.row, extent.column - tile.column};
    const int columns = left.row > 0 ? std::max(0, std::min(left.column, int{SumMap::tile_columns})) : 0;
    slices_left_ = (columns + slice_columns - 1) / slice_columns;
    by_tma_ = !column_major || c_.takes_tma(left.row >= SumMap::tile_rows && columns % slice_columns == 0);
  }

  [[nodiscard]] TG_DEVICE bool has_slices() const { return slices_left_ > 0; }

  // The last slice that is left or, if there is nothing to wait for between them, maybe all.
  TG_DEVICE void send(bool hurries) {
    // With a short K this is most of a tile's time, and each jump costs as much as a slice's stores.
    if (hurries && by_tma_) {
      TG_UNROLL
      for (int slice = 0; slice < slices; ++slice) {
        stage(slice);
        send_by_tma(slice);
        if (slice + 1 == slices_left_) break;
      }
      slices_left_ = 0;
      return;
    }
    with_constant<slices>(--slices_left_, [&](auto slice) { stage(slice); });
    if (by_tma_) {
      send_by_tma(slices_left_);
    } else if constexpr (column_major) {
      scatter(slices_left_);
    }
  }

  // Shared memory must outlive TMA's reads.
  TG_DEVICE void finish() {
    TG_NO_UNROLL
    while (has_slices()) send(true);
    isa::tma_store_wait<0>();
  }

 private:
  // One stmatrix stores a warp's 16 rows of 16 columns; each lane names 8 rows of one column.
  static constexpr PitchLinear stmatrix_line(int thread) {
    const int lane = thread % warp_size;
    return {thread / warp_size * group_rows + lane / 8 % 2 * 8, lane / 16 * 8 + lane % 8};
  }

  TG_DEVICE void stage(int slice) const {
    TG_UNROLL
    for (int group = 0; group < slice_groups; ++group) {
      const isa::Registers<4>& pairs = held_[slice * slice_groups + group];
      if constexpr (column_major) {
        isa::stmatrix_transposed(ring_.stage() + Layout::moved(line_offset_, {0, group * group_rows}), pairs);
      } else {
        TG_UNROLL
        for (int matrix = 0; matrix < 4; ++matrix) {
          const PitchLinear delta{group * group_rows + matrix / 2 * 8, matrix % 2 * 8};
          isa::store_shared(ring_.stage() + Layout::moved(line_offset_, delta), pairs[matrix]);
        }
      }
    }
  }

  TG_DEVICE void send_by_tma(int slice) {
    isa::fence_for_tma();
    meet();
    if (in_first_warp_ && isa::elect_one()) c_.template store_by_tma<Layout>(origin(slice), ring_.stage());
    ring_.advance();
  }

  TG_DEVICE void scatter(int slice) {
    meet();
    // An empty group keeps the wait's count in step with the buffers.
    if constexpr (Destination::mixes_stores) isa::tma_store_commit();
    // Or ptxas would work out the addresses ahead of the main loop, and spill them.
    const int thread = isa::pinned(isa::thread_index()) & (warpgroup_size - 1);
    const OutputMatrix c = c_.matrix();
    ScatteringTileIterator<Layout, warpgroup_size>(
        {c.data, c.ld * bytes_of<Output>, {c.extent.row, c.extent.column}}, origin(slice), thread)
        .store(ring_.stage());
    ring_.advance();
  }

  // After this, the buffer is written and the next one is free. All wait, which saves a branch.
  TG_DEVICE void meet() const {
    isa::tma_store_wait<buffers - 2>();
    isa::sync_group(barrier_, warpgroup_size);
  }

  [[nodiscard]] TG_DEVICE PitchLinear origin(int slice) const {
    return pitch_linear(order, {tile_.row, tile_.column + slice * slice_columns});
  }

  Destination c_;
  Scale<float> scale_;
  int barrier_;
  StageRing<buffers, Layout::bytes> ring_;
  int line_offset_;
  bool in_first_warp_;
  std::array<isa::Registers<4>, std::size_t{slices} * slice_groups> held_{};
  RowColumn tile_;
  int slices_left_ = 0;  // of those that lie inside C
  bool by_tma_ = false;
};

}  // namespace tgblas
