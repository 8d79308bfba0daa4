// Makes crosswise copies of A, B or both, for wgmma. A thread turns a small patch in its registers.
#include "epilogue/scale.hpp"
#include "iterator/float_parts.hpp"
#include "iterator/patch_iterator.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/repack/repack.hpp"
#include "layout/block_order.hpp"

namespace tgblas {

struct OperandTurn {
  GlobalMatrix from;
  GlobalMatrix to;  // as deep as is written, which fills the last sector or run
  std::int64_t from_entry_bytes = 0;
  Major major{};
  BlockOrder order;  // of tiles of rows by k
};

struct TurnArguments {
  OperandTurn a;
  OperandTurn b;
  ScaleArguments scale;
  bool dependent = false;
};

// A warp's patches lie 8 down and 4 along K, so that it reads and writes whole sectors either way.
template <class T, Packing packing>
struct TurnKernel {
  using Arguments = TurnArguments;
  static constexpr int threads = 256;
  static constexpr int blocks_per_sm = 2;

  static constexpr RowColumn patch{sizeof(T) == 1 ? 8 : 4, packing == Packing::parts ? 8 : 16 / bytes_of<T>};
  static constexpr RowColumn tile{16 * patch.row, 16 * patch.column};
  using Source = PatchIterator<T, patch.row, patch.column>;

  static TG_DEVICE void turn(const OperandTurn& operand, int block) {
    const int warp = isa::thread_index() / warp_size;
    const int lane = isa::thread_index() % warp_size;
    const RowColumn place = operand.order.tile(block);
    const int row = place.row * tile.row + (warp % 2 * 8 + lane / 4) * patch.row;
    const int k = place.column * tile.column + (warp / 2 * 4 + lane % 4) * patch.column;
    GlobalMatrix from = operand.from;
    GlobalMatrix to = operand.to;
    if (k >= to.extent.contiguous) return;
    from.data += operand.order.layer(block) * operand.from_entry_bytes;
    to.data += operand.order.layer(block) * to.pitch_bytes * to.extent.strided;

    const typename Source::Patch runs = packing == Packing::parts && operand.major == Major::crosswise
                                            ? Source::load_crosswise(from, row, k)
                                            : Source::load_congruous(from, row, k);
    TG_UNROLL
    for (int i = 0; i < patch.row; ++i) {
      if (row + i >= to.extent.strided) break;
      if constexpr (packing == Packing::parts) {
        PartsIterator(to, row + i).store(k, cut_into_parts(runs[i]));
      } else {
        isa::store_global(to.data + (row + i) * to.pitch_bytes + std::int64_t{k} * bytes_of<T>,
                          isa::Words<16>{runs[i]});
      }
    }
  }

  static TG_DEVICE void run(const TurnArguments& arguments) {
    // As in the plain copy, every block waits.
    if (arguments.dependent) {
      isa::wait_for_prior_grid();
      isa::release_next_grid();
    }
    if (!Scale<Widened<T>>(arguments.scale).reads_operands()) return;
    const int past_a = isa::block_index() - arguments.a.order.count();
    if (past_a < 0) {
      turn(arguments.a, isa::block_index());
    } else {
      turn(arguments.b, past_a);
    }
  }
};

namespace {

template <class T, Packing packing>
MaybeError launch_turn(const Problem& slice, CopyTargets targets, isa::Stream stream, bool dependent) {
  using Kernel = TurnKernel<T, packing>;
  const auto describe = [&](const Operand& operand, int rows, void* to) -> OperandTurn {
    if (to == nullptr) return {};
    const PackedOperand packed(slice, operand, rows, packing);
    const int k = static_cast<int>(slice.k);
    const int grain = packing == Packing::parts ? parts_run : int{PackedOperand::sector_bytes} / bytes_of<T>;
    const RowColumn tiles{ceil_div(rows, Kernel::tile.row), ceil_div(k, Kernel::tile.column)};
    return {.from = {static_cast<std::byte*>(const_cast<void*>(operand.data)), operand.ld * bytes_of<T>,
                     pitch_linear(operand.major, rows, k)},
            .to = {static_cast<std::byte*>(to), packed.pitch_bytes, {ceil_div(k, grain) * grain, rows}},
            .from_entry_bytes = packed.entries > 1 ? operand.entries.stride * bytes_of<T> : 0,
            .major = operand.major,
            .order = {
                .tiles = tiles, .band = std::min(16, tiles.row), .layers = static_cast<int>(packed.entries)}};
  };
  const TurnArguments arguments{.a = describe(slice.a, static_cast<int>(slice.m), targets.a),
                                .b = describe(slice.b, static_cast<int>(slice.n), targets.b),
                                .scale = scale_arguments(slice),
                                .dependent = dependent};
  return isa::launch(isa::entry_of<helper<Kernel>>(),
                     {.blocks = arguments.a.order.count() + arguments.b.order.count(),
                      .threads = Kernel::threads,
                      .dependent = dependent},
                     &arguments, stream);
}

}  // namespace

MaybeError turn_operands(const Problem& slice, Packing packing, CopyTargets targets, isa::Stream stream,
                         bool dependent) {
  if (packing == Packing::parts) return launch_turn<float, Packing::parts>(slice, targets, stream, dependent);
  if (slice.input == DataType::f32)
    return launch_turn<float, Packing::crosswise>(slice, targets, stream, dependent);
  return launch_turn<std::int8_t, Packing::crosswise>(slice, targets, stream, dependent);
}

}  // namespace tgblas
