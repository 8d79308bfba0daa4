// The tiny family's kernel. A block copies its portion of A and B into shared memory, multiplies
// there, and copies C out. It has no pipeline: the other blocks on its SM keep memory busy meanwhile.
//
// A `Worker` is a thread or a warp. It sums one tile of one entry, and hands the sums to an epilogue.
#pragma once

#include "epilogue/image_epilogue.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/tiny/launch.hpp"

namespace tgblas {

template <GemmConfig config, class Worker>
class TinyKernel {
 public:
  using Arguments = TinyArguments;
  static constexpr int threads = tiny_threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static TG_DEVICE void run(const Arguments& arguments) {
    const TinyKernel block(arguments, part_of_block(arguments));
    if constexpr (config.arch >= 90) {
      isa::release_next_grid();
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
  using NarrowOutput = std::conditional_t<sizeof(Input) == 2 && !is_complex_v<Input>, Input, Value>;
  static constexpr bool has_cp_async = config.arch >= 80;

  struct Part {
    int first_entry;
    int entries;
    int piece;
    RowColumn extent;
  };

  static TG_DEVICE Part part_of_block(const Arguments& arguments) {
    const Portion& portion = arguments.portion;
    const int group = portion.pieces == 1 ? isa::block_index() : isa::block_index() / portion.pieces;
    const int piece = isa::block_index() - group * portion.pieces;
    const int first_entry = group * portion.entries;
    return {first_entry,
            std::min(portion.entries, arguments.batch - first_entry),
            piece,
            {std::min(portion.extent.row, arguments.size.m - piece * arguments.piece_step.row),
             std::min(portion.extent.column, arguments.size.n - piece * arguments.piece_step.column)}};
  }

  static TG_DEVICE BatchPart part_of_operand(const TinyOperand& operand, const Part& part, int rows, int k) {
    return {part.first_entry, part.entries, part.piece, (operand.crosswise ? k : rows) * bytes_of<Input>,
            operand.crosswise ? rows : k};
  }

  TG_DEVICE TinyKernel(const Arguments& arguments, const Part& part)
      : arguments_(arguments),
        part_(part),
        a_(arguments.a.batch, part_of_operand(arguments.a, part, part.extent.row, arguments.size.k)),
        b_(arguments.b.batch, part_of_operand(arguments.b, part, part.extent.column, arguments.size.k)),
        c_(arguments.c, {part.first_entry, part.entries, part.piece, part.extent.row * arguments.output_bytes,
                         part.extent.column}) {}

  TG_DEVICE void load(const Scale<Value>& scale) const {
    if (arguments_.c.scattered) {
      fetch_pointers(scale.reads_operands());
      isa::sync_block();
    }
    if (scale.reads_operands()) {
      a_.load_chunks();
      b_.load_chunks();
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

  TG_DEVICE void multiply(const Scale<Value>& scale) const {
    const int depth = scale.reads_operands() ? arguments_.size.k : 0;
    const auto matrix = [&](const TinyOperand& operand, isa::SharedAddress address, int rows) {
      return ImageOperand{address, operand.row_bytes, operand.k_bytes,  rows,
                          depth,   operand.crosswise, operand.conjugate};
    };
    const int tiles = part_.entries * arguments_.tiles_per_entry.value();
    TG_NO_UNROLL
    for (int index = Worker::index(); index < tiles; index += tiny_workers(config)) {
      const auto [entry, tile] = arguments_.tiles_per_entry.divide(index);
      const auto [column, row] = arguments_.tiles_per_column.divide(tile);
      Worker worker({row, column}, arguments_.tiles);
      worker.multiply(matrix(arguments_.a, a_.entry_address(entry), part_.extent.row),
                      matrix(arguments_.b, b_.entry_address(entry), part_.extent.column));
      const ImageOutput c{c_.entry_address(entry), arguments_.c.image.pitch_bytes, part_.extent};
      if (sizeof(NarrowOutput) == sizeof(Value) || arguments_.output_bytes == bytes_of<NarrowOutput>) {
        store<NarrowOutput>(worker, c, scale);
      } else {
        store<Value>(worker, c, scale);
      }
    }
  }

  template <class Output>
  static TG_DEVICE void store(const Worker& worker, const ImageOutput& c, const Scale<Value>& scale) {
    if (scale.reads_c()) {
      worker.store(ImageEpilogue<Output, true>(c, scale));
    } else {
      worker.store(ImageEpilogue<Output, false>(c, scale));
    }
  }

  const Arguments& arguments_;
  Part part_;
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
            .entry = isa::entry_of<gemm<TinyKernel<shared, Worker<shared>>>>,
            .launch = launch_tiny};
  }
};

}  // namespace tgblas
