// The tiles of C that one persistent block computes.
#pragma once

#include <algorithm>
#include <bit>

#include "isa.hpp"
#include "iterator/tma_tile_iterator.hpp"
#include "layout/block_order.hpp"

namespace tgblas {

// A cluster's blocks cover neighbouring tiles, m first. Those in a row need the same tile of A, and
// those in a column the same tile of B. Sides are powers of two.
struct ClusterShape {
  int log2_m = 0;
  int log2_n = 0;
  std::uint16_t first_row_ranks = 1;

  static constexpr ClusterShape of(Shape cluster) {
    unsigned ranks = 0;
    for (int column = 0; column < cluster.n; ++column) ranks |= 1U << (column * cluster.m);
    return {std::countr_zero(static_cast<unsigned>(cluster.m)),
            std::countr_zero(static_cast<unsigned>(cluster.n)), static_cast<std::uint16_t>(ranks)};
  }

  [[nodiscard]] constexpr int size() const { return 1 << (log2_m + log2_n); }
  [[nodiscard]] constexpr RowColumn place(int rank) const {
    return {rank & ((1 << log2_m) - 1), rank >> log2_m};
  }

  // Each loads so many `lines`.
  [[nodiscard]] constexpr Sharers sharers_of_a(int rank, int lines) const {
    const int ranks = log2_n == 0 ? 0 : first_row_ranks << place(rank).row;
    return {place(rank).column * lines, static_cast<std::uint16_t>(ranks)};
  }

  [[nodiscard]] constexpr Sharers sharers_of_b(int rank, int lines) const {
    const int first_column_ranks = log2_m == 0 ? 0 : (1 << (1 << log2_m)) - 1;
    return {place(rank).row * lines,
            static_cast<std::uint16_t>(first_column_ranks << (rank - place(rank).row))};
  }
};

// Clusters take turns through the block order. A block whose tile lies past the edge of C still
// walks with its cluster: the others need its share of the loads.
template <int tile_m>
class TileWalk {
 public:
  TG_DEVICE TileWalk(const BlockOrder& order, const ClusterShape& cluster, const RowColumn& last_origin,
                     int tile_n)
      : order_(&order),
        cluster_(&cluster),
        last_origin_(&last_origin),
        tile_n_(tile_n),
        index_(isa::block_index() >> (cluster.log2_m + cluster.log2_n)) {
    locate();
  }

  [[nodiscard]] TG_DEVICE bool done() const { return index_ >= order_->count(); }
  [[nodiscard]] TG_DEVICE RowColumn origin() const { return origin_; }
  [[nodiscard]] TG_DEVICE int layer() const { return layer_; }

  // Whether its cluster is.
  [[nodiscard]] TG_DEVICE bool is_in_first_row() const { return origin_.row < tile_m << cluster_->log2_m; }
  [[nodiscard]] TG_DEVICE bool is_in_first_column() const {
    return origin_.column < tile_n_ << cluster_->log2_n;
  }

  TG_DEVICE void advance() {
    step();
    if (!done()) locate();
  }

  // The two halves of advance(). The second is a long chain of instructions that wait for each other.
  TG_DEVICE void step() { index_ += isa::block_count() >> (cluster_->log2_m + cluster_->log2_n); }

  TG_DEVICE void locate() {
    layer_ = order_->layer(index_);
    const RowColumn tile = order_->tile(index_);
    const RowColumn place = cluster_->place(isa::cluster_rank());
    origin_ = {
        std::min(((tile.row << cluster_->log2_m) + place.row) * tile_m, int{last_origin_->row}),
        std::min(((tile.column << cluster_->log2_n) + place.column) * tile_n_, int{last_origin_->column})};
  }

 private:
  const BlockOrder* order_;
  const ClusterShape* cluster_;
  const RowColumn* last_origin_;
  int tile_n_;
  int index_;
  RowColumn origin_;
  int layer_ = 0;
};

}  // namespace tgblas
