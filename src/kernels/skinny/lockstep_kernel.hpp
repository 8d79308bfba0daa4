// The skinny kernel on the lockstep loop: any type, any alignment, and chips without clusters too.
#pragma once

#include "epilogue/cluster_epilogue.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/common/lockstep_loop.hpp"
#include "kernels/skinny/arguments.hpp"

namespace tgblas {

template <GemmConfig config, class Warp, class Loop>
struct SkinnyLockstepKernel {
  using Arguments = SkinnyArguments;
  using Input = TypeOf<config.input>;
  using Value = Widened<TypeOf<config.sum>>;

  static constexpr bool clusters = config.arch >= 90;
  using Epilogue = ClusterEpilogue<Input, typename Warp::SumMap, Value, clusters>;

  static constexpr int threads = Loop::threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  // Shared memory is the stages, which the epilogue reuses, and then the inbox.
  static constexpr int inbox_offset = std::max(Loop::shared_bytes, Epilogue::staging_bytes);
  static constexpr int shared_bytes = inbox_offset + (clusters ? Epilogue::inbox_bytes : 0);

  template <Major major>
  static TG_DEVICE GlobalMatrix operand(GlobalMatrix matrix, std::int64_t layer_bytes, const Layers& layers,
                                        const SkinnyPart& part) {
    matrix.data = data_of(matrix.data, layer_bytes, layers, part.layer);
    const std::int64_t most_k = std::int64_t{part.k_tiles} * config.tile.k;
    return part_of_k<major, bytes_of<Input>>(matrix, part.first_k_tile * config.tile.k,
                                             static_cast<int>(std::min<std::int64_t>(most_k, 0x7fffffff)));
  }

  static TG_DEVICE void run(const SkinnyArguments& arguments) {
    const GemmArguments& gemm = arguments.gemm;
    const SkinnyPart part(arguments, config.tile);
    const auto epilogue = epilogue_of<Epilogue>(arguments, part, isa::shared_base() + inbox_offset);
    if constexpr (clusters) {
      if (epilogue.inbox().is_used()) {
        if (isa::thread_index() == 0) epilogue.inbox().open();
        isa::arrive_in_cluster();
      }
      if (looks_up_arguments(gemm)) isa::wait_for_prior_grid();
    }
    const Scale<Value> scale(gemm.scale);
    const FusedOutput output = output_of(arguments, part);
    typename Warp::Accumulators sums{};
    if (scale.reads_operands()) {
      Loop::multiply_tiles(sums, operand<config.a>(gemm.a, gemm.layers.a_bytes, gemm.layers, part),
                           operand<config.b>(gemm.b, gemm.layers.b_bytes, gemm.layers, part), part.origin,
                           part.k_tiles);
    }
    if constexpr (clusters) isa::wait_for_prior_grid();  // The loop has waited already, if it ran.
    const auto bias = epilogue.load_bias(output);
    if constexpr (clusters) {
      if (epilogue.inbox().is_used()) isa::wait_for_cluster();
    }
    epilogue.store(sums, output, scale, bias, isa::shared_base());
  }
};

inline MaybeError launch_skinny_lockstep(const KernelRow& row, const Problem& problem,
                                         const Schedule& schedule, isa::Stream stream) {
  const SkinnyArguments arguments = skinny_arguments(row.config, problem, schedule);
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks,
                      .threads = row.threads,
                      .shared_bytes = row.shared_bytes,
                      .cluster_size = schedule.cluster.k,
                      .dependent = row.config.arch >= 90 && !schedule.shares_chip},
                     &arguments, stream);
}

template <template <GemmConfig> class Warp, template <GemmConfig, class> class Loop = LockstepLoop>
struct SkinnyLockstep {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    using Kernel = SkinnyLockstepKernel<config, Warp<config>, Loop<config, Warp<config>>>;
    return {.config = config,
            .threads = Kernel::threads,
            .shared_bytes = Kernel::shared_bytes,
            .alignment_bytes = size_of(config.input),
            .bounds_drift = Loop<config, Warp<config>>::bounds_drift,
            .entry = gemm_entry<config, Kernel>(),
            .launch = launch_skinny_lockstep};
  }
};

}  // namespace tgblas
