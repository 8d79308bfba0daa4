// The zeros of a short stage; see short_stage.hpp.
#pragma once

#include "kernels/hopper/arguments.hpp"
#include "kernels/hopper/resources.hpp"

namespace tgblas {

// Clears one operand's tile from `depth` on, in the last stage of every `k_tiles`.
template <class Layout, int stages, int stage_bytes, int threads>
TG_DEVICE void clear_past(int depth, isa::SharedAddress tile, int k_tiles) {
  constexpr int chunks_in_line = bank_row_bytes / matrix_unit_bytes;
  static_assert(Layout::line_bytes == bank_row_bytes);
  TG_NO_UNROLL
  for (int chunk = isa::thread_index(); chunk < Layout::bytes / matrix_unit_bytes; chunk += threads) {
    const int line = chunk / chunks_in_line;
    const int unswizzled = (chunk ^ line) % chunks_in_line * matrix_unit_bytes / Layout::element_bytes;
    if ((Layout::major == Major::crosswise ? unswizzled : line % Layout::lines) < depth) continue;
    TG_UNROLL
    for (int stage = 0; stage < stages; ++stage) {
      if (k_tiles == 1 || stage % 2 == 1)
        isa::store_shared(tile + stage * stage_bytes + chunk * matrix_unit_bytes, isa::Words<16>{});
    }
  }
}

// By all the consumers together. TMA never writes these bytes, so the first loads need not wait.
template <GemmConfig config>
TG_DEVICE void clear_short_stages(const HopperArguments& arguments, isa::SharedAddress first_stage) {
  using Resources = HopperResources<config>;
  using LayoutA = typename Resources::Warpgroup::LayoutA;
  using LayoutB = typename Resources::Warpgroup::LayoutB;
  constexpr int threads = Resources::consumers * warpgroup_size;
  const ShortStage& last = arguments.short_stage;
  const int k_tiles = arguments.gemm.k_tiles;
  clear_past<LayoutA, config.stages, Resources::stage_bytes, threads>(last.a.depth, first_stage, k_tiles);
  clear_past<LayoutB, config.stages, Resources::stage_bytes, threads>(last.b.depth,
                                                                      first_stage + LayoutA::bytes, k_tiles);
  isa::fence_for_tma();
  isa::sync_group(1 + Resources::consumers, threads);  // The lower barriers are the epilogue's.
}

}  // namespace tgblas
