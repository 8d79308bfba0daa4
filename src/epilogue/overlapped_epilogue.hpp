// Hopper's epilogue for the common case: 16-bit, column-major C, and beta = 0.
#pragma once

#include "epilogue/staged_epilogue.hpp"
#include "iterator/scattering_tile_iterator.hpp"
#include "iterator/tma_tile_iterator.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

template <class SumMap>
inline constexpr int slice_columns_of = std::min(strip_columns, SumMap::tile_columns);

// A column-major slice is laid out like a congruous operand.
template <class SumMap>
using SliceLayout = Congruous<2, SumMap::tile_rows, slice_columns_of<SumMap>>;

// take() rounds a warpgroup's sums into half as many registers, which frees the accumulators. The
// slices can then leave one by one while the tensor cores are already at work on the next tile.
// Each goes through one of `buffers` buffers in shared memory, and from there by TMA, or by the
// warpgroup's own stores where C has no tensor map. `LayerOfC` gives a layer's OutputMatrix for those.
template <class Output, class SumMap, int buffers, class LayerOfC>
class OverlappedEpilogue {
  static constexpr int slice_columns = slice_columns_of<SumMap>;
  static constexpr int slice_groups = slice_columns / group_rows;
  static constexpr int slices = SumMap::tile_columns / slice_columns;
  using Layout = SliceLayout<SumMap>;
  static_assert(buffers >= 2 && sizeof(Output) == 2);

 public:
  TG_DEVICE OverlappedEpilogue(const isa::TensorMap& map, bool has_map, LayerOfC layer_of_c,
                               Scale<float> scale, EpilogueTeam team)
      : map_(&map),
        has_map_(has_map),
        layer_of_c_(layer_of_c),
        scale_(scale),
        barrier_(team.barrier),
        ring_(team.staging),
        line_offset_(Layout::offset(stmatrix_line(team.thread))),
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
    tile_ = tile;
    layer_ = layer;
    next_slice_ = 0;
  }

  TG_DEVICE void send_one() {
    if (next_slice_ < slices) send_slice();
  }

  TG_DEVICE void send_all() {
    TG_NO_UNROLL
    while (next_slice_ < slices) send_slice();
  }

  // Shared memory must outlive TMA's reads.
  TG_DEVICE void finish() {
    send_all();
    if (in_first_warp_ && isa::elect_one()) isa::tma_store_wait<0>();
  }

 private:
  // One stmatrix stores a warp's 16 rows of 16 columns; each lane names 8 rows of one column.
  static constexpr PitchLinear stmatrix_line(int thread) {
    const int lane = thread % warp_size;
    return {thread / warp_size * group_rows + lane / 8 % 2 * 8, lane / 16 * 8 + lane % 8};
  }

  TG_DEVICE void send_slice() {
    with_constant<slices>(next_slice_, [&](auto slice) {
      TG_UNROLL
      for (int group = 0; group < slice_groups; ++group) {
        isa::stmatrix_transposed(ring_.stage() + Layout::moved(line_offset_, {0, group * group_rows}),
                                 held_[slice * slice_groups + group]);
      }
    });

    const PitchLinear origin{tile_.row, tile_.column + next_slice_ * slice_columns};
    if (has_map_) {
      send_by_tma(origin);
    } else {
      scatter(origin);
    }
    ring_.advance();
    ++next_slice_;
  }

  TG_DEVICE void send_by_tma(PitchLinear origin) const {
    isa::fence_for_tma();
    if (in_first_warp_ && isa::elect_one()) isa::tma_store_wait<buffers - 2>();
    isa::sync_group(barrier_, warpgroup_size);  // This buffer is written, and the next one is free.
    if (in_first_warp_ && isa::elect_one())
      TmaTileIterator<Layout>(*map_, origin, {}, layer_).store_async(ring_.stage());
  }

  TG_DEVICE void scatter(PitchLinear origin) const {
    const OutputMatrix c = layer_of_c_(layer_);
    isa::sync_group(barrier_, warpgroup_size);  // Likewise.
    ScatteringTileIterator<Layout, warpgroup_size>(
        {c.data, c.ld * bytes_of<Output>, {c.extent.row, c.extent.column}}, origin,
        isa::thread_index() % warpgroup_size)
        .store(ring_.stage());
  }

  const isa::TensorMap* map_;
  bool has_map_;
  LayerOfC layer_of_c_;
  Scale<float> scale_;
  int barrier_;
  StageRing<buffers, Layout::bytes> ring_;
  int line_offset_;
  bool in_first_warp_;
  std::array<isa::Registers<4>, std::size_t{slices} * slice_groups> held_{};
  RowColumn tile_;
  int layer_ = 0;
  int next_slice_ = slices;
};

}  // namespace tgblas
