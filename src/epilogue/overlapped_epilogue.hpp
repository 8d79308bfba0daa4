// Hopper's epilogue for the common cases: C = alpha sums + beta source + bias, and ReLU of that.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "epilogue/slice_backlog.hpp"

namespace tgblas {

// What TMA cannot reach is scattered, if it is a column-major C of 16 bits.
template <class Output, OutputOrder order>
inline constexpr bool can_scatter = order == OutputOrder::column_major && sizeof(Output) == 2;

// take() finishes a warpgroup's sums into the backlog. A row-major C is the transpose of the caller's, so
// its bias goes along its columns.
template <class Output, class SumMap, OutputOrder order, int buffers, int spare_registers, class Destination>
class OverlappedEpilogue : public SliceBacklog<SliceIterator<Output, SumMap, order>, buffers, spare_registers,
                                               can_scatter<Output, order>, Destination> {
  using Value = Widened<Output>;
  static constexpr bool column_major = order == OutputOrder::column_major;

 public:
  using Slices = SliceIterator<Output, SumMap, order>;
  using Backlog = SliceBacklog<Slices, buffers, spare_registers, can_scatter<Output, order>, Destination>;

  // A thread holds the bias of all its sums while they are formed.
  static constexpr bool adds_bias = column_major || SumMap::columns <= 24;

  TG_DEVICE OverlappedEpilogue(Destination c, Scale<Value> scale, EpilogueTeam team)
      : Backlog(c, team), scale_(scale) {}

  // Before the tile's main loop.
  TG_DEVICE void expect([[maybe_unused]] RowColumn tile, [[maybe_unused]] int layer) {
    if constexpr (adds_bias) {
      const FusedOutput output = this->c().fused(layer);
      const RowColumn within = SumMap::origin(isa::thread_index() % warpgroup_size);
      bias_ = output.request_bias<Value, Biased>(column_major ? tile.row + within.row
                                                              : tile.column + within.column);
    }
  }

  // `source` has the slices that beta scales, if it is used.
  template <class Accumulators, class Source>
  TG_DEVICE void take(const Accumulators& sums, RowColumn tile, int layer, Source source) {
    this->begin(tile, layer);
    const auto bias = bias_.values();
    if (Source::exists && scale_.reads_c()) {
      finish_slices(sums, bias,
                    [&](int slice) { return Slices::unpack(source.take(this->slices(), slice)); });
    } else {
      finish_slices(sums, bias, [](int) { return typename Slices::Values{}; });
    }
    if (rectifies()) {
      TG_UNROLL
      for (int slice = 0; slice < Backlog::held_slices; ++slice) rectify(this->held(slice));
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

  template <class Accumulators, class Bias, class Source>
  TG_DEVICE void finish_slices(const Accumulators& sums, const Bias& bias, const Source& source_of) {
    TG_UNROLL
    for (int slice = 0; slice < Slices::slices; ++slice) {
      const auto source = source_of(slice);
      auto values = Slices::values_of(sums, slice);
      for_each_in<typename Slices::Patch>([&](int i, int j) {
        const int row = column_major ? i : (slice * Slices::Patch::columns + j) % Biased::rows;
        values[j][i] = scale_(values[j][i], source[j][i], bias[row]);
      });
      SliceWords words = Slices::pack(values);
      if (slice < Backlog::held_slices) {
        this->held(slice) = words;
      } else {
        if (rectifies()) rectify(words);
        this->send_now(this->c().map(), slice, words);
      }
    }
  }

  [[nodiscard]] TG_DEVICE bool rectifies() const {
    return std::is_floating_point_v<Value> && this->c().fusion().activation == Activation::relu;
  }

  // Rounding keeps the sign, so ReLU may come after it.
  static TG_DEVICE void rectify(SliceWords& words) {
    TG_UNROLL
    for (std::uint32_t& word : words) {
      if constexpr (sizeof(Output) == 2) {
        word = isa::relu_pair<Output>(word);
      } else {
        word = word_of(relu(std::bit_cast<Value>(word)), 0);
      }
    }
  }

  Scale<Value> scale_;
  RowRequest<Value, Biased> bias_;
};

}  // namespace tgblas
