// A Fusion as a kernel receives it, and one layer's C with all that is fused to it.
#pragma once

#include "core/problem.hpp"
#include "iterator/accumulator_tile_iterator.hpp"
#include "iterator/row_request.hpp"

namespace tgblas {

struct CompanionMatrix {
  std::byte* data = nullptr;
  std::int64_t ld = 0;
  std::int64_t layer_bytes = 0;
};

struct FusionArguments {
  RowVector bias;
  DataType bias_type = DataType::f32;
  bool is_elaborate = false;  // so that only finish_patch() can compute it
  bool has_row_scalars = false;
  bool source_is_array = false;  // of pointers
  Activation activation = Activation::none;
  CompanionMatrix source;
  CompanionMatrix aux;
  RowVector alphas;
  RowVector betas;
};

inline FusionArguments fusion_arguments(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  const auto vector = [](const Companion& companion, DataType type) {
    return RowVector{static_cast<const std::byte*>(companion.data), companion.stride * size_of(type)};
  };
  const auto matrix = [&](const Companion& companion, bool is_bits) {
    return CompanionMatrix{static_cast<std::byte*>(companion.data), companion.ld,
                           is_bits ? companion.stride / 8 : companion.stride * size_of(problem.output)};
  };
  return {.bias = fusion.adds_bias() ? vector(fusion.bias, fusion.bias_type) : RowVector{},
          .bias_type = fusion.adds_bias() ? fusion.bias_type : DataType::f32,
          .is_elaborate = fusion.is_elaborate() || problem.output == DataType::i8,
          .has_row_scalars = fusion.alphas.data != nullptr || fusion.betas.data != nullptr,
          .source_is_array = problem.pointer_arrays,
          .activation = fusion.activation,
          .source = matrix(fusion.source, false),
          .aux = matrix(fusion.aux, fusion.has_mask()),
          .alphas = vector(fusion.alphas, scalar_type(problem)),
          .betas = vector(fusion.betas, scalar_type(problem))};
}

struct FusedOutput {
  OutputMatrix c;
  const FusionArguments* fusion = nullptr;
  int layer = 0;

  [[nodiscard]] TG_DEVICE bool has_source() const { return fusion->source.data != nullptr; }

  // What beta scales.
  [[nodiscard]] TG_DEVICE OutputMatrix source() const {
    const CompanionMatrix& source = fusion->source;
    if (source.data == nullptr) return c;
    if (!fusion->source_is_array) return like_c(source);
    return {isa::load_global<std::byte*>(source.data + layer * sizeof(std::byte*)), source.ld, c.extent,
            c.type};
  }

  [[nodiscard]] TG_DEVICE OutputMatrix aux() const { return like_c(fusion->aux); }

  // Only real numbers have one.
  template <class Value, class Patch>
  [[nodiscard]] TG_DEVICE RowRequest<Value, Patch> request_bias([[maybe_unused]] int first_row) const {
    if constexpr (std::is_floating_point_v<Value>) {
      return {fusion->bias, layer, first_row, c.extent.row, fusion->bias_type};
    } else {
      return {};
    }
  }

 private:
  [[nodiscard]] TG_DEVICE OutputMatrix like_c(const CompanionMatrix& matrix) const {
    return {matrix.data + layer * matrix.layer_bytes, matrix.ld, c.extent, c.type};
  }
};

}  // namespace tgblas
