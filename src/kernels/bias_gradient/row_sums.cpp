#include "kernels/bias_gradient/row_sums.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "iterator/global_patch_iterator.hpp"
#include "kernels/common/entry.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

struct RowSumArguments {
  GlobalMatrix matrix;
  std::int64_t layer_bytes = 0;
  OutputMatrix sums;      // one column for each layer
  int threads_along = 0;  // a line. A power of two
  int blocks_per_layer = 0;
  bool dependent = false;
};

// A block sums whole rows, so it needs no scratch and its order is fixed. Each thread takes a vector
// from each of a few lines, and the block moves on along the rows. The threads' sums then meet in a tree.
template <class T, Major major>
struct RowSums {
  using Arguments = RowSumArguments;
  using Value = Widened<T>;
  static constexpr bool congruous = major == Major::congruous;
  static constexpr PitchLinear share{16 / bytes_of<T>, 8};
  static constexpr int thread_rows = congruous ? share.contiguous : share.strided;
  using Sums = std::array<Value, thread_rows>;
  using Tiles = PredicatedTileIterator<T, ThreadMap<share, 1, share.contiguous>>;

  static constexpr int threads = 512;
  static constexpr int blocks_per_sm = 1;
  static constexpr int fan_in = 16;  // of the tree
  static constexpr int shared_bytes = threads * bytes_of<Sums>;

  // What a block takes at once.
  static constexpr PitchLinear tile(int threads_along) {
    return {threads_along * share.contiguous, threads / threads_along * share.strided};
  }
  static constexpr int rows_in(PitchLinear size) { return congruous ? size.contiguous : size.strided; }
  static constexpr int depth_of(PitchLinear size) { return congruous ? size.strided : size.contiguous; }

  static TG_DEVICE void add(Sums& sums, const typename Tiles::Fragment& words) {
    Sums piece{};
    for_each_in<GridPatch<share.contiguous, share.strided, 1, 0>>(
        [&](int i, int line) { piece[congruous ? i : line] += element<T>(words[line], i); });
    TG_UNROLL
    for (int i = 0; i < thread_rows; ++i) sums[i] += piece[i];
  }

  // Backwards, because L2 still holds what the GEMM touched last. Once its shares are whole and aligned, a
  // thread has two of them on their way.
  static TG_DEVICE Sums add_along(const GlobalMatrix& matrix, int row, int first, int step) {
    const auto tiles = [&](int at) { return Tiles(matrix, pitch_linear(major, row, at), 0); };
    const int depth = depth_of(matrix.extent);
    Sums sums{};
    if (first >= depth) return sums;
    int at = first + (depth - 1 - first) / step * step;
    TG_NO_UNROLL
    for (; at >= first && !tiles(at).is_interior(); at -= step) add(sums, tiles(at).load());
    if (at < first) return sums;
    auto next = tiles(at).load_widely();
    TG_NO_UNROLL
    for (at -= step; at >= first; at -= step) {
      const auto current = next;
      next = tiles(at).load_widely();
      add(sums, current);
    }
    add(sums, next);
    return sums;
  }

  static TG_DEVICE isa::SharedAddress slot(int index) { return isa::shared_base() + index * bytes_of<Value>; }

  static TG_DEVICE void store(const OutputMatrix& sums, RowColumn at, Value sum) {
    const GlobalPatchIterator<GridPatch<1, 1, 1, 0>, OutputOrder::column_major> target(sums, at);
    const std::array<std::array<Value, 1>, 1> value{{{sum}}};
    if constexpr (std::is_same_v<Value, float>) {
      if (sums.type == DataType::f16) return target.store<Half>(value);
      if (sums.type == DataType::bf16) return target.store<BFloat16>(value);
    }
    target.store<Value>(value);
  }

  static TG_DEVICE void run(const RowSumArguments& arguments) {
    const int thread = isa::thread_index();
    const PitchLinear size = tile(arguments.threads_along);
    const PitchLinear start{thread % arguments.threads_along * share.contiguous,
                            thread / arguments.threads_along * share.strided};
    const int rows = rows_in(size);
    const int first_row = isa::block_index() % arguments.blocks_per_layer * rows;
    const int layer = isa::block_index() / arguments.blocks_per_layer;
    GlobalMatrix matrix = arguments.matrix;
    matrix.data += layer * arguments.layer_bytes;
    if (arguments.dependent) {
      isa::wait_for_prior_grid();
      isa::release_next_grid();
    }
    const Sums sums = add_along(matrix, first_row + rows_in(start), depth_of(start), depth_of(size));

    const int first_slot = depth_of(start) / depth_of(share) * rows + rows_in(start);
    TG_UNROLL
    for (int i = 0; i < thread_rows; ++i) isa::store_shared(slot(first_slot + i), sums[i]);
    isa::sync_block();
    TG_NO_UNROLL
    for (int count = threads * thread_rows; count > rows;) {
      const int fewer = std::max(rows, count / fan_in);
      TG_NO_UNROLL
      for (int i = thread; i < fewer; i += threads) {
        Value sum = 0;
        TG_UNROLL
        for (int part = 0; part < fan_in; ++part)
          sum += part * fewer < count ? isa::load_shared<Value>(slot(part * fewer + i)) : 0;
        isa::store_shared(slot(i), sum);
      }
      isa::sync_block();
      count = fewer;
    }
    TG_NO_UNROLL
    for (int i = thread; i < rows; i += threads)
      store(arguments.sums, {first_row + i, layer}, isa::load_shared<Value>(slot(i)));
  }
};

namespace {

// A block is as deep as the rows are long, if it can be. Where its lines run across the rows they
// have at least a sector, and more if that leaves enough blocks: DRAM is slow to give short pieces of many
// lines.
template <class Kernel>
int threads_along_line(int rows, int depth, std::int64_t layers) {
  constexpr int enough_blocks = 48;
  const auto power_of_two = [](std::int64_t value) {
    return static_cast<int>(
        std::bit_floor(static_cast<unsigned>(std::clamp<std::int64_t>(value, 1, Kernel::threads))));
  };
  const int deepest = power_of_two(depth / Kernel::depth_of(Kernel::share));
  if (!Kernel::congruous) return deepest;
  const int widest =
      power_of_two(std::min<std::int64_t>(rows, rows * layers / enough_blocks) / Kernel::thread_rows);
  return std::max({2, std::min(widest, warp_size), Kernel::threads / deepest});
}

template <class T, Major major>
MaybeError launch_as(const Problem& problem, const Operand& operand, int rows, int depth, isa::Stream stream,
                     bool dependent) {
  using Kernel = RowSums<T, major>;
  const int threads_along =
      threads_along_line<Kernel>(rows, depth, problem.batch_invariant ? 1 : problem.batch);
  const int blocks_per_layer = ceil_div(rows, Kernel::rows_in(Kernel::tile(threads_along)));
  if (blocks_per_layer * problem.batch > std::numeric_limits<int>::max())
    return Error{ErrorKind::execution_failed, "the bias gradients need more than 2^31 blocks"};
  const auto layers = static_cast<int>(problem.batch);
  const Fusion& fusion = problem.fusion;
  const RowSumArguments arguments{.matrix = {static_cast<std::byte*>(const_cast<void*>(operand.data)),
                                             operand.ld * bytes_of<T>, pitch_linear(major, rows, depth)},
                                  .layer_bytes = operand.entries.stride * bytes_of<T>,
                                  .sums = {static_cast<std::byte*>(fusion.bias.data),
                                           fusion.bias.stride,
                                           {rows, layers},
                                           fusion.bias_type},
                                  .threads_along = threads_along,
                                  .blocks_per_layer = blocks_per_layer,
                                  .dependent = dependent};
  return isa::launch(isa::entry_of<helper<Kernel>>(),
                     {.blocks = blocks_per_layer * layers,
                      .threads = Kernel::threads,
                      .shared_bytes = Kernel::shared_bytes,
                      .dependent = dependent},
                     &arguments, stream);
}

}  // namespace

MaybeError store_bias_gradient(const Problem& problem, isa::Stream stream, bool dependent) {
  const BiasGradient gradient = problem.fusion.bias_gradient;
  if (gradient == BiasGradient::none) return {};
  const bool of_c = gradient == BiasGradient::of_c;
  const Operand c{.data = problem.c, .ld = problem.ldc, .entries = problem.c_entries};
  const Operand& operand = of_c ? c : gradient == BiasGradient::of_a ? problem.a : problem.b;
  const auto rows = static_cast<int>(gradient == BiasGradient::of_b ? problem.n : problem.m);
  const auto depth = static_cast<int>(of_c ? problem.n : problem.k);
  const auto launch = [&]<class T>(T) {
    return operand.major == Major::congruous
               ? launch_as<T, Major::congruous>(problem, operand, rows, depth, stream, dependent)
               : launch_as<T, Major::crosswise>(problem, operand, rows, depth, stream, dependent);
  };
  switch (of_c ? problem.output : problem.input) {
    case DataType::f16:
      return launch(Half{});
    case DataType::bf16:
      return launch(BFloat16{});
    case DataType::f64:
      return launch(double{});
    default:
      return launch(float{});
  }
}

}  // namespace tgblas
