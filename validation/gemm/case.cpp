#include "gemm/case.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "support/text.hpp"

namespace tgblas::validation {
namespace {

std::int64_t tight_ld(const Operand& operand) { return std::max<std::int64_t>(operand.rows, 1); }

// `rows` and `columns` are those after the op.
Operand tight_operand(char op, std::int64_t rows, std::int64_t columns, Element element) {
  if (op != 'N') std::swap(rows, columns);
  const double deviation = element == Element::i8 || element == Element::i32 ? 32 : 1;
  Operand operand{.op = op, .rows = rows, .columns = columns, .values = {Pattern::normal, deviation}};
  operand.ld = tight_ld(operand);
  return operand;
}

std::string describe(const Values& values) {
  switch (values.pattern) {
    case Pattern::normal:
      return "normal";
    case Pattern::integers:
      return "integers";
    case Pattern::constant:
      return concat(values.amount);
    case Pattern::cancelling:
      return "cancelling";
    default:
      return "nan";
  }
}

}  // namespace

Case::Case(const Types& types, std::string_view ops, std::int64_t m, std::int64_t n, std::int64_t k)
    : types(types),
      a(tight_operand(ops.at(0), m, k, types.input)),
      b(tight_operand(ops.at(1), k, n, types.input)),
      c(tight_operand('N', m, n, types.output)) {}

double Case::multiply_adds() const {
  return static_cast<double>(m() * n()) * static_cast<double>(k() * batch) * (types.complex ? 4 : 1);
}

bool Case::is_exact() const {
  return types.sum == Element::i32 ||
         (a.values.pattern != Pattern::normal && b.values.pattern != Pattern::normal);
}

std::string Case::name() const {
  std::ostringstream text;
  text << kind << '/';
  if (!kernel.empty()) text << kernel << '/';
  text << types.name << '/' << ops() << '/' << m() << 'x' << n() << 'x' << k();
  if (batch != 1) text << "/batch=" << batch;
  if (a.ld != tight_ld(a) || b.ld != tight_ld(b) || c.ld != tight_ld(c)) {
    text << "/ld=" << a.ld << ',' << b.ld << ',' << c.ld;
  }
  if (a.offset != 0 || b.offset != 0 || c.offset != 0) {
    text << "/offset=" << a.offset << ',' << b.offset << ',' << c.offset;
  }
  if (alpha != 1) text << "/alpha=" << alpha;
  if (beta != 0 || std::signbit(beta)) text << "/beta=" << beta;
  if (device_scalars) text << "/device-scalars";
  const std::string a_data = describe(a.values);
  const std::string b_data = describe(b.values);
  if (a_data != "normal" || b_data != a_data)
    text << "/data=" << a_data << (b_data == a_data ? "" : "," + b_data);
  if (routine == Routine::typed) text << "/typed";
  if (pedantic) text << "/pedantic";
  if (repeat != Repeat::no) text << (repeat == Repeat::directly ? "/twice" : "/graph");
  return text.str();
}

Case Case::with_ld(std::int64_t lda, std::int64_t ldb, std::int64_t ldc) const {
  Case changed = *this;
  changed.a.ld = lda;
  changed.b.ld = ldb;
  changed.c.ld = ldc;
  return changed;
}

Case Case::with_padding(int a_rows, int b_rows, int c_rows) const {
  return with_ld(a.ld + a_rows, b.ld + b_rows, c.ld + c_rows);
}

Case Case::aligned() const {
  const int unit = std::max(8, 16 / bytes_of(types.input));
  const auto round_up = [unit](std::int64_t ld) { return (ld + unit - 1) / unit * unit; };
  return with_ld(round_up(a.ld), round_up(b.ld), round_up(c.ld));
}

Case Case::with_offsets(int a_offset, int b_offset, int c_offset) const {
  Case changed = *this;
  changed.a.offset = a_offset;
  changed.b.offset = b_offset;
  changed.c.offset = c_offset;
  return changed;
}

Case Case::scaled(double new_alpha, double new_beta) const {
  Case changed = *this;
  changed.alpha = new_alpha;
  changed.beta = new_beta;
  return changed;
}

Case Case::with_device_scalars(bool on_device) const {
  Case changed = *this;
  changed.device_scalars = on_device;
  return changed;
}

// Half-precision sums are exact up to 2048. With these limits that is over ten standard deviations
// of a sum of 16384 products, even when alpha is 2.
Case Case::on_integers() const {
  const double limit = types.input == Element::i8 ? 127 : types.sum == Element::f16 ? 1 : 4;
  const Values integers{Pattern::integers, limit};
  return on_values(integers, integers, integers);
}

Case Case::on_values(Values a_values, Values b_values, Values c_values) const {
  Case changed = *this;
  changed.a.values = a_values;
  changed.b.values = b_values;
  changed.c.values = c_values;
  return changed;
}

Case Case::on_ones() const { return on_values({Pattern::constant, 1}, {Pattern::constant, 1}); }

Case Case::through(Routine new_routine) const {
  Case changed = *this;
  changed.routine = new_routine;
  return changed;
}

Case Case::pedantically() const {
  Case changed = *this;
  changed.pedantic = true;
  return changed;
}

Case Case::repeated(Repeat how) const {
  Case changed = *this;
  changed.repeat = how;
  return changed;
}

}  // namespace tgblas::validation
