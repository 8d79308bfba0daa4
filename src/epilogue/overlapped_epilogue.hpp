// Hopper's epilogue for the common cases: C = alpha sums + beta source + bias, and ReLU of that.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "epilogue/slice_ring.hpp"
#include "iterator/scattering_tile_iterator.hpp"
#include "iterator/with_constant.hpp"

namespace tgblas {

// take() finishes a warpgroup's sums into other registers, which frees the accumulators. The slices
// can then leave one by one while the tensor cores are already at work on the next tile. Those that
// `spare_registers` cannot hold leave at once.
//
// Each goes through one of `buffers` buffers in shared memory, and from there by TMA, or by the
// warpgroup's own stores where TMA cannot reach a column-major C of 16 bits. `Destination` knows which.
// A row-major C is the transpose of the caller's, so its bias goes along its columns.
template <class Output, class SumMap, OutputOrder order, int buffers, int spare_registers, class Destination>
class OverlappedEpilogue {
  using Value = Widened<Output>;
  static constexpr bool column_major = order == OutputOrder::column_major;
  static constexpr bool is_real = std::is_floating_point_v<Value>;

 public:
  using Slices = SliceIterator<Output, SumMap, order>;
  static constexpr bool can_scatter = column_major && sizeof(Output) == 2;

  // A thread holds the bias of all its sums while they are formed.
  static constexpr bool adds_bias = column_major || SumMap::columns <= 24;

  TG_DEVICE OverlappedEpilogue(Destination c, Scale<Value> scale, EpilogueTeam team)
      : c_(c), scale_(scale), ring_(team), slices_(team.thread) {}

  // Before the tile's main loop.
  TG_DEVICE void expect([[maybe_unused]] RowColumn tile, [[maybe_unused]] int layer) {
    if constexpr (adds_bias) {
      const FusedOutput output = c_.fused(layer);

      const RowColumn within = SumMap::origin(isa::thread_index() % warpgroup_size);
      bias_ = output.request_bias<Value, Biased>(column_major ? tile.row + within.row
                                                              : tile.column + within.column);
    }
  }

  // Slices of the tile before must all have left. `source` has the slices that beta scales, if it is used.
  template <class Accumulators, class Source>
  TG_DEVICE void take(const Accumulators& sums, RowColumn tile, int layer, Source source) {
    c_.select(layer);
    tile_ = tile;
    slices_left_ = Slices::slices_inside(tile, c_.matrix().extent);
    by_tma_ = !can_scatter || c_.takes_tma();

    const auto bias = bias_.values();
    if (Source::exists && scale_.reads_c()) {
      finish_slices(sums, bias, [&](int slice) { return Slices::unpack(source.take(slices_, slice)); });
    } else {
      finish_slices(sums, bias, [](int) { return typename Slices::Values{}; });
    }
    if (rectifies()) {
      TG_UNROLL
      for (SliceWords& words : held_) rectify(words);
    }
    if constexpr (held_slices < Slices::slices) slices_left_ = std::min(slices_left_, int{held_slices});
  }

  [[nodiscard]] TG_DEVICE bool has_slices() const { return slices_left_ > 0; }

  // The last slice that is left or, if there is nothing to wait for between them, maybe all.
  TG_DEVICE void send(bool hurries) {
    // With a short K this is most of a tile's time, and each jump costs as much as a slice's stores.
    if (hurries && by_tma_) {
      TG_UNROLL
      for (int slice = 0; slice < held_slices; ++slice) {
        slices_.store(ring_.stage(), held_[slice]);
        send_by_tma(slice);
        if (slice + 1 == slices_left_) break;
      }
      slices_left_ = 0;
      return;
    }
    with_constant<held_slices>(--slices_left_,
                               [&](auto slice) { slices_.store(ring_.stage(), held_[slice]); });
    if (by_tma_) {
      send_by_tma(slices_left_);
    } else if constexpr (can_scatter) {
      scatter(slices_left_);
    }
  }

  TG_DEVICE void finish() {
    TG_NO_UNROLL
    while (has_slices()) send(true);
    ring_.drain();
  }

 private:
  using Layout = typename Slices::Layout;
  static constexpr int held_slices = std::min(Slices::slices, spare_registers / slice_words);
  static_assert(held_slices == Slices::slices || !can_scatter);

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
      if (slice < held_slices) {
        held_[slice] = words;
      } else if (slice < slices_left_) {
        if (rectifies()) rectify(words);
        slices_.store(ring_.stage(), words);
        send_by_tma(slice);
      }
    }
  }

  [[nodiscard]] TG_DEVICE bool rectifies() const {
    return is_real && c_.fusion().activation == Activation::relu;
  }

  // Rounding keeps the sign, so ReLU may come after it.
  static TG_DEVICE void rectify([[maybe_unused]] SliceWords& words) {
    TG_UNROLL
    for (std::uint32_t& word : words) {
      if constexpr (sizeof(Output) == 2) {
        word = isa::relu_pair<Output>(word);
      } else {
        word = word_of(relu(std::bit_cast<Value>(word)), 0);
      }
    }
  }

  TG_DEVICE void send_by_tma(int slice) {
    ring_.send([&](isa::SharedAddress buffer) {
      c_.template store_by_tma<Layout>(Slices::origin(tile_, slice), buffer);
    });
  }

  TG_DEVICE void scatter(int slice) {
    ring_.meet();
    // An empty group keeps the wait's count in step with the buffers.
    if constexpr (Destination::mixes_stores) isa::tma_store_commit();
    // Or ptxas would work out the addresses ahead of the main loop, and spill them.
    const int thread = isa::pinned(isa::thread_index()) & (warpgroup_size - 1);
    const OutputMatrix c = c_.matrix();
    ScatteringTileIterator<Layout, warpgroup_size>(
        {c.data, c.ld * bytes_of<Output>, {c.extent.row, c.extent.column}}, Slices::origin(tile_, slice),
        thread)
        .store(ring_.stage());
    ring_.advance();
  }

  Destination c_;
  Scale<Value> scale_;
  SliceRing<buffers> ring_;
  Slices slices_;
  RowRequest<Value, Biased> bias_;
  std::array<SliceWords, held_slices> held_{};
  RowColumn tile_;
  int slices_left_ = 0;  // of those that lie inside C
  bool by_tma_ = false;
};

}  // namespace tgblas
