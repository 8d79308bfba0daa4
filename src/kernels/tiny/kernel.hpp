// The tiny family's kernel. A block copies its portion of A and B into shared memory, multiplies
// there, and copies C out. It has no pipeline: the other blocks on its SM keep memory busy meanwhile.
//
// A `Worker` is a thread or a warp. It sums one tile of one entry, and hands the sums to an epilogue.
#pragma once

#include "epilogue/image_epilogue.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/tiny/entry_walk.hpp"
#include "kernels/tiny/launch.hpp"

namespace tgblas {

template <GemmConfig config, class Worker>
class TinyKernel {
 public:
  using Arguments = TinyArguments;
  static constexpr int threads = tiny_threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static TG_DEVICE void run(const Arguments& arguments) {
    const unsigned index = isa::block_index();
    const unsigned group = arguments.pieces == 1 ? index : index / arguments.pieces;
    const unsigned piece = index - group * arguments.pieces;
    const bool is_last = static_cast<int>(arguments.pieces == 1 ? index : piece) == arguments.last_number;
    const TinyPart part = choose_part(is_last, arguments.usual, arguments.last);
    const TinyKernel block(arguments, part, isa::pinned(static_cast<int>(isa::shared_base())),
                           group * arguments.usual.entries, piece);
    if constexpr (config.arch >= 90) {
      isa::release_next_grid();
      if (index < arguments.early_blocks) look_ahead(arguments, index);
      isa::wait_for_prior_grid();
    }
    const Scale<Value> scale(arguments.scale);
    block.load(scale);
    block.multiply(scale);
    isa::sync_block();
    block.c_.store();
  }

 private:
  using Input = TypeOf<config.input>;
  using Value = TypeOf<config.sum>;
  using NarrowOutput = NarrowOutputOf<Input, Value>;
  static constexpr bool has_cp_async = config.arch >= 80;

  TG_DEVICE TinyKernel(const Arguments& arguments, const TinyPart& part, isa::SharedAddress shared,
                       unsigned first_entry, unsigned piece)
      : arguments_(arguments),
        part_(part),
        a_(arguments.a.batch, part.a, shared, first_entry, piece),
        b_(arguments.b.batch, part.b, shared, first_entry, piece),
        c_(arguments.c, part.c, shared, first_entry, piece) {}

  static TG_DEVICE void look_ahead(const Arguments& arguments, unsigned block) {
    if (isa::thread_index() != threads - 1) return;
    arguments.a.ahead.prefetch(block);
    arguments.b.ahead.prefetch(block);
  }

  TG_DEVICE void load(const Scale<Value>& scale) const {
    if (arguments_.c.scattered) {
      fetch_pointers(scale.reads_operands());
      isa::sync_block();
    }
    if (scale.reads_operands()) {
      a_.load_chunks();
      b_.load_chunks();
      if constexpr (config.arch >= 90) look_ahead(arguments_, isa::block_index() + arguments_.blocks_ahead);
    }
    if (scale.reads_c()) {
      c_.load_chunks();
      c_.load_ends();
    }
    if (scale.reads_operands()) {
      a_.load_ends();
      b_.load_ends();
    }
    if constexpr (has_cp_async) {
      isa::cp_async_commit();
      isa::cp_async_wait<0>();
    }
    isa::sync_block();
  }

  // An entry's three pointers travel together.
  TG_DEVICE void fetch_pointers(bool reads_operands) const {
    TG_NO_UNROLL
    for (int entry = isa::thread_index(); entry < part_.entries; entry += threads) {
      std::byte* a = reads_operands ? a_.fetch_pointer(entry) : nullptr;
      std::byte* b = reads_operands ? b_.fetch_pointer(entry) : nullptr;
      c_.keep_pointer(entry, c_.fetch_pointer(entry));
      a_.keep_pointer(entry, a);
      b_.keep_pointer(entry, b);
    }
  }

  // A worker keeps to one place in the entries for as long as it can, and so works out its offsets once.
  TG_DEVICE void multiply(const Scale<Value>& scale) const {
    const auto shape_of = [&](const TinyOperand& operand, int rows) {
      return ImageOperand{
          operand.row_bytes, operand.k_bytes,  rows, scale.reads_operands() ? arguments_.k : 0,
          operand.crosswise, operand.conjugate};
    };
    const ImageOutput<NarrowOutput, Value> c{scale, arguments_.output_bytes, arguments_.c.image.pitch_bytes,
                                             part_.extent};
    const SmallDivisor::Division first = part_.tiles.divide(Worker::index());
    const EntryWalk entries{
        a_.cursor(),           b_.cursor(),   c_.cursor(),           static_cast<int>(first.quotient),
        part_.entries_at_once, part_.entries, arguments_.c.scattered};
    if (entries.first >= std::min(entries.step, entries.end)) return;
    TG_NO_UNROLL
    for (auto tile = static_cast<int>(first.remainder); tile < part_.tiles.value();
         tile += tiny_workers(config)) {
      // Shared memory serves wide loads twice as fast when lanes agree in pairs, for A as for B.
      const auto [band, in_band] = part_.tiles_per_band.divide(tile);
      Worker::work({static_cast<int>(in_band >> part_.paired),
                    static_cast<int>((band << part_.paired) + (in_band & part_.paired))},
                   entries, shape_of(arguments_.a, part_.extent.row),
                   shape_of(arguments_.b, part_.extent.column), c);
    }
  }

  const Arguments& arguments_;
  const TinyPart& part_;
  BatchIterator<bytes_of<Input>, threads, has_cp_async> a_;
  BatchIterator<bytes_of<Input>, threads, has_cp_async> b_;
  BatchIterator<bytes_of<NarrowOutput>, threads, has_cp_async> c_;
};

// Ops are run-time, so the four rows of a configuration share one kernel.
template <template <GemmConfig> class Worker>
struct Tiny {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    constexpr GemmConfig shared = with_majors(config, Major::congruous, Major::crosswise);
    return {.config = config,
            .threads = tiny_threads,
            .shared_bytes = tiny_shared_bytes,
            .alignment_bytes = size_of(config.input),
            .entry = gemm_entry<shared, TinyKernel<shared, Worker<shared>>>(),
            .launch = launch_tiny};
  }
};

}  // namespace tgblas
