// What an epilogue reads, such as the C that beta scales, follows a tile's operands through the stages.
// So it is there when the sums are, and needs no memory or barrier of its own.
#pragma once

#include "iterator/slice_iterator.hpp"
#include "kernels/hopper/arguments.hpp"

namespace tgblas {

template <class Value>
TG_DEVICE bool reads_input(const HopperArguments& arguments, const Scale<Value>& scale) {
  return arguments.has_input_map &&
         (scale.reads_c() || arguments.gemm.fusion.activation == Activation::gelu_backward);
}

// A stage holds a few slices for every consumer.
template <class Slices, int consumers, int stage_bytes>
struct InputStages {
  static constexpr int per_stage = stage_bytes / (consumers * slice_bytes);
  static_assert(per_stage > 0);

  static constexpr int offset(int slice, int consumer) {
    return (slice % per_stage * consumers + consumer) * slice_bytes;
  }
};

// The producer's end. All the blocks need their inputs at the same moment, and memory could not bring
// them that fast. So L2 is asked for them in the course of the main loop, a slice at a time.
template <class Slices, int consumers, int stage_bytes>
class InputFeed {
  using Places = InputStages<Slices, consumers, stage_bytes>;
  using Tiles = TmaTileIterator<typename Slices::Layout>;

 public:
  TG_DEVICE explicit InputFeed(const HopperArguments& arguments) : arguments_(&arguments) {}

  // After each stage of operands. `left` counts that one too.
  template <class Walk>
  TG_DEVICE void look_ahead(const Walk& walk, int left) const {
    const int turns = left >> arguments_->log2_input_pace;
    if (turns << arguments_->log2_input_pace != left || turns > Slices::slices) return;
    TG_UNROLL
    for (int consumer = 0; consumer < consumers; ++consumer)
      tiles(walk, Slices::slices - turns, consumer).prefetch();
  }

  template <class Walk, class Stages>
  TG_DEVICE void bring(const Walk& walk, Stages& stages) const {
    TG_NO_UNROLL
    for (int slice = 0; slice < Slices::slices; stages.advance()) {
      const int end = std::min(slice + Places::per_stage, int{Slices::slices});
      const isa::SharedAddress barrier = stages.acquire((end - slice) * consumers * slice_bytes);
      TG_NO_UNROLL
      for (; slice < end; ++slice) {
        TG_UNROLL
        for (int consumer = 0; consumer < consumers; ++consumer)
          tiles(walk, slice, consumer).copy_async(stages.stage() + Places::offset(slice, consumer), barrier);
      }
    }
  }

 private:
  template <class Walk>
  [[nodiscard]] TG_DEVICE Tiles tiles(const Walk& walk, int slice, int consumer) const {
    const RowColumn tile{walk.origin().row + consumer * Slices::Layout::rows, walk.origin().column};
    return Tiles(arguments_->input, Slices::origin(tile, slice), {}, walk.layer());
  }

  const HopperArguments* arguments_;
};

// A consumer's end. It takes every slice of a tile, in order.
template <class Slices, int consumers, int stage_bytes, class Stages>
struct InputSlices {
  using Places = InputStages<Slices, consumers, stage_bytes>;
  static constexpr bool exists = true;

  Stages* stages;
  int consumer;

  [[nodiscard]] TG_DEVICE SliceWords take(const Slices& slices, int slice) const {
    if (slice % Places::per_stage == 0) stages->wait_until_full();
    const SliceWords words = slices.load(stages->stage() + Places::offset(slice, consumer));
    if (slice % Places::per_stage == Places::per_stage - 1 || slice == Slices::slices - 1) {
      stages->advance();
      stages->release_previous_after_loads();
    }
    return words;
  }
};

// For a block whose producers bring none.
struct NoInput {
  static constexpr bool exists = false;

  template <class Stages>
  TG_DEVICE NoInput(Stages* /*stages*/, int /*consumer*/) {}

  template <class Slices>
  static TG_DEVICE SliceWords take(const Slices& /*slices*/, int /*slice*/) {
    return {};
  }
};

}  // namespace tgblas
