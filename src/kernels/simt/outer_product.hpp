// The innermost step of the simt family: sums += a b, for a thread's rows and columns at one k.
#pragma once

#include "isa.hpp"

namespace tgblas {

// The register file gives two operands a cycle, and a multiply-add has three. Going down one column and
// up the next, each reuses an operand of the one before.
template <bool conjugates_a = false, class T, std::size_t rows, std::size_t columns>
TG_DEVICE void add_outer_product(std::array<std::array<T, rows>, columns>& sums, const std::array<T, rows>& a,
                                 const std::array<T, columns>& b) {
  TG_UNROLL
  for (std::size_t j = 0; j < columns; ++j) {
    TG_UNROLL
    for (std::size_t turn = 0; turn < rows; ++turn) {
      const std::size_t i = j % 2 == 0 ? turn : rows - 1 - turn;
      sums[j][i] = isa::multiply_add(a[i], b[j], sums[j][i]);
    }
  }
}

// Down a column with b's real part, and up again with its imaginary part.
template <bool conjugates_a = false, class T, std::size_t rows, std::size_t columns>
TG_DEVICE void add_outer_product(std::array<std::array<Complex<T>, rows>, columns>& sums,
                                 const std::array<Complex<T>, rows>& a,
                                 const std::array<Complex<T>, columns>& b) {
  const auto imaginary = [&](std::size_t i) { return conjugates_a ? -a[i].imaginary : a[i].imaginary; };
  TG_UNROLL
  for (std::size_t j = 0; j < columns; ++j) {
    TG_UNROLL
    for (std::size_t i = 0; i < rows; ++i) {
      Complex<T>& sum = sums[j][i];
      sum.real = isa::multiply_add(a[i].real, b[j].real, sum.real);
      sum.imaginary = isa::multiply_add(imaginary(i), b[j].real, sum.imaginary);
    }
    TG_UNROLL
    for (std::size_t turn = 0; turn < rows; ++turn) {
      const std::size_t i = rows - 1 - turn;
      Complex<T>& sum = sums[j][i];
      sum.real = isa::multiply_add(-imaginary(i), b[j].imaginary, sum.real);
      sum.imaginary = isa::multiply_add(a[i].real, b[j].imaginary, sum.imaginary);
    }
  }
}

}  // namespace tgblas
