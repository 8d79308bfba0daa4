// The two ends of a hopper block's pipeline: the thread that fills the stages, and the loop in which a
// consumer warpgroup multiplies them.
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
  using LayoutA = typename Warpgroup::LayoutA;
  using LayoutB = typename Warpgroup::LayoutB;

 public:
  using Walk = TileWalk<config.tile.m>;

  // A narrow tile's stage is over so soon that every instruction of its loop shows. The widest has
  // time to spare, but no registers.
  static constexpr bool is_in_a_hurry = config.tile.n < 256;

  // A tile can be prepared behind its first wgmma. Only a gathering block gains more from that than its first
  // tile loses, which is otherwise prepared while its operands come.
  static constexpr bool begins_late = config.form == Form::gathering;

  static TG_DEVICE void produce(const HopperArguments& arguments, Stages stages, Walk walk) {
    const Sharers sharers_of_a =
        arguments.cluster.sharers_of_a(isa::cluster_rank(), arguments.share_of_a.lines);
    const Sharers sharers_of_b =
        arguments.cluster.sharers_of_b(isa::cluster_rank(), arguments.share_of_b.lines);
    // Scalars from the host need no wait, which can then come right before the first load.
    if (arguments.gemm.scale.is_on_device()) isa::wait_for_prior_grid();
    const Scale<typename Warpgroup::Sum> scale(arguments.gemm.scale);
    // A fusing row's epilogue needs its input even so.
    constexpr bool fuses = HopperResources<config>::fuses;
    if (!fuses && !scale.reads_operands()) return;
    const bool has_input = reads_input(arguments, scale);
    const auto with_input = [&](const auto& body) {
      if (!has_input) return;
      HopperResources<config>::with_fast_output(arguments.gemm.c.type, [&]<class Output>(Output) {
        body(typename HopperResources<config>::template Feed<Output>(arguments));
      });
    };

    for (bool is_first = is_in_a_hurry; !walk.done(); walk.advance(), is_first = false) {
      const int first_k = walk.layer() * arguments.gemm.layers.split_k * (LayoutA::depth / config.tile.k);
      TmaTileIterator<LayoutA> a(arguments.a, pitch_linear(config.a, walk.origin().row, first_k),
                                 sharers_of_a, walk.layer());
      TmaTileIterator<LayoutB> b(arguments.b, pitch_linear(config.b, walk.origin().column, first_k),
                                 sharers_of_b, walk.layer());
      const int k_tiles = scale.reads_operands() ? k_tiles_of(arguments.gemm, walk.layer()) : 0;
      // Of the clusters that need the same rows, one asks.
      if (is_first && walk.is_in_first_column()) a.prefetch_start(k_tiles, arguments.share_of_a.panels);
      if (is_first && walk.is_in_first_row()) b.prefetch_start(k_tiles, arguments.share_of_b.panels);
      isa::wait_for_prior_grid();  // Only the first takes any time.
      isa::release_next_grid();
      TG_NO_UNROLL
      for (int left = k_tiles; left > 0; --left) {
        const isa::SharedAddress barrier = stages.acquire(arguments.loaded_bytes);
        a.copy_async(stages.stage(), barrier, arguments.share_of_a.panels);
        b.copy_async(stages.stage() + LayoutA::bytes, barrier, arguments.share_of_b.panels);
        a.template advance<rank_of_k(config.a)>();
        b.template advance<rank_of_k(config.b)>();
        stages.advance();
        with_input([&](const auto& input) { input.look_ahead(walk, left); });
      }
      with_input([&](const auto& input) { input.bring(walk, stages); });
    }
    stages.outlive_consumers();
  }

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
    if constexpr (has_bare_loop) {
      TG_NO_UNROLL
      for (; tile < k_tiles; ++tile) multiply_stage(sums, false);
    }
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
  // One slice or, after the last stage, all that are left.
  template <class Backlog>
  static TG_DEVICE void send_some(Backlog& backlog, int stages_left) {
    TG_NO_UNROLL
    while (backlog.has_slices()) {
      backlog.send(stages_left == 0);
      if (stages_left > 0) break;
    }
  }
  TG_DEVICE void multiply_stage(Accumulators& sums, bool is_first) {
    stages_.wait_until_full();
    if constexpr (has_variants(config)) {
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
