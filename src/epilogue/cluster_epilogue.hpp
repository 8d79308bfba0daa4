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
  [[nodiscard]] TG_DEVICE BiasRequest<Value> request_bias(const FusedOutput& output) const {
    return output.request_bias<Value, ColumnVector<Value>>(place_of(first_index()).row);
  }

  // By the block's first SumMap::threads threads, after the cluster has met.
  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, const FusedOutput& output, const Scale<Value>& scale,
                       const BiasRequest<Value>& bias, isa::SharedAddress staging) const {
    with_staging(staging, [&](const auto& staged) { share_out(staged, sums); });
    if (first_index() >= inbox_.end()) return;
    if (output.fusion->is_elaborate) return finish_share(staging, output, scale);
    if constexpr (sizeof(Input) == 2 && !is_complex_v<Input>) {
      if (output.c.type != DataType::f32) return store_share<Input>(staging, output, scale, bias.values());
    }
    store_share<Value>(staging, output, scale, bias.values());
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

  [[nodiscard]] TG_DEVICE Sums total_of(int index, isa::SharedAddress staging) const {
    if (is_shared()) return inbox_.template sum<Value>(index);
    Sums sums{};
    with_staging(staging, [&](const auto& staged) { sums = staged.load(index); });
    return sums;
  }

  // The sums may still be on their way from other blocks, so they are asked for last.
  template <class Output>
  TG_DEVICE void store_share(isa::SharedAddress staging, const FusedOutput& output, const Scale<Value>& scale,
                             const VectorBias<Value>& bias) const {
    // A thread's vectors lie side by side, this many columns apart.
    static_assert(Straight::place_of(SumMap::threads).contiguous == 0 &&
                  Transposed::place_of(SumMap::threads).contiguous == 0);
    const int step = place_of(SumMap::threads).column - origin_.column;
    using Vectors = AccumulatorTileIterator<Output, OutputOrder::column_major, SingleVectorMap<vector>>;
    Vectors c(output.c, place_of(first_index()), 0);
    Vectors source = output.has_source() ? Vectors(output.source(), place_of(first_index()), 0) : c;
    TG_NO_UNROLL
    for (int index = first_index(); index < inbox_.end(); index += SumMap::threads, c.advance(step)) {
      std::array<Sums, 1> old{};
      if (scale.reads_c()) {
        old = source.load();
        source.advance(step);
      }
      std::array<Sums, 1> sums{total_of(index, staging)};
      scale_vectors(sums, old, output, scale, bias);
      c.store(sums);
    }
  }

  TG_DEVICE void finish_share(isa::SharedAddress staging, const FusedOutput& output,
                              const Scale<Value>& scale) const {
    TG_NO_UNROLL
    for (int index = first_index(); index < inbox_.end(); index += SumMap::threads) {
      finish_directly<Input, ColumnVector<Value>, OutputOrder::column_major>({total_of(index, staging)},
                                                                             output, scale, place_of(index));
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
