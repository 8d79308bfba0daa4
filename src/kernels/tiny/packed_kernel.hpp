// The tiny family's kernel for matrices without gaps between their lines. sm_90.
//
// A block stays on its SM. One warp moves portions through a ring of stages, and each of the other four
// computes the same tile of every entry that it sees. So no warp works anything out twice.
#pragma once

#include "epilogue/image_epilogue.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/tiny/gathering_worker.hpp"
#include "kernels/tiny/packed_launch.hpp"
#include "kernels/tiny/packed_mover.hpp"

namespace tgblas {

template <GemmConfig config>
class PackedKernel {
 public:
  using Arguments = PackedArguments;
  static constexpr int threads = packed_threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static TG_DEVICE void run(const Arguments& arguments) {
    isa::release_next_grid();
    if (isa::thread_index() < arguments.stages) prepare_stage(arguments, isa::thread_index());
    isa::sync_block();

    const int warp = Worker::index();
    const bool moves = warp == tiny_workers(config);
    if (moves || arguments.scale.is_on_device()) isa::wait_for_prior_grid();
    const Scale<Value> scale(arguments.scale);
    if (moves) {
      Mover(arguments, scale.reads_operands(), scale.reads_c()).run();
    } else {
      multiply(arguments, scale, warp);
    }
  }

 private:
  using Input = TypeOf<config.input>;
  using Value = TypeOf<config.sum>;
  using Worker = TinyGatheringWorker<config>;
  using Mover = PackedMover<bytes_of<Input>, bytes_of<NarrowOutputOf<Input, Value>>>;

  // L2 fetches the stage's first portion while the kernel before this one ends.
  static TG_DEVICE void prepare_stage(const Arguments& arguments, int stage) {
    const isa::SharedAddress barriers = isa::shared_base() + stage * arguments.stage_bytes;
    isa::mbarrier_init(barriers, warp_size);
    isa::mbarrier_init(barriers + 8, arguments.tiles.value() * arguments.entries_at_once);
    isa::mbarrier_publish();
    const int portion = isa::block_index() + stage * isa::block_count();
    arguments.a_ahead.prefetch(portion);
    arguments.b_ahead.prefetch(portion);
    arguments.c_ahead.prefetch(portion);
  }

  static TG_DEVICE void multiply(const Arguments& arguments, const Scale<Value>& scale, int warp) {
    const auto [first_entry, tile] = arguments.tiles.divide(warp);
    if (static_cast<int>(first_entry) >= arguments.entries_at_once) return;
    const auto [column, row] = arguments.tiles_down.divide(tile);
    ImageOperand a = arguments.a_shape;
    if (!scale.reads_operands()) a.depth = 0;
    const ImageOutput<NarrowOutputOf<Input, Value>, Value> c{scale,
                                                             arguments.output_bytes,
                                                             isa::pinned(a.rows * arguments.output_bytes),
                                                             {a.rows, arguments.b_shape.rows}};
    Worker::work({static_cast<int>(row), static_cast<int>(column)},
                 PackedWalk{arguments, static_cast<int>(first_entry)}, a, arguments.b_shape, c);
  }
};

constexpr GemmConfig packed_config(DataType input, DataType sum, RowColumn tile, int blocks_per_sm) {
  GemmConfig config = gathering_config(input, sum, tile, blocks_per_sm);
  config.stages = 2;  // at least
  return config;
}

// Ops are run-time, so the four rows of a configuration share one kernel.
struct Packed {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    constexpr GemmConfig shared = with_majors(config, Major::congruous, Major::crosswise);
    return {.config = config,
            .threads = packed_threads,
            .shared_bytes = packed_shared_bytes,
            .alignment_bytes = size_of(config.input),
            .entry = gemm_entry<shared, PackedKernel<shared>>(),
            .launch = launch_packed};
  }
};

}  // namespace tgblas
