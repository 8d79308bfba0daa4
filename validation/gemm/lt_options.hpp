// What a call of cublasLtMatmul can ask for beyond a GEMM.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "judge/activation.hpp"
#include "judge/matrix.hpp"

namespace tgblas::validation {

// What is summed along its rows. B's rows are the result's columns.
enum class BiasGradient : std::uint8_t { none, of_result, of_a, of_b };

struct Epilogue {
  std::string_view name = "none";  // what follows CUBLASLT_EPILOGUE_, in lower case
  std::uint32_t code = 1;
  Activation activation = Activation::none;
  bool adds_bias = false;
  bool has_aux = false;
  BiasGradient gradient = BiasGradient::none;

  constexpr bool is_none() const { return code == 1; }
  constexpr bool has_vector() const { return adds_bias || gradient != BiasGradient::none; }
  constexpr bool writes_aux() const { return has_aux && !is_backward(activation); }
  constexpr bool has_mask() const { return has_aux && !is_gelu(activation); }
};

inline constexpr std::array all_epilogues{
    Epilogue{},
    Epilogue{"bias", 4, Activation::none, true},
    Epilogue{"relu", 2, Activation::relu},
    Epilogue{"relu_bias", 6, Activation::relu, true},
    Epilogue{"relu_aux", 130, Activation::relu, false, true},
    Epilogue{"relu_aux_bias", 134, Activation::relu, true, true},
    Epilogue{"gelu", 32, Activation::gelu},
    Epilogue{"gelu_bias", 36, Activation::gelu, true},
    Epilogue{"gelu_aux", 160, Activation::gelu, false, true},
    Epilogue{"gelu_aux_bias", 164, Activation::gelu, true, true},
    Epilogue{"drelu", 136, Activation::relu_backward, false, true},
    Epilogue{"drelu_bgrad", 152, Activation::relu_backward, false, true, BiasGradient::of_result},
    Epilogue{"dgelu", 192, Activation::gelu_backward, false, true},
    Epilogue{"dgelu_bgrad", 208, Activation::gelu_backward, false, true, BiasGradient::of_result},
    Epilogue{"bgrada", 256, Activation::none, false, false, BiasGradient::of_a},
    Epilogue{"bgradb", 512, Activation::none, false, false, BiasGradient::of_b},
};

constexpr std::optional<Epilogue> epilogue_named(std::string_view name) {
  for (const Epilogue& epilogue : all_epilogues) {
    if (epilogue.name == name) return epilogue;
  }
  return std::nullopt;
}

// cuBLASLt calls the result D. Here it is C as everywhere, and a C that is not D is the source.
// Offsets are in elements from a 256-byte boundary.
struct LtOptions {
  Epilogue epilogue{};
  bool separate_source = false;
  int source_padding = 0;  // added to C's leading dimension
  int source_offset = 0;
  bool source_is_column = false;        // one for all of C's, by a leading dimension of 0
  std::optional<Order> source_order{};  // C's if absent
  bool per_row_alpha = false;           // a vector of about the size of the case's alpha
  std::optional<Element> bias_element{};
  int bias_offset = 0;
  bool shared_bias = false;   // by the entries of a batch
  bool bias_is_ramp = false;  // each element holds the number of its row
  int aux_padding = 0;        // in the least steps that cuBLASLt allows
  bool null_algo = false;     // the heuristic is not asked
  bool own_handle = false;    // from cublasLtCreate; otherwise the cuBLAS handle serves, as in PyTorch
};

}  // namespace tgblas::validation
