#include "validate/lt_draw.hpp"

#include <algorithm>
#include <cmath>

namespace tgblas::validation {
namespace {

// A power of two near the reciprocal of a typical sum of k products of this size.
double shrinking(const Case& gemm, double product) {
  const double sum = product * std::sqrt(static_cast<double>(std::max<std::int64_t>(gemm.k(), 1)));
  return std::ldexp(1.0, -std::ilogb(sum));
}

// An int8 output should saturate now and then, and GELU bends only near 0.
Case with_data(Dice& dice, const Case& gemm) {
  const Epilogue& epilogue = gemm.lt.epilogue;
  const bool rounds_at_the_end = bytes_of(gemm.types.output) <= 2 && gemm.types.sum == Element::f32;
  const bool suits_rms = gemm.k() >= 8 && (gemm.k() <= 128 || rounds_at_the_end);
  const double beta = dice.one_of({0, 0, 1, -2});
  if (gemm.types.output == Element::i8) {
    if (gemm.lt.per_row_alpha || dice.one_in(3)) return gemm.scaled(0.3 * shrinking(gemm, 8), 0.3 * beta);
    return gemm.on_integers().scaled(shrinking(gemm, 100), beta / 4);
  }
  if (gemm.types.sum != Element::i32 && suits_rms && dice.one_in(2))
    return gemm.scaled(0.9 * shrinking(gemm, 1), 0.3 * beta);
  if (epilogue.activation == Activation::gelu && gemm.types.sum != Element::f16)
    return gemm.on_integers().scaled(shrinking(gemm, 7), beta / 4);

  // A bias gradient is known exactly only if C's elements are small enough not to round.
  const Values units{Pattern::integers, 1};
  const Case exact =
      epilogue.gradient == BiasGradient::of_result ? gemm.on_values(units, units, units) : gemm.on_integers();
  return exact.scaled(dice.one_of({1, 1, 2, -1}), beta);
}

}  // namespace

bool takes_epilogue(const Types& types, const Epilogue& epilogue) {
  if (epilogue.is_none()) return true;
  if (types.complex || types.output == Element::i32 || types.name == "i8out32") return false;
  const bool is_plain =
      !epilogue.has_aux && !is_gelu(epilogue.activation) && epilogue.gradient == BiasGradient::none;
  return is_plain || types.input != Element::i8;
}

Case drawn_lt_call(Dice& dice, const Case& gemm, const Epilogue& epilogue) {
  LtOptions options{.epilogue = epilogue};
  options.separate_source = dice.one_in(3);
  if (options.separate_source) {
    options.source_padding = dice.one_of({0, 16, 16, 1});
    options.source_offset = dice.one_of({0, 0, 0, 1});
    options.source_is_column = gemm.c.order == Order::columns && dice.one_in(5);
  }
  options.per_row_alpha = takes_epilogue(gemm.types, epilogue_named("bias").value()) &&
                          gemm.types.sum != Element::f16 &&
                          dice.one_in(gemm.types.output == Element::i8 ? 2 : 8);
  const bool sixteen_bit_c = bytes_of(gemm.types.output) == 2 && gemm.types.sum == Element::f32;
  if (epilogue.has_vector() && sixteen_bit_c && dice.one_in(12)) options.bias_element = Element::f32;
  if (epilogue.has_vector() && dice.one_in(8)) options.bias_offset = dice.between(1, 7);
  options.shared_bias = epilogue.adds_bias && gemm.batch() > 1 && dice.one_in(2);
  options.aux_padding = epilogue.has_aux ? dice.below(2) : 0;
  options.null_algo = dice.one_in(3);

  Case call = with_data(dice, gemm.through_lt(options));
  call.device_scalars = !options.per_row_alpha && dice.one_in(4);
  // cuBLASLt has faulted on a misaligned bias, and with no heuristic it is told no alignment.
  const bool misaligned = call.a.offset + call.b.offset + call.c.offset + options.source_offset != 0;
  if (options.bias_offset != 0 || (misaligned && options.null_algo) || call.multiply_adds() == 0)
    call.reference_only = true;
  if (dice.one_in(6)) call = call.with_workspace(dice.one_of({0, 1 << 14, 1 << 20}));
  if (dice.one_in(10)) return call.fenced();
  return dice.one_in(8) ? call.repeated(dice.one_of({Repeat::directly, Repeat::graph_first})) : call;
}

}  // namespace tgblas::validation
