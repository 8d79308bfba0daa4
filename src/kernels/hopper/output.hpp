// Where a hopper block's overlapped epilogue sends its slices: one layer of C at a time.
#pragma once

#include "kernels/common/layers.hpp"
#include "kernels/hopper/arguments.hpp"

namespace tgblas {

template <bool takes_pointer_arrays>
class HopperOutput {
 public:
  // With pointer arrays, TMA may reach one entry and not the next.
  static constexpr bool mixes_stores = takes_pointer_arrays;

  TG_DEVICE explicit HopperOutput(const HopperArguments& arguments) : arguments_(&arguments) {}

  TG_DEVICE void select(int layer) {
    layer_ = layer;
    if constexpr (takes_pointer_arrays) data_ = output_of(arguments_->gemm, layer).data;
  }

  [[nodiscard]] TG_DEVICE bool contains(PitchLinear at) const {
    const RowColumn& extent = arguments_->gemm.c.extent;
    return at.contiguous < extent.row && at.strided < extent.column;
  }

  [[nodiscard]] TG_DEVICE GlobalMatrix matrix() const {
    const GemmArguments& gemm = arguments_->gemm;
    return {takes_pointer_arrays ? data_ : gemm.c.data + layer_ * gemm.layers.c_bytes,
            gemm.c.ld * 2,
            {gemm.c.extent.row, gemm.c.extent.column}};
  }

  [[nodiscard]] TG_DEVICE bool takes_tma() const {
    return arguments_->has_c_map && (!is_an_entry() || isa::tma_can_reach(data_));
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
