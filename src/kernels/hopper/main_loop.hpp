// The loop in which a consumer warpgroup multiplies the stages of a hopper block.
#pragma once

#include "kernels/common/drift.hpp"
#include "kernels/common/layers.hpp"
#include "kernels/hopper/arguments.hpp"
#include "kernels/hopper/resources.hpp"

namespace tgblas {

template <GemmConfig config>
class HopperMainLoop {
  using Stages = typename HopperResources<config>::Stages;
  using Warpgroup = typename HopperResources<config>::Warpgroup;
  using Accumulators = typename Warpgroup::Accumulators;
  static constexpr bool is_in_a_hurry = HopperResources<config>::is_in_a_hurry;

 public:
  using Walk = TileWalk<config.tile.m>;

  // A tile can be prepared behind its first wgmma. Only a gathering block gains more from that than its first
  // tile loses, which is otherwise prepared while its operands come.
  static constexpr bool begins_late = config.form == Form::gathering;

  TG_DEVICE HopperMainLoop(const HopperArguments& arguments, Stages stages, int consumer)
      : gemm_(&arguments.gemm), width_(width_of<config>(arguments)), stages_(stages), warpgroup_(consumer) {}

  [[nodiscard]] TG_DEVICE Stages& stages() { return stages_; }

  // One stage's wgmma is always queued behind the one that runs. The tile before, if there is a
  // `backlog`, leaves in between. `begin` prepares the tile, and gives its number of stages.
  template <class Begin, class Backlog = void>
  TG_DEVICE void multiply_tiles(Accumulators& sums, const Walk& /*walk*/, const Begin& begin,
                                Backlog* backlog = nullptr)
    requires(config.form != Form::emulating)
  {
    constexpr bool has_backlog = !std::is_void_v<Backlog>;
    constexpr bool has_bare_loop = has_backlog && is_in_a_hurry;
    isa::pin_sums(sums.registers);
    int tile = 0;
    int k_tiles = has_backlog && begins_late ? 0 : begin();
    TG_NO_UNROLL
    do {
      multiply_stage(sums, tile++ == 0);
      if constexpr (has_backlog) {
        if (begins_late && tile == 1) k_tiles = begin();
        send_some(*backlog, k_tiles - tile);
        if (has_bare_loop && !backlog->has_slices()) break;
      }
    } while (tile < k_tiles);
    if constexpr (has_bare_loop) multiply_barely(sums, k_tiles - tile);
    isa::wgmma_wait<0>();
    stages_.release_previous();
    isa::pin_sums(sums.registers);
  }

  // Each stage's sums are added to the tile's by ordinary additions. Meanwhile the tensor cores work for the
  // block's other consumer.
  template <class Begin, class Backlog = void>
  TG_DEVICE void multiply_tiles(Accumulators& sums, const Walk& walk, const Begin& begin,
                                Backlog* backlog = nullptr)
    requires(config.form == Form::emulating)
  {
    const int k_tiles = begin();
    sums = {};
    Accumulators piece{};
    TG_NO_UNROLL
    for (int left = k_tiles; left > 0; --left) {
      stages_.wait_until_full();
      isa::pin_sums(piece.registers);
      warpgroup_.multiply_async(piece, stages_.stage());
      if constexpr (!std::is_void_v<Backlog>) send_some(*backlog, left - 1);
      stages_.advance();
      isa::wgmma_wait<0>();
      isa::pin_sums(piece.registers);
      stages_.release_previous();
      add_sums(sums.registers, piece.registers);
    }

    const auto layer_of = [&](GlobalMatrix matrix, std::int64_t layer_bytes) {
      matrix.data += walk.layer() * layer_bytes + part_offset(walk.layer() * gemm_->layers.split_k, 0);
      return matrix;
    };
    const int thread = isa::thread_index();
    const RowColumn within = Warpgroup::SumMap::origin(thread);
    Warpgroup::finish(sums, layer_of(gemm_->a, gemm_->layers.a_bytes),
                      layer_of(gemm_->b, gemm_->layers.b_bytes),
                      {walk.origin().row + thread / warpgroup_size * wgmma_rows + within.row,
                       walk.origin().column + within.column},
                      k_tiles);
  }

 private:
  static constexpr int any_width = 0;

  // One slice or, after the last stage, all that are left.
  template <class Backlog>
  static TG_DEVICE void send_some(Backlog& backlog, int stages_left) {
    TG_NO_UNROLL
    while (backlog.has_slices()) {
      backlog.send(stages_left == 0);
      if (stages_left > 0) break;
    }
  }

  // In the smallest tiles with several widths, choosing one for every stage would show. For the larger ones,
  // ptxas lacks the registers to overlap the wgmma of several loops.
  TG_DEVICE void multiply_barely(Accumulators& sums, int k_tiles) {
    const auto loop = [&]<class Width>(Width) {
      TG_NO_UNROLL
      for (int left = k_tiles; left > 0; --left) multiply_stage<Width::value>(sums, false);
    };
    if constexpr (can_turn(config) && config.tile.m * config.tile.n <= 128 * 128) {
      with_width<config>(width_, loop);
    } else {
      loop(std::integral_constant<int, any_width>{});
    }
  }

  template <int known_width = any_width>
  TG_DEVICE void multiply_stage(Accumulators& sums, bool is_first) {
    stages_.wait_until_full();
    if constexpr (known_width != any_width) {
      warpgroup_.template multiply_async<known_width>(sums, stages_.stage(), is_first);
    } else if constexpr (has_variants(config)) {
      with_width<config>(width_, [&](auto width) {
        warpgroup_.template multiply_async<width>(sums, stages_.stage(), is_first);
      });
    } else {
      warpgroup_.multiply_async(sums, stages_.stage(), is_first);
    }
    isa::wgmma_wait<1>();
    if (!is_first) stages_.release_previous();
    if constexpr (!wgmma_can_read(config.input, config.a)) {
      warpgroup_.multiply_rest_async(sums, stages_.stage());
      isa::wgmma_wait<1>();
    }
    stages_.advance();
  }

  const GemmArguments* gemm_;
  int width_;
  Stages stages_;
  Warpgroup warpgroup_;
};

}  // namespace tgblas
