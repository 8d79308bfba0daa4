// The shapes and the data of what a call of cuBLASLt has besides A, B and C.
#include <algorithm>

#include "gemm/case.hpp"

namespace tgblas::validation {
namespace {

constexpr Values unread{Pattern::poison};

std::int64_t rounded_up(std::int64_t value, int unit) { return (value + unit - 1) / unit * unit; }

// Every entry's vector is aligned like the first.
Operand vector_of(std::int64_t length, std::int64_t entries, Values values, bool shared) {
  Operand vector{
      .rows = length, .columns = 1, .ld = rounded_up(length + 1, 16), .values = values, .entries = entries};
  if (shared) vector.chosen_stride = 0;
  return vector;
}

}  // namespace

Operand Case::source() const {
  Operand source = lt.source_order ? c.in_order(*lt.source_order) : c;
  source.ld += lt.source_padding;
  source.offset = lt.source_offset;
  if (lt.source_is_column) source.columns = std::min<std::int64_t>(n(), 1);
  source.chosen_stride.reset();
  if (beta.is_zero()) source.values = unread;
  return source;
}

// cuBLASLt takes no batch of them in the mode that has no beta.
Operand Case::alphas() const {
  const Values values = is_exact() ? Values{Pattern::integers, 3} : Values{Pattern::normal, alpha.real};
  Operand vector = vector_of(m(), batch(), values, beta.is_zero());
  vector.parts = types.parts();
  return vector;
}

Element Case::bias_element() const {
  return lt.bias_element.value_or(types.output == Element::i8 ? types.sum : types.output);
}

Operand Case::bias() const {
  const Epilogue& epilogue = lt.epilogue;
  const Values values = !epilogue.adds_bias ? unread
                        : lt.bias_is_ramp   ? Values{Pattern::ramp}
                        : is_exact() ? Values{Pattern::integers, is_gelu(epilogue.activation) ? 2.0 : 30.0}
                                     : c.values;
  Operand vector = vector_of(epilogue.gradient == BiasGradient::of_b ? n() : m(), batch(), values,
                             lt.shared_bias && epilogue.adds_bias);
  vector.offset = lt.bias_offset;
  return vector;
}

// ReLU's mask is a matrix of bytes here, with eight of C's rows in each.
Operand Case::aux() const {
  const bool mask = lt.epilogue.has_mask();
  const std::int64_t rows = mask ? (m() + 7) / 8 : m();
  const int step = mask ? 16 : 8;
  const Values saved = mask ? Values{Pattern::integers, 127} : Values{Pattern::normal};
  return {.rows = rows,
          .columns = n(),
          .ld = rounded_up(rows, step) + lt.aux_padding * step,
          .values = lt.epilogue.writes_aux() ? unread : saved,
          .entries = batch()};
}

}  // namespace tgblas::validation
