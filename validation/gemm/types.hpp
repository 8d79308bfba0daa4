// The type combinations of a GEMM, under the names that case files and reports use.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "judge/element.hpp"

namespace tgblas::validation {

// The arithmetic that the caller asks for.
enum class Compute : std::uint8_t { f16, tf32, f32, f32_emulated, f64, i32 };

struct Types {
  std::string_view name;
  Element input{};
  Element output{};
  Element sum{};  // also the type of alpha and beta
  Compute compute{};
  int bound_factor = 0;  // c in the error bound; docs/validation.md gives the reasons
  bool complex = false;  // the elements above are then real and imaginary parts

  constexpr int parts() const { return complex ? 2 : 1; }
};

namespace types {

inline constexpr Types f16{"f16", Element::f16, Element::f16, Element::f32, Compute::f32, 4};
inline constexpr Types bf16{"bf16", Element::bf16, Element::bf16, Element::f32, Compute::f32, 4};
inline constexpr Types f16acc16{"f16acc16", Element::f16, Element::f16, Element::f16, Compute::f16, 2};
inline constexpr Types f16out32{"f16out32", Element::f16, Element::f32, Element::f32, Compute::f32, 4};
inline constexpr Types bf16out32{"bf16out32", Element::bf16, Element::f32, Element::f32, Compute::f32, 4};
inline constexpr Types f32{"f32", Element::f32, Element::f32, Element::f32, Compute::f32, 1};
inline constexpr Types tf32{"tf32", Element::f32, Element::f32, Element::f32, Compute::tf32, 4};
inline constexpr Types f64{"f64", Element::f64, Element::f64, Element::f64, Compute::f64, 2};
inline constexpr Types i8{"i8", Element::i8, Element::i32, Element::i32, Compute::i32, 0};
inline constexpr Types f32emu{"f32emu", Element::f32, Element::f32, Element::f32, Compute::f32_emulated, 4};
inline constexpr Types i8out32{"i8out32", Element::i8, Element::f32, Element::f32, Compute::f32, 1};
// Only cuBLASLt has this one. Its sums are exact, and are scaled in f32.
inline constexpr Types i8out8{"i8out8", Element::i8, Element::i8, Element::f32, Compute::i32, 1};
inline constexpr Types ci8{"ci8", Element::i8, Element::f32, Element::f32, Compute::f32, 2, true};
inline constexpr Types c32{"c32", Element::f32, Element::f32, Element::f32, Compute::f32, 2, true};
inline constexpr Types c64{"c64", Element::f64, Element::f64, Element::f64, Compute::f64, 4, true};

// Those that tgblas must serve through cuBLAS's own functions.
inline constexpr std::array served{f16, bf16, f16acc16, f16out32, bf16out32, f32, tf32,
                                   f64, i8,   i8out32,  ci8,      c32,       c64};

// Those that a case file may name.
inline constexpr std::array all{f16, bf16,    f16acc16, f16out32, bf16out32, f32, tf32, f64,
                                i8,  i8out32, i8out8,   f32emu,   ci8,       c32, c64};

}  // namespace types

}  // namespace tgblas::validation
