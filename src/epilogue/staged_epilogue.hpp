// The epilogue that every family can use: any fusion, output type, order and alignment.
#pragma once

#include "epilogue/finish_patch.hpp"
#include "epilogue/store_scaled.hpp"
#include "epilogue/team.hpp"
#include "iterator/fragment_iterator.hpp"

namespace tgblas {

struct StagedOptions {
  bool elaborates = true;  // If not, it has no code for elaborate fusions, or for int8.
  bool transposes =
      false;  // The sums, which it stages row by row, are those of a column-major C's transpose.
};

// Sums are scaled as Value. C holds that type, a real 16-bit Input, or int8.
template <class Input, class SumMap, OutputOrder order, class Value = Widened<Input>,
          StagedOptions options = StagedOptions{}>
class StagedEpilogue {
  using Fragments = FragmentIterator<SumMap, Value, order>;
  using StripMap = typename Fragments::StripMap;
  static constexpr OutputOrder order_of_c = options.transposes ? OutputOrder::column_major : order;
  static constexpr bool column_major = order_of_c == OutputOrder::column_major;

 public:
  static constexpr int shared_bytes = Fragments::shared_bytes;

  TG_DEVICE StagedEpilogue(const FusedOutput& output, Scale<Value> scale, EpilogueTeam team)
      : output_(output), scale_(scale), team_(team) {}

  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, RowColumn tile) const {
    const Fragments fragments(team_.staging, team_.thread);
    tile = in_c(tile);
    // A thread's vectors of a column-major strip all have the same rows. In other orders, patches add the
    // bias.
    const auto load_bias = [&](RowColumn strip) {
      return output_.load_bias<Value, ColumnVector<Value>>(strip.row +
                                                           StripMap::start(team_.thread).contiguous);
    };
    VectorBias<Value> bias{};
    if constexpr (order == OutputOrder::column_major) bias = load_bias(tile);
    const bool takes_patches =
        options.elaborates && (output_.fusion->is_elaborate || (!column_major && output_.fusion->has_bias));
    TG_NO_UNROLL
    for (int slice = 0; slice < Fragments::slices; ++slice) {
      if (!starts_inside(tile, in_c(Fragments::origin(slice)))) continue;
      isa::sync_group(team_.barrier, SumMap::threads);  // The staging memory is free.
      fragments.store(sums, slice);
      isa::sync_group(team_.barrier, SumMap::threads);
      TG_NO_UNROLL
      for (int strip = 0; strip < Fragments::strips; ++strip) {
        const RowColumn within = in_c(Fragments::origin(slice, strip));
        if (!starts_inside(tile, within)) continue;
        const RowColumn origin{tile.row + within.row, tile.column + within.column};
        if (!takes_patches) {
          if constexpr (options.transposes) bias = load_bias(origin);
          store_vectors(fragments.load(strip), bias, origin);
        } else if constexpr (options.elaborates) {
          store_patches(fragments, strip, origin);
        }
      }
    }
  }

 private:
  static constexpr RowColumn in_c(RowColumn at) {
    return options.transposes ? RowColumn{at.column, at.row} : at;
  }

  [[nodiscard]] TG_DEVICE bool starts_inside(RowColumn tile, RowColumn within) const {
    const RowColumn extent = output_.c.extent;
    return within.row < extent.row - tile.row && within.column < extent.column - tile.column;
  }

  TG_DEVICE void store_vectors(const typename Fragments::Fragment& sums, const VectorBias<Value>& bias,
                               RowColumn origin) const {
    if constexpr (sizeof(Input) == 2 && !is_complex_v<Input>) {
      if (output_.c.type != DataType::f32)
        return store_scaled<Input, order_of_c, StripMap>(output_, scale_, bias, sums, origin, team_.thread);
    }
    store_scaled<Value, order_of_c, StripMap>(output_, scale_, bias, sums, origin, team_.thread);
  }

  TG_DEVICE void store_patches(const Fragments& fragments, int strip, RowColumn origin) const {
    constexpr int lines = Fragments::patch_lines;
    using Patch = std::conditional_t<column_major, GridPatch<1, lines, 1, 7>, GridPatch<lines, 1, 1, 0>>;
    TG_NO_UNROLL
    for (int index = team_.thread; index < Fragments::patches; index += SumMap::threads) {
      const auto loaded = fragments.load_patch(strip, index);
      PatchOf<Value, Patch> sums{};
      for_each_in<Patch>([&](int i, int j) { sums[j][i] = loaded[i + j]; });
      const auto [along, line] = Fragments::patch_origin(index);
      finish_patch<Input, Patch, order_of_c>(
          sums, output_, scale_,
          {origin.row + (column_major ? along : line), origin.column + (column_major ? line : along)});
    }
  }

  FusedOutput output_;
  Scale<Value> scale_;
  EpilogueTeam team_;
};

}  // namespace tgblas
