// C as a hopper block's epilogues see it: one layer at a time.
#pragma once

#include "kernels/common/layers.hpp"
#include "kernels/hopper/arguments.hpp"

namespace tgblas {

template <GemmConfig config>
class HopperOutput {
  static constexpr bool takes_pointer_arrays = config.form == Form::gathering;

 public:
  // With pointer arrays, TMA may reach one entry and not the next.
  static constexpr bool mixes_stores = takes_pointer_arrays;

  TG_DEVICE explicit HopperOutput(const HopperArguments& arguments) : arguments_(&arguments) {}

  TG_DEVICE void select(int layer) {
    layer_ = layer;

    if constexpr (takes_pointer_arrays) data_ = output_of(arguments_->gemm, layer).data;
  }

  [[nodiscard]] TG_DEVICE OutputMatrix matrix() const {
    const GemmArguments& gemm = arguments_->gemm;
    OutputMatrix c = gemm.c;
    c.data = takes_pointer_arrays ? data_ : c.data + layer_ * gemm.layers.c_bytes;

    return c;
  }

  [[nodiscard]] TG_DEVICE bool takes_tma(bool slices_are_whole) const {
    return arguments_->has_c_map && (!is_an_entry() || (slices_are_whole && isa::tma_can_reach(data_)));
  }

  template <class Layout>
  TG_DEVICE void store_by_tma(PitchLinear origin, isa::SharedAddress slice) const {
    if (is_an_entry()) {
      TmaTileIterator<Layout, const void*>(arguments_->c, origin, {}, data_).store_async(slice);
    } else {
      TmaTileIterator<Layout>(arguments_->c, origin, {}, layer_).store_async(slice);
    }
  }

 private:
  [[nodiscard]] TG_DEVICE bool is_an_entry() const {
    return takes_pointer_arrays && arguments_->gemm.layers.pointer_arrays;
  }

  const HopperArguments* arguments_;

  int layer_ = 0;

  std::byte* data_ = nullptr;
};

}  // namespace tgblas
