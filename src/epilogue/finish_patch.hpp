// Any fusion, for one thread's patch of C. Every choice is made at run time, once for the patch.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "iterator/mask_iterator.hpp"

namespace tgblas {

// x = alpha sum + beta source + bias, with the terms of a patch's rows.
template <class Value, class Patch>
class RowTerms {
 public:
  using Values = PatchOf<Value, Patch>;

  RowTerms() = default;

  TG_DEVICE RowTerms(const FusedOutput& output, const Scale<Value>& scale, int first_row)
      : RowTerms(output, scale, first_row, output.request_bias<Value, Patch>(first_row)) {}

  TG_DEVICE RowTerms(const FusedOutput& output, const Scale<Value>& scale, int first_row,
                     const RowRequest<Value, Patch>& bias)
      : bias_(bias.values()),
        reads_source_(scale.reads_c()),
        has_row_scalars_(output.fusion->has_row_scalars) {
    TG_UNROLL
    for (int i = 0; i < Patch::rows; ++i) {
      alphas_[i] = scale.alpha();
      betas_[i] = scale.beta();
    }
    if (!has_row_scalars_) return;
    const auto fetch = [&](const RowVector& vector, Rows& rows) {
      if (vector.data != nullptr)
        rows = RowRequest<Value, Patch>(vector, output.layer, first_row, output.c.extent.row).values();
    };
    fetch(output.fusion->alphas, alphas_);
    fetch(output.fusion->betas, betas_);
  }

  [[nodiscard]] TG_DEVICE bool reads_source() const { return reads_source_; }

  TG_DEVICE void apply(Values& sums, Values source = {}) const {
    // Other rows need the matrices, so what a zero scalar multiplies has been read, and may be NaN.
    if (has_row_scalars_) {
      for_each_in<Patch>([&](int i, int j) {
        if (alphas_[i] == Value{}) sums[j][i] = Value{};
        if (betas_[i] == Value{}) source[j][i] = Value{};
      });
    }
    for_each_in<Patch>([&](int i, int j) {
      sums[j][i] = Scale<Value>(alphas_[i], betas_[i])(sums[j][i], source[j][i], bias_[i]);
    });
  }

 private:
  using Rows = std::array<Value, Patch::rows>;

  Rows alphas_{};
  Rows betas_{};
  Rows bias_{};
  bool reads_source_ = false;
  bool has_row_scalars_ = false;
};

// A port takes a patch from and to the matrices. This one goes straight to global memory, where
// elements are `Narrow` or else `Value`.
template <class NarrowType, class Value, class Patch, OutputOrder order>
class DirectPort {
  using Values = PatchOf<Value, Patch>;
  static constexpr bool may_be_wide = sizeof(NarrowType) == 2;

 public:
  using Narrow = NarrowType;
  static constexpr bool has_aux = sizeof(Narrow) > 1 && order == OutputOrder::column_major;
  static constexpr bool has_mask = has_aux && Patch::byte_lanes != 0;

  TG_DEVICE DirectPort(const FusedOutput& output, RowColumn origin) : output_(output), origin_(origin) {}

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

template <class Patch, class Real, class Port>
TG_DEVICE void activate(PatchOf<Real, Patch>& x, const FusionArguments& fusion, const Port& port) {
  using Curve = Gelu<Real, sizeof(typename Port::Narrow) == 2>;
  const auto each = [&](const auto& body) { for_each_in<Patch>(body); };
  if (fusion.activation == Activation::relu) {
    if constexpr (Port::has_mask) {
      if (fusion.aux.data != nullptr) {
        PatchOf<bool, Patch> passed{};
        each([&](int i, int j) { passed[j][i] = x[j][i] >= 0; });
        port.store_mask(passed);
      }
    }
    each([&](int i, int j) { x[j][i] = relu(x[j][i]); });
  } else if (fusion.activation == Activation::gelu) {
    if constexpr (Port::has_aux) {
      if (fusion.aux.data != nullptr) port.store_aux(x);
    }
    each([&](int i, int j) { x[j][i] = Curve::of(x[j][i]); });
  } else if (fusion.activation == Activation::gelu_backward) {
    if constexpr (Port::has_aux) {
      const auto at = port.load_aux();
      each([&](int i, int j) { x[j][i] = isa::multiply(x[j][i], Curve::slope(at[j][i])); });
    }
  } else if (fusion.activation == Activation::relu_backward) {
    if constexpr (Port::has_mask) {
      const auto passed = port.load_mask();
      each([&](int i, int j) { x[j][i] = passed[j][i] ? x[j][i] : Real{0}; });
    }
  }
}

// By whole warps, since they store a mask together.
template <class Value, class Patch, class Port>
TG_DEVICE void finish_patch(PatchOf<Value, Patch> sums, const RowTerms<Value, Patch>& terms,
                            const FusionArguments& fusion, const Port& port) {
  if (terms.reads_source()) {
    terms.apply(sums, port.load_source());
  } else {
    terms.apply(sums);
  }
  if constexpr (std::is_floating_point_v<Value>) activate<Patch, Value>(sums, fusion, port);
  port.store_c(sums);
}

// The type of C, unless it is that of the sums.
template <class Input, class Value>
using NarrowOutput = std::conditional_t<sizeof(Input) == 2 && !is_complex_v<Input>, Input, Value>;

// The same for a patch that needs nothing from shared memory.
template <class Input, class Patch, OutputOrder order, class Value>
TG_DEVICE void finish_directly(const PatchOf<Value, Patch>& sums, const FusedOutput& output,
                               const Scale<Value>& scale, RowColumn origin) {
  if constexpr (std::is_same_v<Value, std::int32_t>) {
    if (output.c.type == DataType::i8) {
      PatchOf<float, Patch> floats{};
      for_each_in<Patch>([&](int i, int j) { floats[j][i] = static_cast<float>(sums[j][i]); });
      return finish_patch(floats, RowTerms<float, Patch>(output, as_floats(scale), origin.row),
                          *output.fusion, DirectPort<std::int8_t, float, Patch, order>(output, origin));
    }
  }
  finish_patch(sums, RowTerms<Value, Patch>(output, scale, origin.row), *output.fusion,
               DirectPort<NarrowOutput<Input, Value>, Value, Patch, order>(output, origin));
}

}  // namespace tgblas
