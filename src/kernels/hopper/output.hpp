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
  static constexpr int least_width = narrowest_width(config);

  TG_DEVICE explicit HopperOutput(const HopperArguments& arguments) : arguments_(&arguments) {}

  // An entry's pointer is long in coming, so it is asked for while the tile before still leaves.
  TG_DEVICE void expect([[maybe_unused]] int layer) {
    if constexpr (takes_pointer_arrays) {
      const GemmArguments& gemm = arguments_->gemm;
      if (is_an_entry()) next_entry_ = isa::load_global<std::byte*>(gemm.c.data + layer * sizeof(std::byte*));
    }
  }

  // The layer that was expected.
  TG_DEVICE void select(int layer) {
    layer_ = layer;
    if constexpr (takes_pointer_arrays) {
      const GemmArguments& gemm = arguments_->gemm;
      data_ = is_an_entry() ? next_entry_ + gemm.layers.c_bytes : gemm.c.data + layer * gemm.layers.c_bytes;
    }
  }

  [[nodiscard]] TG_DEVICE OutputMatrix matrix() const {
    const GemmArguments& gemm = arguments_->gemm;
    OutputMatrix c = gemm.c;
    c.data = takes_pointer_arrays ? data_ : c.data + layer_ * gemm.layers.c_bytes;

    return c;
  }

  [[nodiscard]] TG_DEVICE int width() const { return width_of<config>(*arguments_); }
  [[nodiscard]] TG_DEVICE bool is_turned() const { return can_turn(config) && arguments_->turned; }
  [[nodiscard]] TG_DEVICE int layer() const { return layer_; }
  [[nodiscard]] TG_DEVICE const FusionArguments& fusion() const { return arguments_->gemm.fusion; }
  [[nodiscard]] TG_DEVICE const isa::TensorMap& map() const { return arguments_->c; }
  [[nodiscard]] TG_DEVICE const isa::TensorMap& aux_map() const { return arguments_->aux; }

  // With the caller's rows and columns, where the kernel computes the transpose. Only the layer that is
  // selected gets its own C.
  [[nodiscard]] TG_DEVICE FusedOutput fused(int layer) const {
    OutputMatrix c = matrix();
    if constexpr (config.order == OutputOrder::row_major) c.extent = {c.extent.column, c.extent.row};
    return {c, &fusion(), layer};
  }

  // The same, cut off where a narrowed tile ends.
  [[nodiscard]] TG_DEVICE FusedOutput fused_up_to_end_of(RowColumn tile) const {
    FusedOutput output = fused(layer_);
    RowColumn& extent = output.c.extent;
    if constexpr (has_variants(config)) extent.column = std::min(extent.column, tile.column + width());
    if (is_turned()) extent = {extent.column, extent.row};
    return output;
  }

  [[nodiscard]] TG_DEVICE bool takes_tma() const {
    return arguments_->has_c_map && (!is_an_entry() || isa::tma_can_reach(data_));
  }

  template <class Layout>
  TG_DEVICE void store_by_tma(const isa::TensorMap& map, PitchLinear origin, isa::SharedAddress slice) const {
    if (is_an_entry()) {
      TmaTileIterator<Layout, const void*>(map, origin, {}, data_).store_async(slice, arguments_->eviction);
    } else {
      TmaTileIterator<Layout>(map, origin, {}, layer_).store_async(slice, arguments_->eviction);
    }
  }

 private:
  [[nodiscard]] TG_DEVICE bool is_an_entry() const {
    return takes_pointer_arrays && arguments_->gemm.layers.pointer_arrays;
  }

  const HopperArguments* arguments_;

  int layer_ = 0;

  std::byte* data_ = nullptr;
  std::byte* next_entry_ = nullptr;
};

}  // namespace tgblas
