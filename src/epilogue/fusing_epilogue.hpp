// The epilogue of hopper's fusing rows: any activation at full speed, for a 16-bit C that TMA reaches.
#pragma once

#include "epilogue/finish_patch.hpp"
#include "epilogue/slice_ring.hpp"
#include "iterator/slice_mask_iterator.hpp"
#include "iterator/tma_tile_iterator.hpp"
#include "iterator/with_constant.hpp"

namespace tgblas {

// Runs finish_patch() on one slice after the other. GELU takes half as long as a K of 768 does, so where
// there are registers for a second set of sums it `defers` the slices, which are then finished while the
// tensor cores are at work on the next tile.
//
// A tile has one input at most: the source, or GELU's aux.
template <class Output, class SumMap, int buffers, bool defers, class Destination>
class FusingEpilogue {
 public:
  using Slices = SliceIterator<Output, SumMap, OutputOrder::column_major>;

  TG_DEVICE FusingEpilogue(Destination c, Scale<float> scale, EpilogueTeam team)
      : c_(c), scale_(scale), ring_(team), slices_(team.thread) {}

  // Before the tile's main loop.
  TG_DEVICE void expect(RowColumn tile, int layer) {
    const FusedOutput output = c_.fused(layer);
    next_bias_ = output.request_bias<float, Patch>(tile.row + SumMap::origin(thread()).row);
    if (c_.fusion().activation != Activation::relu_backward) return;
    TG_UNROLL
    for (int slice = 0; slice < Slices::slices; ++slice)
      next_masks_[slice] = mask_of(output, tile, slice).request();
  }

  // Slices of the tile before must all have left.
  template <class Accumulators, class Input>
  TG_DEVICE void take(const Accumulators& sums, RowColumn tile, int layer, Input input) {
    c_.select(layer);
    tile_ = tile;
    terms_ = Terms(c_.fused(layer), scale_, tile.row + SumMap::origin(thread()).row, next_bias_);
    const int inside = Slices::slices_inside(tile, c_.matrix().extent);
    const bool has_input = scale_.reads_c() || c_.fusion().activation == Activation::gelu_backward;
    if constexpr (defers) {
      TG_UNROLL
      for (int slice = 0; slice < Slices::slices; ++slice)
        held_[slice] = {Slices::values_of(sums, slice), {}, next_masks_[slice]};
      if (has_input) {
        TG_UNROLL
        for (int slice = 0; slice < Slices::slices; ++slice) held_[slice].input = input.take(slices_, slice);
      }
      slices_left_ = inside;
    } else {
      TG_NO_UNROLL
      for (int slice = 0; slice < Slices::slices; ++slice) {
        Unfinished unfinished{};
        if (has_input) unfinished.input = input.take(slices_, slice);
        if (slice >= inside) continue;
        with_constant<Slices::slices>(slice, [&](auto constant) {
          unfinished.sums = Slices::values_of(sums, constant);
          unfinished.mask = next_masks_[constant];
        });
        finish_slice(unfinished, slice);
      }
    }
  }

  [[nodiscard]] TG_DEVICE bool has_slices() const { return defers && slices_left_ > 0; }

  TG_DEVICE void send(bool /*hurries*/) {
    if constexpr (defers) {
      Unfinished unfinished{};
      with_constant<Slices::slices>(--slices_left_, [&](auto slice) { unfinished = held_[slice]; });
      finish_slice(unfinished, slices_left_);
    }
  }

  TG_DEVICE void finish() {
    TG_NO_UNROLL
    while (has_slices()) send(true);
    ring_.drain();
  }

 private:
  using Patch = typename Slices::Patch;
  using Values = typename Slices::Values;
  using Layout = typename Slices::Layout;
  using Terms = RowTerms<float, Patch>;
  using Mask = SliceMaskIterator<Patch>;

  struct Unfinished {
    Values sums;
    SliceWords input;
    std::uint32_t mask;
  };

  // What is read has come already, and what is written leaves through the ring.
  struct Port {
    using Narrow = Output;
    static constexpr bool has_aux = true;
    static constexpr bool has_mask = true;

    FusingEpilogue* epilogue;
    const Unfinished* unfinished;
    int slice;

    [[nodiscard]] TG_DEVICE Values load_source() const { return Slices::unpack(unfinished->input); }
    [[nodiscard]] TG_DEVICE Values load_aux() const { return load_source(); }
    [[nodiscard]] TG_DEVICE typename Mask::Bits load_mask() const { return mask().spread(unfinished->mask); }
    TG_DEVICE void store_mask(const typename Mask::Bits& bits) const { mask().store(bits); }
    TG_DEVICE void store_aux(const Values& values) const {
      epilogue->store(epilogue->c_.aux_map(), slice, values);
    }
    TG_DEVICE void store_c(const Values& values) const { epilogue->store(epilogue->c_.map(), slice, values); }

    [[nodiscard]] TG_DEVICE Mask mask() const {
      return mask_of(epilogue->c_.fused(epilogue->c_.layer()), epilogue->tile_, slice);
    }
  };

  static TG_DEVICE int thread() { return isa::thread_index() % warpgroup_size; }

  static TG_DEVICE Mask mask_of(const FusedOutput& output, RowColumn tile, int slice) {
    return {output.aux(), {tile.row, tile.column + slice * Slices::columns}, thread()};
  }

  TG_DEVICE void finish_slice(const Unfinished& unfinished, int slice) {
    finish_patch(unfinished.sums, terms_, c_.fusion(), Port{this, &unfinished, slice});
  }

  TG_DEVICE void store(const isa::TensorMap& map, int slice, const Values& values) {
    slices_.store(ring_.stage(), Slices::pack(values));
    ring_.send([&](isa::SharedAddress buffer) {
      TmaTileIterator<Layout>(map, Slices::origin(tile_, slice), {}, c_.layer()).store_async(buffer);
    });
  }

  Destination c_;
  Scale<float> scale_;
  SliceRing<buffers> ring_;
  Slices slices_;
  RowRequest<float, Patch> next_bias_;
  std::array<std::uint32_t, Slices::slices> next_masks_{};
  Terms terms_;
  RowColumn tile_;
  std::array<Unfinished, defers ? Slices::slices : 1> held_{};
  int slices_left_ = 0;  // of those that lie inside C
};

}  // namespace tgblas
