// The epilogue of a cluster whose blocks each hold the sums of one part of K, for the same tile.
// Any output type and alignment, and any fusion without a mask.
#pragma once

#include "epilogue/finish_patch.hpp"
#include "epilogue/store_scaled.hpp"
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
  static constexpr bool may_transpose = SumMap::tile_rows != SumMap::tile_columns;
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

  // For store(). A thread's vectors all have the same rows.
  [[nodiscard]] TG_DEVICE VectorBias<Value> load_bias(const FusedOutput& output) const {
    return output.load_bias<Value, ColumnVector<Value>>(place_of(first_index()).row);
  }

  // By the block's first SumMap::threads threads, after the cluster has met. Such a kernel lasts a few
  // microseconds, in which every instruction here shows. So all but the bias goes the way of patches.
  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, const FusedOutput& output, const Scale<Value>& scale,
                       const VectorBias<Value>& bias, isa::SharedAddress staging) const {
    const bool takes_patches = output.fusion->is_more_than_bias;
    with_staging(staging, [&](const auto& staged) {
      share_out(staged, sums);
      if (takes_patches) return;
      if constexpr (sizeof(Input) == 2 && !is_complex_v<Input>) {
        if (output.c.type != DataType::f32) return store_share<Input>(staged, output.c, scale, bias);
      }
      store_share<Value>(staged, output.c, scale, bias);
    });
    if (takes_patches) finish_share(staging, output, scale);
  }

 private:
  template <class Staged>
  static TG_DEVICE int vectors_inside(int columns) {
    return std::min(columns, int{Staged::Layout::lines}) * (Staged::Layout::contiguous / vector);
  }

  template <class Body>
  TG_DEVICE void with_staging(isa::SharedAddress staging, const Body& body) const {
    if constexpr (may_transpose) {
      if (transposed_) return body(Transposed(staging, isa::thread_index()));
    }
    body(Straight(staging, isa::thread_index()));
  }

  template <class Staged, class Accumulators>
  TG_DEVICE void share_out(const Staged& staged, const Accumulators& sums) const {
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
  }

  // The sums may still be on their way from other blocks, so they are asked for last.
  template <class Output, class Staged>
  TG_DEVICE void store_share(const Staged& staged, const OutputMatrix& matrix, const Scale<Value>& scale,
                             const VectorBias<Value>& bias) const {
    // A thread's vectors lie side by side, this many columns apart.
    constexpr int step = Staged::place_of(SumMap::threads).strided;
    static_assert(Staged::place_of(SumMap::threads).contiguous == 0);
    int index = first_index();
    if (index >= inbox_.end()) return;
    const PitchLinear at = Staged::place_of(index);
    AccumulatorTileIterator<Output, OutputOrder::column_major, SingleVectorMap<vector>> c(
        matrix, {origin_.row + at.contiguous, origin_.column + at.strided}, 0);
    TG_NO_UNROLL
    for (; index < inbox_.end(); index += SumMap::threads, c.advance(step)) {
      std::array<Sums, 1> values{};
      if (scale.reads_c()) values = c.load();
      const Sums sums = is_shared() ? inbox_.template sum<Value>(index) : staged.load(index);
      TG_UNROLL
      for (int i = 0; i < vector; ++i) values[0][i] = scale(sums[i], values[0][i], bias[i]);
      c.store(values);
    }
  }

  TG_DEVICE void finish_share(isa::SharedAddress staging, const FusedOutput& output,
                              const Scale<Value>& scale) const {
    TG_NO_UNROLL
    for (int index = first_index(); index < inbox_.end(); index += SumMap::threads) {
      std::array<Sums, 1> sums{};
      if (is_shared()) {
        sums[0] = inbox_.template sum<Value>(index);
      } else {
        with_staging(staging, [&](const auto& staged) { sums[0] = staged.load(index); });
      }
      finish_patch<Input, ColumnVector<Value>, OutputOrder::column_major>(sums, output, scale,
                                                                          place_of(index));
    }
  }

  [[nodiscard]] TG_DEVICE int first_index() const { return inbox_.first() + isa::thread_index(); }

  [[nodiscard]] TG_DEVICE RowColumn place_of(int index) const {
    const PitchLinear at =
        may_transpose && transposed_ ? Transposed::place_of(index) : Straight::place_of(index);
    return {origin_.row + at.contiguous, origin_.column + at.strided};
  }

  [[nodiscard]] TG_DEVICE bool is_shared() const { return clusters && inbox_.is_used(); }

  RowColumn origin_;
  bool transposed_;
  int vectors_;  // of the tile's columns that lie inside C
  ClusterInbox inbox_;
};

}  // namespace tgblas
