// The host's side of a hopper kernel: its tensor maps and a launch.
#pragma once

#include <bit>
#include <utility>

#include "core/alignment.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/hopper/edges.hpp"
#include "kernels/hopper/kernel.hpp"

namespace tgblas {

// Gives a matrix a tensor map if it can have one.
template <class Layout>
MaybeError describe(const GlobalMatrix& matrix, const GemmArguments& gemm, std::int64_t layer_bytes,
                    int box_lines, isa::TensorMap& map, bool& has_map, bool rounds = false) {
  if (gemm.layers.pointer_arrays) {
    // If a driver refuses a roaming map, the entries are gathered and scattered.
    has_map = tma_can_address(nullptr, matrix.pitch_bytes, 0) &&
              !TmaTileIterator<Layout, const void*>::describe(matrix, box_lines, map);
    return {};
  }
  has_map = tma_can_address(matrix.data, matrix.pitch_bytes, layer_bytes);
  if (!has_map) return {};
  return TmaTileIterator<Layout>::describe(matrix, box_lines, map, gemm.order.layers, layer_bytes, rounds);
}

// An emulating row looks at all its sums, so none of them may come from lines that were left out.
template <GemmConfig config, class Layout>
TileShare share_of(std::int64_t rows, int sharers, int& loaded_bytes) {
  using Tiles = TmaTileIterator<Layout>;
  const TileShare share =
      Tiles::share_for(config.form == Form::emulating ? Layout::rows : static_cast<int>(rows), sharers);
  loaded_bytes += Tiles::bytes_in(share.lines * sharers, share.panels);
  return share;
}

// The maps of A and B.
template <GemmConfig config>
MaybeError plan_loads(const Problem& problem, Shape cluster, HopperArguments& arguments) {
  using LayoutA = typename WarpgroupFor<config>::LayoutA;
  using LayoutB = typename WarpgroupFor<config>::LayoutB;
  const GemmArguments& gemm = arguments.gemm;
  arguments.share_of_a = share_of<config, LayoutA>(problem.m, cluster.n, arguments.loaded_bytes);
  arguments.share_of_b = share_of<config, LayoutB>(std::min<std::int64_t>(problem.n, arguments.width),
                                                   cluster.m, arguments.loaded_bytes);
  if (auto error =
          describe<LayoutA>(as_stored(config, gemm.a), gemm, gemm.layers.a_bytes, arguments.share_of_a.lines,
                            arguments.a, arguments.has_a_map, rounds_to_tf32(config)))
    return error;
  return describe<LayoutB>(as_stored(config, gemm.b), gemm, gemm.layers.b_bytes, arguments.share_of_b.lines,
                           arguments.b, arguments.has_b_map, rounds_to_tf32(config));
}

// The maps for each tile's last stage, if it can be short.
template <GemmConfig config>
MaybeError plan_short_stage(const Problem& problem, const Schedule& schedule, HopperArguments& arguments) {
  const int depth = short_depth(config, problem.k);
  if (depth == 0 || schedule.splits > 1 || arguments.has_input_map) return {};
  const GemmArguments& gemm = arguments.gemm;
  const int waves = ceil_div(gemm.order.count(), schedule.blocks / arguments.cluster.size());
  if (waves < fewest_waves_to_shorten) return {};
  arguments.has_short_stage = true;
  ShortStage& last = arguments.short_stage;
  const auto plan = [&]<class Layout>(Layout, const GlobalMatrix& matrix, std::int64_t layer_bytes,
                                      TileShare share, int sharers, isa::TensorMap& map, ShortBox& box) {
    constexpr bool is_crosswise = Layout::major == Major::crosswise;
    const int line_elements = is_crosswise ? depth : Layout::line_elements;
    box.lines = is_crosswise ? share.lines : TmaTileIterator<Layout>::share_of_lines(depth, sharers);
    box.depth = is_crosswise ? depth : box.lines * sharers;
    last.loaded_bytes += share.panels * sharers * box.lines * line_elements * Layout::element_bytes;
    return TmaTileIterator<Layout>::describe(matrix, box.lines, map, gemm.order.layers, layer_bytes, false,
                                             line_elements);
  };
  using Warpgroup = WarpgroupFor<config>;
  if (auto error = plan(typename Warpgroup::LayoutA{}, gemm.a, gemm.layers.a_bytes, arguments.share_of_a,
                        schedule.cluster.n, arguments.*short_map_of_a, last.a))
    return error;
  return plan(typename Warpgroup::LayoutB{}, gemm.b, gemm.layers.b_bytes, arguments.share_of_b,
              schedule.cluster.m, arguments.*short_map_of_b, last.b);
}

// Decides whether the fast epilogue for this type can serve, and makes its maps.
template <GemmConfig config, class Output>
MaybeError plan_epilogue(const Problem& problem, HopperArguments& arguments) {
  using Resources = HopperResources<config>;
  using Slices = typename Resources::template Slices<Output>;
  using Slice = typename Slices::Layout;
  const GemmArguments& gemm = arguments.gemm;
  const FusionArguments& fusion = gemm.fusion;
  if constexpr (!Resources::fuses) {
    const bool lacks_bias = fusion.has_bias && !Resources::template FastEpilogue<Output>::adds_bias;
    if (size_of(problem.output) != bytes_of<Output> || fusion.is_elaborate || lacks_bias ||
        (Resources::bounds_drift && drift_would_show(problem)))
      return {};
  }
  const PitchLinear extent = pitch_linear(config.order, gemm.c.extent);
  const auto describe_slices = [&](const CompanionMatrix& matrix, isa::TensorMap& map, bool& has_map) {
    return describe<Slice>({matrix.data, matrix.ld * Slice::element_bytes, extent}, gemm, matrix.layer_bytes,
                           Slice::lines, map, has_map);
  };
  const CompanionMatrix c{gemm.c.data, gemm.c.ld, gemm.layers.c_bytes};
  // A TMA store writes whole 16-byte chunks, even where C's edge runs through one.
  if (extent.contiguous % (tma_alignment_bytes / Slice::element_bytes) == 0) {
    if (auto error = describe_slices(c, arguments.c, arguments.has_c_map)) return error;
  }
  arguments.overlaps_epilogue = arguments.has_c_map || can_scatter(config.order, bytes_of<Output>);
  if (Resources::gathers || !arguments.overlaps_epilogue) return {};

  if (fusion.activation == Activation::gelu && fusion.aux.data != nullptr) {
    bool has_aux_map = false;
    if (auto error = describe_slices(fusion.aux, arguments.aux, has_aux_map)) return error;
  }
  const auto pace = static_cast<unsigned>(std::max(1, gemm.k_tiles / Slices::slices));
  arguments.log2_input_pace = std::bit_width(pace) - 1;
  if (fusion.activation == Activation::gelu_backward)
    return describe_slices(fusion.aux, arguments.input, arguments.has_input_map);
  if (gemm.scale.deferred || !may_read_source(problem)) return {};
  if (!Resources::fuses && fusion.activation == Activation::relu)
    return {};  // Both are for the staged epilogue.
  return describe_slices(fusion.source.data != nullptr ? fusion.source : c, arguments.input,
                         arguments.has_input_map);
}

template <GemmConfig config>
MaybeError plan_turned_epilogue(Problem problem, HopperArguments& arguments) {
  using Resources = HopperResources<config>;
  using Slice = typename Resources::template Slices<typename Resources::FastOutput>::TurnedLayout;
  static_assert(Slice::panels == 1);
  std::swap(problem.m, problem.n);  // back to C's own sides
  if (!turned_epilogue_overlaps(problem) || (Resources::bounds_drift && drift_would_show(problem))) return {};
  const GemmArguments& gemm = arguments.gemm;
  arguments.overlaps_epilogue = true;
  return describe<Slice>(
      {gemm.c.data, gemm.c.ld * Slice::element_bytes, pitch_linear(OutputOrder::row_major, gemm.c.extent)},
      gemm, gemm.layers.c_bytes, Slice::lines, arguments.c, arguments.has_c_map);
}

template <GemmConfig config>
MaybeError plan_epilogues(const Problem& problem, HopperArguments& arguments) {
  if constexpr (can_turn(config)) {
    if (arguments.turned) return plan_turned_epilogue<config>(problem, arguments);
  }
  if constexpr (has_wide_epilogue(config)) {
    if (auto error = plan_epilogue<config, float>(problem, arguments)) return error;
  }
  return plan_epilogue<config, typename HopperResources<config>::FastOutput>(problem, arguments);
}

template <GemmConfig config>
MaybeError launch_hopper(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                         RowColumn last, isa::Stream stream) {
  const int width = has_variants(config) ? unturned(row.config).tile.n : config.tile.n;
  HopperArguments arguments{
      .turned = row.config.turned,
      .eviction = outgrows_cache(problem) ? isa::Eviction::first : isa::Eviction::in_turn,
      .width = width,
      .cluster = ClusterShape::of(schedule.cluster),
      .last_origin = last,
      .gemm = gemm_arguments(narrowed_to(config, width), problem, schedule)};

  if (auto error = plan_loads<config>(problem, schedule.cluster, arguments)) return error;
  if (auto error = plan_epilogues<config>(problem, arguments)) return error;
  if constexpr (can_shorten(config)) {
    if (auto error = plan_short_stage<config>(problem, schedule, arguments)) return error;
  }
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks,
                      .threads = row.threads,
                      .shared_bytes = row.shared_bytes,
                      .cluster_size = arguments.cluster.size(),
                      .dependent = !schedule.shares_chip},
                     &arguments, stream);
}

// wgmma has 64 rows, but any multiple of 8 columns. So a tile of another height is computed as a
// tile of C's transpose, from B and A, and stored row by row. So is one whose B must come through
// registers, which only A can.
constexpr GemmConfig compiled_for_hopper(const GemmConfig& config) {
  if (config.tile.m % wgmma_rows == 0 && wgmma_can_read(config.input, config.b)) return config;
  GemmConfig turned = transposed(config);
  turned.order = OutputOrder::row_major;
  return turned;
}

template <GemmConfig config>
MaybeError launch_straight(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                           isa::Stream stream) {
  return launch_hopper<config>(row, problem, schedule, last_origin(row.config, problem), stream);
}

template <GemmConfig config>
MaybeError launch_transposed(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                             isa::Stream stream) {
  Problem turned = problem;
  std::swap(turned.m, turned.n);
  std::swap(turned.a, turned.b);
  Schedule turned_schedule = schedule;
  std::swap(turned_schedule.cluster.m, turned_schedule.cluster.n);
  const RowColumn last = last_origin(row.config, problem);
  return launch_hopper<config>(row, turned, turned_schedule, {last.column, last.row}, stream);
}

struct Hopper {
  template <GemmConfig named>
  static constexpr KernelRow row() {
    constexpr GemmConfig config = compiled_for_hopper(named);
    KernelRow row{.config = named,
                  .threads = HopperResources<config>::threads,
                  .shared_bytes = HopperResources<config>::shared_bytes,
                  .alignment_bytes = config.needs_alignment ? tma_alignment_bytes : size_of(config.input),
                  .bounds_drift = HopperResources<config>::bounds_drift,
                  .entry = gemm_entry<config, HopperKernel<config>>(),
                  .launch = launch_straight<config>};
    if constexpr (config.order != named.order) row.launch = launch_transposed<config>;
    return row;
  }

  // The rows that one kernel serves, from the widest. The turned ones follow the others.
  template <GemmConfig config>
  static constexpr auto variants() {
    constexpr int widths = count_of_widths(config);
    std::array<KernelRow, count_of_variants(config)> rows{};
    for (int index = 0; index < widths; ++index) {
      KernelRow& straight = rows[index] = row<config>();
      straight.config = narrowed_to(config, config.tile.n - index * width_step);
      if constexpr (can_turn(config)) {
        KernelRow& turned = rows[widths + index] = straight;
        turned.config = turn(straight.config);
        turned.launch = launch_transposed<config>;
      }
    }
    return rows;
  }
};

}  // namespace tgblas
