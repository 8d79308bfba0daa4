// How a warp of the tiny family multiplies what it has gathered: 16 columns by 8 rows of C at a time.
// B is the instruction's first operand, so that a lane's two neighbouring sums are neighbours in C.
//
// `pack` makes a Fragment of a lane's `count` elements of one row. With `filter(kept)`, all but the first
// `kept` become zeros. `multiply` takes two groups of B's rows and one of A's.
#pragma once

#include "iterator/elements.hpp"

namespace tgblas {

// a conj(b) is conj(conj(a) b), so B is never conjugated.
struct Conjugations {
  bool a = false;
  bool sum = false;
};

// For permute_bytes(), to join two elements of `bytes` each. A widened element's last byte is zero.
template <int bytes>
constexpr int joining_selector(int kept) {
  if (bytes == 1) return kept > 1 ? 0x3340 : kept == 1 ? 0x3330 : 0x3333;
  return kept > 1 ? 0x5410 : kept == 1 ? 0x3310 : 0x3333;
}

// Four elements of 8 or 16 bits, joined in two pairs.
template <class Bits>
struct FourElements {
  using Element = Bits;
  using Filter = std::array<int, 2>;
  static constexpr int count = 4;

  static TG_DEVICE Filter filter(int kept) {
    return {joining_selector<sizeof(Bits)>(kept), joining_selector<sizeof(Bits)>(kept - 2)};
  }

  static TG_DEVICE isa::Registers<2> pairs(const std::array<Bits, count>& four, Filter filter) {
    return {isa::permute_bytes(four[0], four[1], filter[0]), isa::permute_bytes(four[2], four[3], filter[1])};
  }
};

template <class Input>
struct HalfProduct : FourElements<std::uint16_t> {
  using Fragment = isa::Registers<2>;
  using Sums = isa::SumRegisters<float, 4>;

  static TG_DEVICE Fragment pack(const std::array<Element, count>& four, Filter filter) {
    return pairs(four, filter);
  }

  static TG_DEVICE void multiply(Sums& sums, std::array<Fragment, 2> b, Fragment a, Conjugations) {
    isa::mma<16, 16, Input, float>(sums, {b[0][0], b[1][0], b[0][1], b[1][1]}, a);
  }

  static TG_DEVICE float sum(const Sums& sums, int i, Conjugations) { return sums[i]; }
};

// With k at most 128, a float holds any of these sums exactly.
struct ByteProduct : FourElements<std::uint8_t> {
  using Fragment = std::uint32_t;
  using Sums = std::array<isa::SumRegisters<std::int32_t, 2>, 2>;

  static TG_DEVICE Fragment pack(const std::array<Element, count>& four, Filter filter) {
    const auto [low, high] = pairs(four, filter);
    return isa::permute_bytes(low, high, 0x5410);
  }

  static TG_DEVICE void multiply(Sums& sums, std::array<Fragment, 2> b, Fragment a, Conjugations) {
    isa::mma<8, 16, std::int8_t, std::int32_t>(sums[0], {b[0]}, {a});
    isa::mma<8, 16, std::int8_t, std::int32_t>(sums[1], {b[1]}, {a});
  }

  static TG_DEVICE std::int32_t sum(const Sums& sums, int i, Conjugations) { return sums[i / 2][i % 2]; }
};

// A byte cannot hold the negative of -128, so the four real products stay apart until the end.
struct ComplexByteProduct : FourElements<std::uint16_t> {
  using Fragment = std::array<std::uint32_t, 2>;  // real parts, imaginary parts
  using Sums = std::array<ByteProduct::Sums, 4>;

  static TG_DEVICE Fragment pack(const std::array<Element, count>& four, Filter filter) {
    const auto [low, high] = pairs(four, filter);
    return {isa::permute_bytes(low, high, 0x6420), isa::permute_bytes(low, high, 0x7531)};
  }

  static TG_DEVICE void multiply(Sums& sums, std::array<Fragment, 2> b, Fragment a, Conjugations) {
    TG_UNROLL
    for (int i = 0; i < 4; ++i) ByteProduct::multiply(sums[i], {b[0][i % 2], b[1][i % 2]}, a[i / 2], {});
  }

  static TG_DEVICE Complex<std::int32_t> sum(const Sums& sums, int i, Conjugations conjugate) {
    const auto part = [&](int index) { return ByteProduct::sum(sums[index], i, {}); };
    const int sign = conjugate.a ? -1 : 1;
    return {part(0) - sign * part(3), (part(1) + sign * part(2)) * (conjugate.sum ? -1 : 1)};
  }
};

// On the tensor cores for doubles, where the products of floats are exact.
template <class Input>
struct DoubleProduct {
  using Element = Input;
  using Filter = std::array<int, 1>;
  using Fragment = std::conditional_t<is_complex_v<Input>, Complex<double>, double>;
  using Four = isa::SumRegisters<double, 4>;
  using Sums = std::array<Four, (is_complex_v<Input>) ? 2 : 1>;
  static constexpr int count = 1;

  static TG_DEVICE Filter filter(int kept) { return {kept}; }

  static TG_DEVICE Fragment pack(const std::array<Input, count>& one, Filter filter) {
    return widened_to<Fragment>(filter[0] > 0 ? one[0] : Input{});
  }

  static TG_DEVICE void multiply(Sums& sums, std::array<Fragment, 2> b, Fragment a,
                                 [[maybe_unused]] Conjugations conjugate) {
    if constexpr (is_complex_v<Input>) {
      a = conjugate.a ? conjugated(a) : a;
      mma(sums[0], {b[0].real, b[1].real}, a.real);
      mma(sums[1], {b[0].real, b[1].real}, a.imaginary);
      mma(sums[0], {b[0].imaginary, b[1].imaginary}, conjugated(a).imaginary);
      mma(sums[1], {b[0].imaginary, b[1].imaginary}, a.real);
    } else {
      mma(sums[0], b, a);
    }
  }

  static TG_DEVICE Fragment sum(const Sums& sums, int i, [[maybe_unused]] Conjugations conjugate) {
    if constexpr (is_complex_v<Input>) {
      const Fragment sum{sums[0][i], sums[1][i]};
      return conjugate.sum ? conjugated(sum) : sum;
    } else {
      return sums[0][i];
    }
  }

  static TG_DEVICE void mma(Four& sums, std::array<double, 2> b, double a) {
    isa::mma<16, 4, double, double>(sums, std::bit_cast<isa::Registers<4>>(b),
                                    std::bit_cast<isa::Registers<2>>(a));
  }
};

template <class Input>
using ProductOf = std::conditional_t<
    (sizeof(Input) > 2), DoubleProduct<Input>,
    std::conditional_t<sizeof(Input) == 1, ByteProduct,
                       std::conditional_t<is_complex_v<Input>, ComplexByteProduct, HalfProduct<Input>>>>;

}  // namespace tgblas
