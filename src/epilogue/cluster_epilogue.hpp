// The epilogue of a cluster whose blocks each hold the sums of one part of K, for the same tile.
// Any alpha, beta, output type and alignment.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/accumulator_tile_iterator.hpp"
#include "iterator/cluster_inbox.hpp"
#include "iterator/sum_staging.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

// Each block lays its sums out in the order of C, as a run of vectors, and sends every other block
// that one's share of them. It then adds up its own share and stores it. SumMap's rows are C's
// columns if `transposed`. Without `clusters`, the kernel has no instruction of sm_90.
template <class Input, class SumMap, class Value, bool clusters>
class ClusterEpilogue {
  template <OutputOrder order>
  using Staging = SumStaging<SumMap, Value, order, SumMap::tile_columns>;
  using Straight = Staging<OutputOrder::column_major>;
  using Transposed = Staging<OutputOrder::row_major>;
  static constexpr int vector = Straight::vector;
  static constexpr int tile_vectors = SumMap::tile_rows * SumMap::tile_columns / vector;
  using Sums = std::array<Value, vector>;

 public:
  static constexpr int staging_bytes = Straight::shared_bytes;
  static constexpr int inbox_bytes = ClusterInbox::bytes_for(tile_vectors);

  // `origin` is the tile's in C, which has `columns`. The inbox is used only if there are several blocks.
  TG_DEVICE ClusterEpilogue(RowColumn origin, int columns, bool transposed, int blocks,
                            isa::SharedAddress inbox)
      : origin_(origin),
        transposed_(transposed),
        vectors_(transposed ? vectors_inside<Transposed>(columns - origin.column)
                            : vectors_inside<Straight>(columns - origin.column)),
        inbox_(inbox, vectors_, blocks, clusters && blocks > 1 ? isa::cluster_rank() : 0) {}

  [[nodiscard]] TG_DEVICE const ClusterInbox& inbox() const { return inbox_; }

  // By the block's first SumMap::threads threads, after the cluster has met.
  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, const OutputMatrix& c, const Scale<Value>& scale,
                       isa::SharedAddress staging) const {
    if constexpr (SumMap::tile_rows != SumMap::tile_columns) {
      if (transposed_) return store_through(Transposed(staging, isa::thread_index()), sums, c, scale);
    }
    store_through(Straight(staging, isa::thread_index()), sums, c, scale);
  }

 private:
  template <class Staged>
  static TG_DEVICE int vectors_inside(int columns) {
    return std::min(columns, int{Staged::Layout::lines}) * (Staged::Layout::contiguous / vector);
  }

  template <class Staged, class Accumulators>
  TG_DEVICE void store_through(const Staged& staged, const Accumulators& sums, const OutputMatrix& c,
                               const Scale<Value>& scale) const {
    const int thread = isa::thread_index();
    isa::sync_group(1, SumMap::threads);  // The staging memory is free.
    staged.store(sums, 0);
    isa::sync_group(1, SumMap::threads);

    if (is_shared()) {
      TG_UNROLL
      for (int first = 0; first < tile_vectors; first += SumMap::threads) {
        if (first + thread < vectors_)
          inbox_.send(first + thread, packed<Value>(staged.load(first + thread)));
      }
    }
    if constexpr (sizeof(Input) == 2 && !is_complex_v<Input>) {
      if (c.type != DataType::f32) return store_share<Input>(staged, c, scale);
    }
    store_share<Value>(staged, c, scale);
  }

  // The sums may still be on their way from other blocks, so they are asked for last.
  template <class Output, class Staged>
  TG_DEVICE void store_share(const Staged& staged, const OutputMatrix& matrix,
                             const Scale<Value>& scale) const {
    // A thread's vectors lie side by side, this many columns apart.
    constexpr int step = Staged::place_of(SumMap::threads).strided;
    static_assert(Staged::place_of(SumMap::threads).contiguous == 0);
    int index = inbox_.first() + isa::thread_index();
    if (index >= inbox_.end()) return;
    const PitchLinear at = Staged::place_of(index);
    AccumulatorTileIterator<Output, OutputOrder::column_major, SingleVectorMap<vector, step>> c(
        matrix, {origin_.row + at.contiguous, origin_.column + at.strided}, 0);
    TG_NO_UNROLL
    for (; index < inbox_.end(); index += SumMap::threads, c.advance()) {
      std::array<Sums, 1> values{};
      if (scale.reads_c()) values = c.load();
      const Sums sums = is_shared() ? inbox_.template sum<Value>(index) : staged.load(index);
      TG_UNROLL
      for (int i = 0; i < vector; ++i) values[0][i] = scale(sums[i], values[0][i]);
      c.store(values);
    }
  }

  [[nodiscard]] TG_DEVICE bool is_shared() const { return clusters && inbox_.is_used(); }

  RowColumn origin_;
  bool transposed_;
  int vectors_;  // of the tile's columns that lie inside C
  ClusterInbox inbox_;
};

}  // namespace tgblas
