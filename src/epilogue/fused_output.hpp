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

// The flags come first. They are all that a plain GEMM reads, and each line of arguments is a cache miss.
struct FusionArguments {
  bool has_bias = false;
  bool is_more_than_bias = false;
  bool is_elaborate = false;
  bool has_source = false;
  bool has_row_scalars = false;
  bool source_is_array = false;  // of pointers
  Activation activation = Activation::none;
  DataType bias_type = DataType::f32;
  RowVector bias;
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
  const bool is_elaborate = fusion.is_elaborate() || problem.output == DataType::i8;
  return {.has_bias = fusion.adds_bias(),
          .is_more_than_bias =
              is_elaborate || fusion.source.data != nullptr || fusion.activation != Activation::none,
          .is_elaborate = is_elaborate,
          .has_source = fusion.source.data != nullptr,
          .has_row_scalars = fusion.alphas.data != nullptr || fusion.betas.data != nullptr,
          .source_is_array = problem.pointer_arrays,
          .activation = fusion.activation,
          .bias_type = fusion.adds_bias() ? fusion.bias_type : DataType::f32,
          .bias = vector(fusion.bias, fusion.bias_type),
          .source = matrix(fusion.source, false),
          .aux = matrix(fusion.aux, fusion.has_mask()),
          .alphas = vector(fusion.alphas, scalar_type(problem)),
          .betas = vector(fusion.betas, scalar_type(problem))};
}

struct FusedOutput {
  OutputMatrix c;
  const FusionArguments* fusion = nullptr;
  int layer = 0;

  // What beta scales.
  [[nodiscard]] TG_DEVICE OutputMatrix source() const {
    const CompanionMatrix& source = fusion->source;
    if (!fusion->has_source) return c;
    if (!fusion->source_is_array) return like_c(source);
    return {isa::load_global<std::byte*>(source.data + layer * sizeof(std::byte*)), source.ld, c.extent,
            c.type};
  }

  [[nodiscard]] TG_DEVICE OutputMatrix aux() const { return like_c(fusion->aux); }

  // Only real numbers have one.
  template <class Value, class Patch>
  [[nodiscard]] TG_DEVICE RowRequest<Value, Patch> request_bias([[maybe_unused]] int first_row) const {
    RowRequest<Value, Patch> request(fusion->bias_type);
    if constexpr (std::is_floating_point_v<Value>) {
      if (fusion->has_bias) request.load(fusion->bias, layer, first_row, c.extent.row);
    }
    return request;
  }

  // The same, waited for at once. What follows has then no instruction more than without a bias.
  template <class Value, class Patch>
  [[nodiscard]] TG_DEVICE std::array<Value, Patch::rows> load_bias(int first_row) const {
    if (fusion->has_bias) return request_bias<Value, Patch>(first_row).values();
    return {};
  }

 private:
  [[nodiscard]] TG_DEVICE OutputMatrix like_c(const CompanionMatrix& matrix) const {
    return {matrix.data + layer * matrix.layer_bytes, matrix.ld, c.extent, c.type};
  }
};

}  // namespace tgblas
