// How a hopper block divides its threads, registers and shared memory.
#pragma once

#include <algorithm>

#include "epilogue/fusing_epilogue.hpp"
#include "epilogue/overlapped_epilogue.hpp"
#include "epilogue/staged_epilogue.hpp"
#include "iterator/gathering_tile_iterator.hpp"
#include "kernels/hopper/epilogue_rules.hpp"
#include "kernels/hopper/gathering_pipeline.hpp"
#include "kernels/hopper/input_slices.hpp"
#include "kernels/hopper/output.hpp"
#include "kernels/hopper/warpgroup_for.hpp"

namespace tgblas {

template <GemmConfig config>
struct HopperResources {
  using Input = TypeOf<config.input>;
  using Warpgroup = WarpgroupFor<config>;

  // The consumer warpgroups come first. Then come two that gather, or one of which one thread drives TMA.
  static constexpr bool gathers = config.form == Form::gathering;
  static constexpr bool fuses = config.form == Form::fusing;
  static constexpr int consumers = config.warps.m;
  static constexpr int warpgroups = consumers + (gathers ? 2 : 1);
  static constexpr int threads = warpgroups * warpgroup_size;

  // A narrow tile's stage is over so soon that every instruction of its loops shows. The widest has
  // time to spare, but no registers.
  static constexpr bool is_in_a_hurry = config.tile.n < 256;

  // An SM has 512 registers for each thread of one warpgroup. Where equal shares would be too
  // small for the sums, the producers give up some of their own.
  static constexpr int equal_share = 512 / warpgroups / 8 * 8;
  static constexpr bool moves_registers = warpgroups > 2;
  static constexpr int producer_registers = [] {
    if (!gathers) return Warpgroup::sums_per_thread == 128 ? 24 : consumers == 2 ? 40 : 32;
    return consumers == 1 ? 128 : Warpgroup::sums_per_thread < 64 ? 80 : 64;
  }();
  static constexpr int consumer_registers =
      moves_registers
          ? std::min(248, (warpgroups * equal_share - (warpgroups - consumers) * producer_registers) /
                              consumers / 8 * 8)
          : equal_share;

  // What a consumer has left for a finished tile, or for a second set of sums.
  static constexpr int spare_registers =
      consumer_registers - Warpgroup::sums_per_thread - Warpgroup::other_registers - 40;
  static constexpr bool bounds_drift =
      truncates_long_sums(config) && !fuses && Warpgroup::sums_per_thread + 24 <= spare_registers;

  // Shared memory is the stages, then each consumer's staging memory, then the barriers. The
  // producer runs on into the next tile, so the epilogue cannot borrow the stages.
  static constexpr int operand_bytes = Warpgroup::LayoutA::bytes + Warpgroup::LayoutB::bytes;
  static constexpr int stage_bytes = [] {
    if constexpr (gathers) {
      return operand_bytes + GatheringTileIterator<typename Warpgroup::LayoutA, 4>::overhang_bytes +
             GatheringTileIterator<typename Warpgroup::LayoutB, 4>::overhang_bytes;
    }
    return operand_bytes;
  }();
  using Stages = std::conditional_t<gathers, GatheringPipeline<config.stages, stage_bytes>,
                                    Pipeline<config.stages, stage_bytes>>;
  static constexpr int staging_offset = config.stages * stage_bytes;

  static constexpr int block_limit = 227 * 1024;
  static constexpr int buffers =
      std::min(6, (block_limit - staging_offset - Stages::barrier_bytes) / (consumers * slice_bytes));
  static constexpr int staging_bytes = buffers * slice_bytes;
  static constexpr int barriers_offset = staging_offset + consumers * staging_bytes;
  static constexpr int shared_bytes = barriers_offset + Stages::barrier_bytes;

  // A fast epilogue writes one type, and a fusing row has no other epilogue.
  using SumMap = typename Warpgroup::SumMap;
  using FastOutput = NarrowOutput<Input, typename Warpgroup::Sum>;

  // Sending slices at once takes registers too.
  template <class Output>
  static constexpr int backlog_registers = spare_registers - (sizeof(Output) == 2 ? 0 : 8);

  template <class Output>
  using FastEpilogue =
      std::conditional_t<fuses,
                         FusingEpilogue<Output, SumMap, buffers, spare_registers, HopperOutput<config>>,
                         OverlappedEpilogue<Output, SumMap, config.order, buffers, backlog_registers<Output>,
                                            HopperOutput<config>>>;
  template <class Output>
  using Slices = SliceIterator<Output, SumMap, config.order>;
  template <class Output>
  using Feed = InputFeed<Slices<Output>, consumers, stage_bytes>;
  template <class Output>
  using Inputs =
      std::conditional_t<gathers, NoInput, InputSlices<Slices<Output>, consumers, stage_bytes, Stages>>;

  // Calls `body` with a value of the type that a fast epilogue would write.
  template <class Body>
  static TG_DEVICE void with_fast_output([[maybe_unused]] DataType type, const Body& body) {
    if constexpr (has_wide_epilogue(config)) {
      if (type == DataType::f32) return body(float{});
    }
    body(FastOutput{});
  }

  using GeneralEpilogue = StagedEpilogue<Input, SumMap, config.order, typename Warpgroup::Sum,
                                         StagedOptions{.elaborates = elaborates(config),
                                                       .transposes = config.order == OutputOrder::row_major}>;
  using TurnedEpilogue = StagedEpilogue<Input, SumMap, OutputOrder::row_major, typename Warpgroup::Sum,
                                        StagedOptions{.elaborates = false, .transposes = true}>;
  static_assert(GeneralEpilogue::shared_bytes <= staging_bytes);
};

}  // namespace tgblas
