// Any fusion, for one thread's patch of C. Every choice is made at run time, once for the patch.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "iterator/mask_iterator.hpp"

namespace tgblas {

// Takes a patch straight from and to the matrices in global memory, whose elements are `Narrow` or else
// `Value`.
template <class NarrowType, class Value, class Patch, OutputOrder order>
class DirectPort {
  using Values = PatchOf<Value, Patch>;
  static constexpr bool may_be_wide = sizeof(NarrowType) == 2;

 public:
  using Narrow = NarrowType;
  static constexpr bool has_aux = sizeof(Narrow) > 1 && order == OutputOrder::column_major;
  static constexpr bool has_mask = has_aux && Patch::byte_lanes != 0;

  TG_DEVICE DirectPort(const FusedOutput& output, RowColumn origin) : output_(output), origin_(origin) {}

  [[nodiscard]] TG_DEVICE bool keeps(Activation /*activation*/) const {
    return output_.fusion->aux.data != nullptr;
  }
  [[nodiscard]] TG_DEVICE Values load_source() const { return load(output_.source()); }
  [[nodiscard]] TG_DEVICE Values load_aux() const { return load(output_.aux()); }
  TG_DEVICE void store_aux(const Values& values) const { store(output_.aux(), values); }
  TG_DEVICE void store_c(const Values& values) const { store(output_.c, values); }
  [[nodiscard]] TG_DEVICE PatchOf<bool, Patch> load_mask() const { return mask().load(); }
  TG_DEVICE void store_mask(const PatchOf<bool, Patch>& bits) const { mask().store(bits); }

 private:
  [[nodiscard]] TG_DEVICE MaskIterator<Patch> mask() const { return {output_.aux(), origin_}; }
  [[nodiscard]] TG_DEVICE Values load(const OutputMatrix& matrix) const {
    const GlobalPatchIterator<Patch, order> patch(matrix, origin_);
    if constexpr (may_be_wide) {
      if (matrix.type == DataType::f32) return patch.template load<Value, Value>();
    }
    return patch.template load<Narrow, Value>();
  }

  TG_DEVICE void store(const OutputMatrix& matrix, const Values& values) const {
    const GlobalPatchIterator<Patch, order> patch(matrix, origin_);
    if constexpr (may_be_wide) {
      if (matrix.type == DataType::f32) return patch.template store<Value>(values);
    }
    patch.template store<Narrow>(values);
  }

  FusedOutput output_;
  RowColumn origin_;
};

template <class Narrow, class Patch, OutputOrder order, class Value>
TG_DEVICE void finish_patch_as(PatchOf<Value, Patch> x, const FusedOutput& output, const Scale<Value>& scale,
                               RowColumn origin) {
  const FusionArguments& fusion = *output.fusion;
  const DirectPort<Narrow, Value, Patch, order> port(output, origin);
  const auto requested_bias = output.request_bias<Value, Patch>(origin.row);
  PatchOf<Value, Patch> source{};
  if (scale.reads_c()) source = port.load_source();

  std::array<Value, Patch::rows> alphas{};
  std::array<Value, Patch::rows> betas{};
  TG_UNROLL
  for (int i = 0; i < Patch::rows; ++i) {
    alphas[i] = scale.alpha();
    betas[i] = scale.beta();
  }
  if (fusion.has_row_scalars) {
    const auto fetch = [&](const RowVector& vector, auto& values) {
      if (vector.data == nullptr) return;
      RowRequest<Value, Patch> request;
      request.load(vector, output.layer, origin.row, output.c.extent.row);
      values = request.values();
    };
    fetch(fusion.alphas, alphas);
    fetch(fusion.betas, betas);
    // Other rows need the matrices, so what a zero scalar multiplies has been read, and may be NaN.
    for_each_in<Patch>([&](int i, int j) {
      if (alphas[i] == Value{}) x[j][i] = Value{};
      if (betas[i] == Value{}) source[j][i] = Value{};
    });
  }
  const auto bias = requested_bias.values();
  for_each_in<Patch>(
      [&](int i, int j) { x[j][i] = Scale<Value>(alphas[i], betas[i])(x[j][i], source[j][i], bias[i]); });

  if constexpr (std::is_floating_point_v<Value>)
    with_activation(fusion.activation, [&](auto activation) { activate<activation, Patch, Value>(x, port); });
  port.store_c(x);
}

// The type of C, unless it is that of the sums.
template <class Input, class Value>
using NarrowOutput = std::conditional_t<sizeof(Input) == 2 && !is_complex_v<Input>, Input, Value>;

// By whole warps, if the patch can store a mask.
template <class Input, class Patch, OutputOrder order, class Value>
TG_DEVICE void finish_patch(const PatchOf<Value, Patch>& sums, const FusedOutput& output,
                            const Scale<Value>& scale, RowColumn origin) {
  if constexpr (std::is_same_v<Value, std::int32_t>) {
    if (output.c.type == DataType::i8) {
      PatchOf<float, Patch> floats{};
      for_each_in<Patch>([&](int i, int j) { floats[j][i] = static_cast<float>(sums[j][i]); });
      return finish_patch_as<std::int8_t, Patch, order>(floats, output, as_floats(scale), origin);
    }
  }
  finish_patch_as<NarrowOutput<Input, Value>, Patch, order>(sums, output, scale, origin);
}

}  // namespace tgblas
