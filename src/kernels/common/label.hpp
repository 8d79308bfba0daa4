// A profiler shows a kernel's template arguments, and a GemmConfig among them is a long row of numbers. So
// a label comes first, made of these words.
#pragma once

#include <tuple>
#include <type_traits>

#include "kernels/config.hpp"

// Outside tgblas, to be short.
// NOLINTBEGIN(readability-identifier-naming): they are read as words
namespace tg {

template <int m, int n, int k>
struct tile {};
template <int arch>
struct sm {};
template <class... Words>
struct label {};

// clang-format off
struct f16 {}; struct bf16 {}; struct f32 {}; struct f64 {}; struct i8 {}; struct i32 {};
struct ci8 {}; struct c32 {}; struct c64 {};
struct f16acc16 {}; struct i8acc32f {}; struct tf32 {}; struct f32emu {};
struct nn {}; struct nt {}; struct tn {}; struct tt {};
struct gathering {}; struct fusing {}; struct interleaved {}; struct grouped {};
// clang-format on

}  // namespace tg
// NOLINTEND(readability-identifier-naming)

namespace tgblas {

template <GemmConfig config>
constexpr auto type_word() {
  using namespace tg;  // NOLINT(google-build-using-namespace)
  if constexpr (config.form == Form::emulating) {
    return f32emu{};
  } else if constexpr (rounds_to_tf32(config)) {
    return tf32{};
  } else if constexpr (config.sum == DataType::f16) {
    return f16acc16{};
  } else if constexpr (config.input == DataType::i8 && config.sum == DataType::f32) {
    return i8acc32f{};
  } else {
    return std::get<static_cast<int>(config.input)>(
        std::tuple<f16, bf16, f32, f64, i8, i32, ci8, c32, c64>{});
  }
}

template <bool applies, class Word>
using WordIf = std::conditional_t<applies, std::tuple<Word>, std::tuple<>>;

// A tuple of words. A tiny kernel serves all ops.
template <GemmConfig config>
constexpr auto label_of() {
  constexpr int ops = (config.a == Major::congruous ? 0 : 2) + (config.b == Major::crosswise ? 0 : 1);
  using Ops = std::tuple_element_t<ops, std::tuple<tg::nn, tg::nt, tg::tn, tg::tt>>;
  using Tile = tg::tile<config.tile.m, config.tile.n, config.tile.k>;
  // clang-format off
  return std::tuple_cat(std::tuple<Tile, decltype(type_word<config>())>{},
                        WordIf<config.family != Family::tiny, Ops>{},
                        WordIf<config.form == Form::gathering, tg::gathering>{},
                        WordIf<config.form == Form::fusing, tg::fusing>{},
                        WordIf<config.form == Form::interleaved, tg::interleaved>{},
                        WordIf<config.grouped, tg::grouped>{},
                        WordIf<config.family != Family::hopper, tg::sm<config.arch>>{});
  // clang-format on
}

}  // namespace tgblas
