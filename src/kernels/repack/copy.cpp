// Copies A, B or both to an aligned pitch. It moves bytes, so one kernel serves every type.
#include "epilogue/scale.hpp"
#include "iterator/realigning_iterator.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/repack/repack.hpp"

namespace tgblas {

// A thread copies one chunk of each line of a band. The threads run on from one band to the next,
// and from one entry to the next, so short lines leave none idle.
inline constexpr int lines_per_band = 4;

struct OperandCopy {
  UnalignedLines from;
  std::byte* to = nullptr;
  std::int64_t to_pitch_bytes = 0;
  unsigned threads = 0;
  unsigned chunks_per_line = 1;
  unsigned bands_per_entry = 1;
};

struct CopyArguments {
  std::array<OperandCopy, 2> operands;
  int blocks_of_a = 0;
  ScaleArguments scale;
  DataType scalar_type{};
  bool dependent = false;
};

struct CopyKernel {
  using Arguments = CopyArguments;
  static constexpr int threads = 256;
  static constexpr int blocks_per_sm = 4;

  static TG_DEVICE bool reads_operands(const CopyArguments& arguments) {
    if (arguments.scale.device_alpha == nullptr) return true;
    if (arguments.scalar_type == DataType::f64) return Scale<double>(arguments.scale).reads_operands();
    if (arguments.scalar_type == DataType::c32)
      return Scale<Complex<float>>(arguments.scale).reads_operands();
    if (arguments.scalar_type == DataType::i32) return Scale<std::int32_t>(arguments.scale).reads_operands();
    return Scale<float>(arguments.scale).reads_operands();
  }

  static TG_DEVICE void run(const CopyArguments& arguments) {
    const bool is_b = isa::block_index() >= arguments.blocks_of_a;
    const OperandCopy& copy = arguments.operands[is_b ? 1 : 0];
    const unsigned thread =
        (isa::block_index() - (is_b ? arguments.blocks_of_a : 0)) * threads + isa::thread_index();
    const unsigned chunk = thread % copy.chunks_per_line;
    const unsigned band = thread / copy.chunks_per_line;
    const unsigned entry = band / copy.bands_per_entry;
    const unsigned first_line = band % copy.bands_per_entry * lines_per_band;
    const RealigningIterator<lines_per_band> source(copy.from, entry, first_line, chunk);
    std::byte* const target = copy.to + (entry * copy.from.lines + first_line) * copy.to_pitch_bytes +
                              std::int64_t{chunk} * chunk_bytes;

    // The kernel before this one may still be reading the scratch. Every block waits, even with
    // nothing to do, so that the end of this kernel implies the end of that one.
    if (arguments.dependent) {
      isa::wait_for_prior_grid();
      isa::release_next_grid();
    }
    if (thread >= copy.threads || !reads_operands(arguments)) return;
    source.read(
        [&](int line, const Chunk& bytes) { isa::store_global(target + line * copy.to_pitch_bytes, bytes); });
  }
};

namespace {

OperandCopy operand_copy(const Problem& slice, const Operand& operand, std::int64_t rows, void* to) {
  if (to == nullptr) return {};
  const PackedOperand packed(slice, operand, rows);
  const auto* const data = static_cast<const std::byte*>(operand.data);
  const std::int64_t pitch_bytes = operand.ld * size_of(slice.input);
  const std::int64_t entry_bytes = packed.entries > 1 ? operand.entries.stride * size_of(slice.input) : 0;
  const std::int64_t last_entry = (packed.entries - 1) * entry_bytes;
  // Whole sectors, because L2 must fetch the rest of one that is written in part.
  const std::int64_t chunks_per_line =
      ceil_div(packed.line_bytes, PackedOperand::sector_bytes) * (PackedOperand::sector_bytes / chunk_bytes);
  const std::int64_t bands = ceil_div(packed.lines, std::int64_t{lines_per_band});
  return {.from = {.data = data,
                   .pitch_bytes = pitch_bytes,
                   .entry_bytes = entry_bytes,
                   .line_bytes = packed.line_bytes,
                   .lines = static_cast<unsigned>(packed.lines),
                   .begin = data + std::min<std::int64_t>(last_entry, 0),
                   .end = data + std::max<std::int64_t>(last_entry, 0) + (packed.lines - 1) * pitch_bytes +
                          packed.line_bytes},
          .to = static_cast<std::byte*>(to),
          .to_pitch_bytes = packed.pitch_bytes,
          .threads = static_cast<unsigned>(chunks_per_line * bands * packed.entries),
          .chunks_per_line = static_cast<unsigned>(chunks_per_line),
          .bands_per_entry = static_cast<unsigned>(bands)};
}

}  // namespace

MaybeError copy_operands(const Problem& slice, CopyTargets targets, isa::Stream stream, bool dependent) {
  const auto blocks_for = [](const OperandCopy& copy) {
    return static_cast<int>(ceil_div(copy.threads, unsigned{CopyKernel::threads}));
  };
  const OperandCopy a = operand_copy(slice, slice.a, slice.m, targets.a);
  const OperandCopy b = operand_copy(slice, slice.b, slice.n, targets.b);
  const CopyArguments arguments{.operands = {a, b},
                                .blocks_of_a = blocks_for(a),
                                .scale = scale_arguments(slice),
                                .scalar_type = scalar_type(slice.compute),
                                .dependent = dependent};
  return isa::launch(
      isa::entry_of<helper<CopyKernel>>(),
      {.blocks = blocks_for(a) + blocks_for(b), .threads = CopyKernel::threads, .dependent = dependent},
      &arguments, stream);
}

}  // namespace tgblas
