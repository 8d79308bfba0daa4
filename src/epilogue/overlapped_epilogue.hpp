// Hopper's epilogue for the common cases: C = alpha sums + bias, and then either + beta source, or ReLU.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "epilogue/slice_backlog.hpp"

namespace tgblas {

// What TMA cannot reach is scattered, if it is a column-major C of 16 bits.
constexpr bool can_scatter(OutputOrder order, int element_bytes) {
  return order == OutputOrder::column_major && element_bytes == 2;
}

// With four buffers, a pair would wait for the pair before it. Slices of 32 bits leave at once, one after the
// other, and need all the buffers for that.
template <class Output, class SumMap, OutputOrder order, int buffers, int spare_registers, class Destination>
using OverlappedBacklog = SliceBacklog<SliceIterator<Output, SumMap, order>, buffers, spare_registers,
                                       can_scatter(order, bytes_of<Output>), Destination,
                                       (sizeof(Output) == 2 && buffers > 4) ? 2 : 1>;

// take() finishes a warpgroup's sums into the backlog. A row-major C is the transpose of the caller's, so
// its bias goes along its columns.
template <class Output, class SumMap, OutputOrder order, int buffers, int spare_registers, class Destination>
class OverlappedEpilogue
    : public OverlappedBacklog<Output, SumMap, order, buffers, spare_registers, Destination> {
  using Value = Widened<Output>;
  static constexpr bool is_real = std::is_floating_point_v<Value>;
  static constexpr bool column_major = order == OutputOrder::column_major;

 public:
  using Slices = SliceIterator<Output, SumMap, order>;
  using Backlog = OverlappedBacklog<Output, SumMap, order, buffers, spare_registers, Destination>;

  // A thread holds the bias of all its sums while they are formed.
  static constexpr bool adds_bias = column_major || SumMap::columns <= 24;

  TG_DEVICE OverlappedEpilogue(Destination c, Scale<Value> scale, EpilogueTeam team)
      : Backlog(c, team),
        scale_(scale),
        rectifies_(is_real && isa::broadcast(c.fusion().activation == Activation::relu ? 1 : 0) != 0) {}

  // Before the tile's main loop.
  TG_DEVICE void expect([[maybe_unused]] RowColumn tile, int layer) {
    this->expect_layer(layer);
    if constexpr (adds_bias) {
      const FusedOutput output = this->c().fused(layer);
      const RowColumn within = SumMap::origin(isa::thread_index() % warpgroup_size);
      bias_ = output.request_bias<Value, Biased>(column_major ? tile.row + within.row
                                                              : tile.column + within.column);
    }
  }

  // `source` has the slices that beta scales, if it is used. The sums may be spoilt.
  template <class Accumulators, class Source>
  TG_DEVICE void take(Accumulators& sums, RowColumn tile, int layer, Source source) {
    this->begin(tile, layer);
    const auto nothing = [](int) { return typename Slices::Values{}; };
    if (Source::exists && scale_.reads_c()) {
      finish_slices<false>(
          sums, [&](int slice) { return Slices::unpack(source.take(this->slices(), slice)); },
          SumMap::tile_columns);
      if constexpr (SumMap::tile_columns > 192) sums = {};  // which frees their registers for the source
    } else if (!rectifies_) {
      finish_slices<false>(sums, nothing, this->c().width());
    } else if constexpr (is_real) {
      finish_slices<true>(sums, nothing, this->c().width());
    }
  }

 private:
  // The caller's rows among a thread's sums.
  struct Biased {
    static constexpr int rows = column_major ? SumMap::rows : adds_bias ? SumMap::columns : 1;
    static constexpr int row_offset(int i) {
      return column_major ? SumMap::row_offset(i) : SumMap::column_offset(i);
    }
  };

  template <bool rectified, class Accumulators, class Source>
  TG_DEVICE void finish_slices(const Accumulators& sums, const Source& source_of, int width) {
    const auto bias = bias_.values();
    TG_UNROLL
    for (int slice = 0; slice < Slices::slices; ++slice) {
      if (slice * Slices::columns >= Destination::least_width && slice * Slices::columns >= width) break;
      const auto source = source_of(slice);
      auto values = Slices::values_of(sums, slice);
      for_each_in<typename Slices::Patch>([&](int i, int j) {
        const int row = column_major ? i : (slice * Slices::Patch::columns + j) % Biased::rows;
        values[j][i] = scale_(values[j][i], source[j][i], bias[row]);
        if constexpr (rectified) values[j][i] = relu(values[j][i]);
      });
      if (slice < Backlog::held_slices) {
        this->held(slice) = Slices::pack(values);
      } else {
        this->send_now(this->c().map(), slice, Slices::pack(values));
      }
    }
  }

  Scale<Value> scale_;
  bool rectifies_;  // Without the broadcast, ptxas would wait for the argument after the last wgmma.
  RowRequest<Value, Biased> bias_;
};

}  // namespace tgblas
