// Accumulators -> vectors in the order of C's memory, a slice of the tile at a time.
#pragma once

#include <algorithm>

#include "iterator/regular_tile_iterator.hpp"
#include "iterator/sum_staging.hpp"
#include "iterator/with_constant.hpp"
#include "layout/operand_layout.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

// All threads store one slice of their sums to shared memory, and load it back in strips, as
// neighbouring vectors. With sliced K, loading adds the planes up in a fixed order.
template <class SumMap, class Value, OutputOrder order>
class FragmentIterator {
  static constexpr int slice_columns =
      std::max(SumMap::column_span, std::min(strip_columns, SumMap::tile_columns));
  // Wide sums leave few registers, so a thread takes about four vectors of them at a time.
  static constexpr int widest_strip =
      sizeof(Value) >= 8 && order == OutputOrder::column_major
          ? std::max(8, SumMap::threads * 4 * 16 / (SumMap::tile_rows * bytes_of<Value>))
          : strip_columns;
  static constexpr int strip_width = std::min({strip_columns, slice_columns, widest_strip});
  using Staging = SumStaging<SumMap, Value, order, slice_columns>;
  static constexpr int vector = Staging::vector;

 public:
  using Layout = typename Staging::Layout;
  using StripMap = ThreadMap<pitch_linear(order, {SumMap::tile_rows, strip_width}), SumMap::threads, vector>;
  using Fragment = std::array<std::array<Value, vector>, StripMap::accesses>;

  static constexpr int slices = Staging::slices;
  static constexpr int strips = slice_columns / strip_width;
  static constexpr int shared_bytes = Staging::shared_bytes;

  // A strip can also be loaded in patches, which have one element of each of a few lines. Neighbouring
  // threads take neighbouring ones. Larger patches are faster, which only the widest tiles pay the code for.
  static constexpr int patch_lines =
      (SumMap::rows * SumMap::columns > 64 ? 32 : 16) / std::min(bytes_of<Value>, 8);
  static constexpr int patches = SumMap::tile_rows * strip_width / patch_lines;
  static_assert(patches % warp_size == 0);

  // Within the strip.
  static constexpr PitchLinear patch_origin(unsigned index) {
    return {static_cast<int>(index % StripMap::contiguous),
            static_cast<int>(index / StripMap::contiguous * patch_lines)};
  }

  // Within the tile.
  static constexpr RowColumn origin(int slice, int strip = 0) {
    return {0, slice * slice_columns + strip * strip_width};
  }

  TG_DEVICE FragmentIterator(isa::SharedAddress staging, int thread)
      : staging_(staging, thread), strip_(thread) {}

  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, int slice) const {
    with_constant<slices>(slice, [&](auto constant) { staging_.store(sums, constant); });
  }

  [[nodiscard]] TG_DEVICE Fragment load(int strip) const {
    const int offset = Layout::offset(pitch_linear(order, {0, strip * strip_width}));
    Fragment fragment{};
    TG_UNROLL
    for (int plane = 0; plane < SumMap::k_slices; ++plane) {
      const auto words = strip_.load(staging_.plane(plane) + offset);
      TG_UNROLL
      for (int i = 0; i < StripMap::accesses; ++i) add_vector(fragment[i], words[i], plane == 0);
    }
    return fragment;
  }

  [[nodiscard]] TG_DEVICE std::array<Value, patch_lines> load_patch(int strip, int index) const {
    const int offset =
        Layout::offset(pitch_linear(order, {0, strip * strip_width})) + Layout::offset(patch_origin(index));
    std::array<Value, patch_lines> patch{};
    TG_UNROLL
    for (int plane = 0; plane < SumMap::k_slices; ++plane) {
      TG_UNROLL
      for (int line = 0; line < patch_lines; ++line) {
        const auto part = isa::load_shared<Value>(staging_.plane(plane) + Layout::moved(offset, {0, line}));
        patch[line] = plane == 0 ? part : isa::multiply_add(Value{1}, part, patch[line]);
      }
    }
    return patch;
  }

 private:
  Staging staging_;
  RegularTileIterator<Layout, StripMap> strip_;
};

}  // namespace tgblas
