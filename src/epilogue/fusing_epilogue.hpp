// The epilogue of hopper's fusing rows: any activation at full speed, for a 16-bit C that TMA reaches.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "epilogue/slice_backlog.hpp"
#include "iterator/slice_mask_iterator.hpp"

namespace tgblas {

// The tensor cores stand still while take() finishes a tile into the backlog. So each activation has one
// straight run of code for the whole tile: a loop over the slices takes twice as long.
//
// A tile has one input at most: the source, or GELU's aux.
template <class Output, class SumMap, int buffers, int spare_registers, class Destination>
class FusingEpilogue : public SliceBacklog<SliceIterator<Output, SumMap, OutputOrder::column_major>, buffers,
                                           spare_registers, false, Destination> {
 public:
  using Slices = SliceIterator<Output, SumMap, OutputOrder::column_major>;
  using Backlog = SliceBacklog<Slices, buffers, spare_registers, false, Destination>;
  static_assert(Backlog::held_slices == Slices::slices);

  TG_DEVICE FusingEpilogue(Destination c, Scale<float> scale, EpilogueTeam team)
      : Backlog(c, team), scale_(scale) {}

  // Before the tile's main loop.
  TG_DEVICE void expect(RowColumn tile, int layer) {
    const FusedOutput output = this->c().fused(layer);
    bias_ = output.request_bias<float, Patch>(tile.row +
                                              SumMap::origin(isa::thread_index() % warpgroup_size).row);
  }

  // The sums are spoilt.
  template <class Accumulators, class Input>
  TG_DEVICE void take(Accumulators& sums, RowColumn tile, int layer, Input input) {
    this->begin(tile, layer);
    float alpha = scale_.alpha();
    auto offsets = bias_.values();
    if (scale_.reads_c()) {
      add_source(sums, offsets, input);
      alpha = 1;
      offsets = {-0.0F, -0.0F};  // which changes nothing, not even a zero's sign
    } else {
      TG_UNROLL
      for (float& offset : offsets) offset = isa::multiply_add(scale_.beta(), 0.0F, offset);
    }
    with_activation(this->c().fusion().activation, [&](auto activation) {
      Port<Input> port{this, input, tile};
      if constexpr (activation == Activation::relu_backward) port.request_masks();
      TG_UNROLL
      for (int slice = 0; slice < Slices::slices; ++slice) {
        Values x = Slices::values_of(sums, slice);
        for_each_in<Patch>([&](int i, int j) { x[j][i] = isa::multiply_add(alpha, x[j][i], offsets[i]); });
        port.slice = slice;
        activate<activation, Patch, float>(x, port);
        this->held(slice) = Slices::pack(x);
      }
    });
  }

 private:
  using Patch = typename Slices::Patch;
  using Values = typename Slices::Values;
  using Mask = SliceMaskIterator<Patch>;

  // GELU's aux comes through the stages, and leaves by TMA.
  template <class Input>
  struct Port {
    using Narrow = Output;
    static constexpr bool has_aux = true;
    static constexpr bool has_mask = true;

    FusingEpilogue* epilogue;
    Input input;
    RowColumn tile;
    int slice = 0;
    std::array<std::uint32_t, Slices::slices> masks{};

    TG_DEVICE void request_masks() {
      TG_UNROLL
      for (int each = 0; each < Slices::slices; ++each) masks[each] = mask(each).request();
    }

    // ReLU without a mask is not elaborate.
    [[nodiscard]] TG_DEVICE bool keeps(Activation activation) const {
      return activation == Activation::relu || epilogue->c().fusion().aux.data != nullptr;
    }
    [[nodiscard]] TG_DEVICE Values load_aux() const {
      return Slices::unpack(input.take(epilogue->slices(), slice));
    }
    [[nodiscard]] TG_DEVICE typename Mask::Bits load_mask() const { return mask(slice).spread(masks[slice]); }
    TG_DEVICE void store_aux(const Values& values) const {
      epilogue->send_now(epilogue->c().aux_map(), slice, Slices::pack(values));
    }
    TG_DEVICE void store_mask(const typename Mask::Bits& bits) const { mask(slice).store(bits); }

    [[nodiscard]] TG_DEVICE Mask mask(int of_slice) const {
      const Destination& c = epilogue->c();
      return Mask(c.fused(c.layer()).aux(), tile, isa::thread_index() % warpgroup_size)
          .moved(of_slice * Slices::columns);
    }
  };

  template <class Accumulators, class Bias, class Input>
  TG_DEVICE void add_source(Accumulators& sums, const Bias& bias, Input input) const {
    TG_UNROLL
    for (int slice = 0; slice < Slices::slices; ++slice) {
      const Values source = Slices::unpack(input.take(this->slices(), slice));
      for_each_in<Patch>([&](int i, int j) {
        float& sum = sums.at(i, slice * Patch::columns + j);
        sum = scale_(sum, source[j][i], bias[i]);
      });
    }
  }

  Scale<float> scale_;
  RowRequest<float, Patch> bias_;
};

}  // namespace tgblas
