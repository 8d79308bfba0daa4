#include <algorithm>

#include "epilogue/finish_patch.hpp"
#include "epilogue/store_scaled.hpp"
#include "iterator/sum_staging.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

struct AddArguments {
  GlobalMatrix first;
  std::int64_t split_bytes = 0;
  int splits = 0;
  int warps = 0;  // of a team
  int teams = 0;  // of a block
  RowColumn strips;
  bool dependent = false;
  OutputMatrix c;
  ScaleArguments scale;
  FusionArguments fusion;
};

// A team finishes one strip of C. Its warps take turns through the splits, so that many loads are
// in flight even when C is tiny, and the first then adds up the warps' sums.
template <class Output>
struct AddPartialSums {
  using Arguments = AddArguments;
  using Value = Widened<Output>;
  static constexpr PitchLinear shape{PartialSums::strip.row, PartialSums::strip.column};
  using Map = ThreadMap<shape, warp_size, 16 / bytes_of<Value>>;
  using Fragment = std::array<std::array<Value, Map::vector>, Map::accesses>;

  static constexpr int most_warps = bytes_of<Value> == 4 ? 32 : 16;  // as the registers allow
  static constexpr int threads = most_warps * warp_size;
  static constexpr int blocks_per_sm = 1;
  static constexpr int strip_bytes = warp_size * bytes_of<Fragment>;

  // What one warp loads before it adds any.
  static constexpr int splits_in_flight = 5;

  static TG_DEVICE Fragment add_splits(const AddArguments& arguments, RowColumn origin, int warp, int lane) {
    using Iterator = PredicatedTileIterator<Value, Map, true>;
    Fragment sums{};
    TG_NO_UNROLL
    for (int first = warp; first < arguments.splits; first += splits_in_flight * arguments.warps) {
      std::array<typename Iterator::Fragment, splits_in_flight> words{};
      if (arguments.dependent) isa::wait_for_prior_grid();
      TG_UNROLL
      for (int turn = 0; turn < splits_in_flight; ++turn) {
        const int split = first + turn * arguments.warps;
        GlobalMatrix matrix = arguments.first;
        matrix.data += split * arguments.split_bytes;
        if (split < arguments.splits)
          words[turn] = Iterator(matrix, {origin.row, origin.column}, lane).load_unchecked();
      }
      TG_UNROLL
      for (int i = 0; i < splits_in_flight * Map::accesses; ++i)
        add_vector(sums[i % Map::accesses], words[i / Map::accesses][i % Map::accesses], false);
    }
    return sums;
  }

  static TG_DEVICE void finish(const Fragment& sums, const FusedOutput& output, const Scale<Value>& scale,
                               RowColumn origin, int lane) {
    using Patch = GridPatch<Map::vector, Map::accesses, Map::lines_per_pass, 8 / Map::vector - 1>;
    const PitchLinear start = Map::start(lane);
    finish_patch<Output, Patch, OutputOrder::column_major>(
        sums, output, scale, {origin.row + start.contiguous, origin.column + start.strided});
  }

  static TG_DEVICE void run(const AddArguments& arguments) {
    const int team = isa::thread_index() / warp_size / arguments.warps;
    const int warp = isa::thread_index() / warp_size - team * arguments.warps;
    const int strip = isa::block_index() * arguments.teams + team;
    const int lane = isa::thread_index() % warp_size;
    const RowColumn origin{strip % arguments.strips.row * Map::contiguous,
                           strip / arguments.strips.row * Map::lines};
    const bool has_strip = strip < arguments.strips.row * arguments.strips.column;
    if (arguments.dependent) isa::release_next_grid();
    const FusedOutput output{arguments.c, &arguments.fusion, 0};
    BiasRequest<Value> bias;
    if (warp == 0 && arguments.fusion.has_bias) {
      if (arguments.dependent) isa::wait_for_prior_grid();
      bias = output.request_bias<Value, ColumnVector<Value>>(origin.row + Map::start(lane).contiguous);
    }
    Fragment sums = has_strip ? add_splits(arguments, origin, warp, lane) : Fragment{};

    const auto slot = [&](int of_warp, int access) {
      return isa::shared_base() + (team * arguments.warps + of_warp) * strip_bytes +
             (access * warp_size + lane) * 16;
    };
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) isa::store_shared(slot(warp, i), packed<Value>(sums[i]));
    isa::sync_block();
    if (warp != 0 || !has_strip) return;
    for (int other = 1; other < arguments.warps; ++other) {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i)
        add_vector(sums[i], isa::load_shared<isa::Words<16>>(slot(other, i)), false);
    }
    const Scale<Value> scale(arguments.scale);
    if (arguments.fusion.is_elaborate) return finish(sums, output, scale, origin, lane);
    store_scaled<Output, OutputOrder::column_major, Map>(output, scale, bias.values(), sums, origin, lane);
  }
};

namespace {

template <class Output>
MaybeError launch_as(const Problem& problem, void* workspace, int splits, isa::Stream stream,
                     bool dependent) {
  using Kernel = AddPartialSums<Output>;
  const PartialSums partial(problem);
  const RowColumn extent{static_cast<int>(problem.m), static_cast<int>(problem.n)};
  const RowColumn strips{ceil_div(extent.row, PartialSums::strip.row),
                         ceil_div(extent.column, PartialSums::strip.column)};
  const int warps = std::min(ceil_div(splits, 4), int{Kernel::most_warps});
  // Thousands of blocks take longer to start than to run.
  constexpr int enough_blocks = 512;
  const int teams = std::clamp(strips.row * strips.column / enough_blocks, 1, std::max(1, 8 / warps));
  const AddArguments arguments{.first = {static_cast<std::byte*>(workspace),
                                         partial.ld * size_of(partial.type),
                                         {extent.row, extent.column}},
                               .split_bytes = partial.bytes(),
                               .splits = splits,
                               .warps = warps,
                               .teams = teams,
                               .strips = strips,
                               .dependent = dependent,
                               .c = {static_cast<std::byte*>(problem.c), problem.ldc, extent, problem.output},
                               .scale = scale_arguments(problem),
                               .fusion = fusion_arguments(problem)};
  return isa::launch(isa::entry_of<helper<Kernel>>(),
                     {.blocks = ceil_div(strips.row * strips.column, teams),
                      .threads = teams * warps * warp_size,
                      .shared_bytes = teams * warps * Kernel::strip_bytes,
                      .dependent = dependent},
                     &arguments, stream);
}

}  // namespace

MaybeError add_partial_sums(const Problem& problem, void* workspace, int splits, isa::Stream stream,
                            bool dependent) {
  switch (problem.output) {
    case DataType::f16:
      return launch_as<Half>(problem, workspace, splits, stream, dependent);
    case DataType::bf16:
      return launch_as<BFloat16>(problem, workspace, splits, stream, dependent);
    case DataType::f64:
      return launch_as<double>(problem, workspace, splits, stream, dependent);
    case DataType::c32:
      return launch_as<Complex<float>>(problem, workspace, splits, stream, dependent);
    case DataType::c64:
      return launch_as<Complex<double>>(problem, workspace, splits, stream, dependent);
    case DataType::i8:
    case DataType::i32:
      return launch_as<std::int32_t>(problem, workspace, splits, stream, dependent);
    default:
      return launch_as<float>(problem, workspace, splits, stream, dependent);
  }
}

}  // namespace tgblas
