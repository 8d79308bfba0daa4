// How a hopper block divides its threads, registers and shared memory.
#pragma once

#include <algorithm>

#include "epilogue/tma_epilogue.hpp"
#include "kernels/hopper/pipeline.hpp"
#include "kernels/hopper/warpgroup.hpp"

namespace tgblas {

template <GemmConfig config>
struct HopperResources {
  using Input = TypeOf<config.input>;
  using Warpgroup = HopperWarpgroup<config>;

  // The consumer warpgroups come first, then the producer's, of which one thread works.
  static constexpr int consumers = config.warps.m;
  static constexpr int threads = (consumers + 1) * warpgroup_size;

  // An SM has 512 registers for each thread of one warpgroup. Where equal shares would be too
  // small for the sums, the producer gives up most of its own.
  static constexpr bool moves_registers = consumers > 1 && config.blocks_per_sm == 1;
  static constexpr int producer_registers = consumers == 2 ? 40 : 32;
  static constexpr int consumer_registers =
      (moves_registers ? (512 - producer_registers) / consumers
                       : 512 / ((consumers + 1) * config.blocks_per_sm)) /
      8 * 8;

  // A finished tile must fit beside the next one's sums, in half their room. A second set of sums
  // fits only where the tile is narrow.
  static_assert(Warpgroup::sums_per_thread * 3 / 2 + 40 <= consumer_registers);
  static constexpr bool bounds_drift = Warpgroup::sums_per_thread * 2 + 64 <= consumer_registers;

  // Shared memory is the stages, then each consumer's staging memory, then the barriers. The
  // producer runs on into the next tile, so the epilogue cannot borrow the stages.
  static constexpr int stage_bytes = Warpgroup::LayoutA::bytes + Warpgroup::LayoutB::bytes;
  using Stages = Pipeline<config.stages, stage_bytes>;
  static constexpr int staging_offset = config.stages * stage_bytes;

  static constexpr int buffer_bytes = TmaEpilogue<Input, typename Warpgroup::SumMap, 2>::Layout::bytes;
  static constexpr int block_limit = 228 * 1024 / config.blocks_per_sm - 1024;
  static constexpr int buffers =
      std::min(4, (block_limit - staging_offset - Stages::barrier_bytes) / (consumers * buffer_bytes));
  static constexpr int staging_bytes = buffers * buffer_bytes;
  static constexpr int barriers_offset = staging_offset + consumers * staging_bytes;
  static constexpr int shared_bytes = barriers_offset + Stages::barrier_bytes;

  using FastEpilogue = TmaEpilogue<Input, typename Warpgroup::SumMap, buffers>;
  using GeneralEpilogue = StagedEpilogue<Input, typename Warpgroup::SumMap, config.order>;
  static_assert(GeneralEpilogue::shared_bytes <= staging_bytes);
};

}  // namespace tgblas
