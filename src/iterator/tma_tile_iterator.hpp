// Hopper's way between a matrix in global memory and a tile in shared memory. One thread drives it,
// and the hardware tests the edges and applies the swizzle.
#pragma once

#include <algorithm>

#include "isa.hpp"
#include "iterator/global_matrix.hpp"
#include "layout/operand_layout.hpp"

namespace tgblas {

inline constexpr int tma_alignment_bytes = 16;

// The blocks of a cluster that need the same tile. Each loads a share of its lines, for all.
struct Sharers {
  int first_line = 0;       // of this block's share
  std::uint16_t ranks = 0;  // or 0 if it is alone
};

// What each of them loads of a tile.
struct TileShare {
  int lines = 0;
  int panels = 0;
};

// A Layer is the number of a matrix in its map or, in a roaming map, its address.
template <class Layout, class Layer = int>
class TmaTileIterator {
  // TMA's widest element has 8 bytes, so a complex double counts as two.
  static constexpr int pieces = ceil_div(Layout::element_bytes, 8);

 public:
  // TMA is slow to fill lines with zeros, so a crosswise tile needs only as many as it has `rows`.
  // Whatever its other lines hold reaches only sums that are never stored.
  static constexpr int lines_for(int rows) {
    return Layout::major == Major::crosswise ? std::min(rows, int{Layout::lines}) : Layout::lines;
  }
  // Likewise, a congruous tile needs only the panels that start inside its `rows`.
  static constexpr int panels_for(int rows) {
    if (Layout::major == Major::crosswise || Layout::panels == 1) return Layout::panels;
    return std::min(ceil_div(rows, int{Layout::line_elements}), int{Layout::panels});
  }

  // Shares start where the swizzle does, every eight lines.
  static constexpr int share_of_lines(int lines, int sharers) {
    return sharers == 1 ? lines : ceil_div(lines, 8 * sharers) * 8;
  }
  static constexpr TileShare share_for(int rows, int sharers) {
    return {share_of_lines(lines_for(rows), sharers), panels_for(rows)};
  }

  static constexpr int bytes_in(int lines, int panels = Layout::panels) {
    return panels * lines * Layout::line_bytes;
  }

  // A box is `box_lines` of one panel, or their first `line_elements`.
  static MaybeError describe(const GlobalMatrix& matrix, int box_lines, isa::TensorMap& map, int layers = 1,
                             std::int64_t layer_bytes = 0, bool rounds_to_tf32 = false,
                             int line_elements = Layout::line_elements) {
    return isa::encode_tensor_map({.data = matrix.data,
                                   .pitch_bytes = matrix.pitch_bytes,
                                   .element_bytes = Layout::element_bytes / pieces,
                                   .extent = {matrix.extent.contiguous * pieces, matrix.extent.strided},
                                   .box = {line_elements * pieces, box_lines},
                                   .swizzle_bytes = Layout::line_bytes,
                                   .layers = layers,
                                   .layer_bytes = layer_bytes,
                                   .roams = std::is_pointer_v<Layer>,
                                   .rounds_to_tf32 = rounds_to_tf32},
                                  map);
  }

  TG_DEVICE TmaTileIterator(const isa::TensorMap& map, PitchLinear origin, Sharers sharers = {},
                            Layer layer = {})
      : map_(&map), at_(origin), layer_(layer), first_line_(sharers.first_line), ranks_(sharers.ranks) {}

  template <Rank rank>
  TG_DEVICE void advance() {
    if constexpr (rank == Rank::strided) {
      at_.strided += Layout::lines;
    } else {
      at_.contiguous += Layout::contiguous;
    }
  }

  // Every share's bytes count on `barrier` in each of the sharers' blocks.
  TG_DEVICE void copy_async(isa::SharedAddress tile, isa::SharedAddress barrier,
                            int panels = Layout::panels) const {
    TG_UNROLL
    for (int panel = 0; panel < Layout::panels; ++panel) {
      if (Layout::major == Major::congruous && panel > 0 && panel >= panels) break;
      if (!is_shared()) {
        copy_panel<false>(tile, barrier, panel);
      } else if constexpr (!std::is_pointer_v<Layer>) {
        copy_panel<true>(tile, barrier, panel);
      }
    }
  }

  [[nodiscard]] TG_DEVICE bool is_shared() const { return ranks_ != 0; }

  // The same for all the panels, without a branch. `shared` is what is_shared() says.
  template <bool shared>
  TG_DEVICE void copy_whole_async(isa::SharedAddress tile, isa::SharedAddress barrier) const {
    TG_UNROLL
    for (int panel = 0; panel < Layout::panels; ++panel) copy_panel<shared>(tile, barrier, panel);
  }

  TG_DEVICE void prefetch(int panels = Layout::panels) const {
    TG_UNROLL
    for (int panel = 0; panel < Layout::panels; ++panel) {
      if (Layout::major == Major::congruous && panel > 0 && panel >= panels) break;
      isa::tma_prefetch(*map_, box_origin(panel), layer_);
    }
  }

  // Asks L2 for an operand's first tiles, of `k_tiles`, while the kernel before this one ends. More than two
  // would hold up the loads that follow.
  TG_DEVICE void prefetch_start(int k_tiles, int panels = Layout::panels) const {
    TmaTileIterator tiles = *this;
    TG_NO_UNROLL
    for (int left = std::min(k_tiles, 2); left > 0; --left) {
      tiles.prefetch(panels);
      tiles.template advance<rank_of_k(Layout::major)>();
    }
  }

  TG_DEVICE void store_async(isa::SharedAddress tile, isa::Eviction eviction = isa::Eviction::in_turn) const {
    TG_UNROLL
    for (int panel = 0; panel < Layout::panels; ++panel) {
      isa::tma_store(*map_, box_origin(panel), box_address(tile, panel), layer_, eviction);
    }
    isa::tma_store_commit();
  }

 private:
  template <bool shared>
  TG_DEVICE void copy_panel(isa::SharedAddress tile, isa::SharedAddress barrier, int panel) const {
    if constexpr (shared) {
      isa::tma_load_multicast(box_address(tile, panel), *map_, box_origin(panel), barrier, ranks_, layer_);
    } else {
      isa::tma_load(box_address(tile, panel), *map_, box_origin(panel), barrier, layer_);
    }
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress box_address(isa::SharedAddress tile, int panel) const {
    return tile + panel * Layout::panel_bytes + first_line_ * Layout::line_bytes;
  }

  [[nodiscard]] TG_DEVICE PitchLinear box_origin(int panel) const {
    return {(at_.contiguous + panel * Layout::line_elements) * pieces, at_.strided + first_line_};
  }

  const isa::TensorMap* map_;
  PitchLinear at_;
  Layer layer_;
  int first_line_;
  std::uint16_t ranks_;
};

}  // namespace tgblas
