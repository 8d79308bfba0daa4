#include "gemm/case.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tgblas::validation {
namespace {

// `rows` and `columns` are those after the op.
Operand tight_operand(char op, std::int64_t rows, std::int64_t columns, Element element, int parts) {
  const double deviation = element == Element::i8 || element == Element::i32 ? 32 : 1;
  Operand operand{
      .op = op, .rows = rows, .columns = columns, .values = {Pattern::normal, deviation}, .parts = parts};
  if (operand.transposed()) std::swap(operand.rows, operand.columns);
  operand.ld = std::max<std::int64_t>(operand.rows, 1);
  return operand;
}

bool has_aligned_entries(const Operand& operand, Element element) {
  const int bytes = bytes_of(element) * operand.parts;
  return operand.offset * bytes % 16 == 0 && (operand.entries <= 1 || operand.stride() * bytes % 16 == 0);
}

}  // namespace

Operand Operand::in_order(Order new_order) const {
  Operand changed = *this;
  changed.order = new_order;
  changed.ld = std::max<std::int64_t>(changed.extent().along, 1);
  return changed;
}

Case::Case(const Types& types, std::string_view ops, std::int64_t m, std::int64_t n, std::int64_t k)
    : types(types),
      a(tight_operand(ops.at(0), m, k, types.input, types.parts())),
      b(tight_operand(ops.at(1), k, n, types.input, types.parts())),
      c(tight_operand('N', m, n, types.output, types.parts())) {}

Case Case::gemv(const Types& types, char op, std::int64_t y_length, std::int64_t x_length) {
  return Case(types,
              op == 'N'   ? "NT"
              : op == 'T' ? "NN"
                          : "NR",
              1, y_length, x_length)
      .through(Routine::gemv);
}

Case Case::transform(const Types& types, char op, std::int64_t m, std::int64_t n) {
  Case call(types, std::string{op, 'N'}, m, n, n);
  call.b.rows = call.b.columns = 0;
  return call.through(Routine::transform);
}

Case Case::grouped(std::vector<Case> groups) {
  Case call = groups.at(0);
  call.entry_point.form = Form::grouped;
  call.groups_ = std::move(groups);
  return call;
}

std::span<const Case> Case::groups() const {
  if (groups_.empty()) return {this, 1};
  return groups_;
}

double Case::multiply_adds() const {
  return static_cast<double>(m() * n()) * static_cast<double>(k() * batch()) * (types.complex ? 4 : 1);
}

double Case::bytes() const {
  const auto bytes_in = [](const Operand& operand, Element element) {
    const auto times = [](std::int64_t x, std::int64_t y) {
      return static_cast<double>(x) * static_cast<double>(y);
    };
    const Slot extent = operand.extent();
    const double elements = std::abs(times(operand.entries - 1, operand.stride())) +
                            times(extent.line - 1, operand.ld) + static_cast<double>(extent.along);
    return elements * operand.parts * bytes_of(element);
  };
  return bytes_in(a, types.input) + bytes_in(b, types.input) + bytes_in(c, types.output);
}

bool Case::is_exact() const {
  return types.sum == Element::i32 || (!a.values.rounds() && !b.values.rounds());
}

bool Case::is_safe_for_cublas() const {
  const auto is_safe = [&](const Case& group) {
    const bool single = entry_point.form == Form::single;
    const bool aligned = has_aligned_entries(group.a, types.input) &&
                         has_aligned_entries(group.b, types.input) &&
                         has_aligned_entries(group.c, types.output);
    // cuBLAS needs int8 aligned, and only one plain call into int32 is known to check that.
    const bool unchecked_int8 = types.input == Element::i8 && entry_point.routine != Routine::transform &&
                                (!single || types.sum != Element::i32);
    if (unchecked_int8 && (!aligned || group.a.ld % 4 != 0 || group.b.ld % 4 != 0)) return false;
    if (single) return true;
    if (group.a.reversed || group.c.reversed) return false;
    return entry_point.form == Form::strided ? std::min({a.stride(), b.stride(), c.stride()}) >= 0 : aligned;
  };
  return !reference_only && std::ranges::all_of(groups(), is_safe);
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
  changed.alpha = {new_alpha};
  changed.beta = {new_beta};
  return changed;
}

Case Case::with_imaginary_scalars(double new_alpha, double new_beta) const {
  Case changed = *this;
  if (!types.complex) return changed;
  changed.alpha.imaginary = new_alpha;
  changed.beta.imaginary = new_beta;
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

Case Case::through(Routine routine) const { return through({routine, entry_point.form, entry_point.wide}); }

Case Case::through(EntryPoint new_entry_point) const {
  Case changed = *this;
  changed.entry_point = new_entry_point;
  return changed;
}

Case Case::in_mode(Mode new_mode) const {
  Case changed = *this;
  changed.mode = new_mode;
  return changed;
}

Case Case::batched(std::int64_t entries, Form form) const {
  Case changed = *this;
  changed.entry_point.form = form;
  changed.a.entries = changed.b.entries = changed.c.entries = entries;
  return changed;
}

Case Case::with_strides(std::int64_t a_stride, std::int64_t b_stride, std::int64_t c_stride) const {
  Case changed = *this;
  changed.a.chosen_stride = a_stride;
  changed.b.chosen_stride = b_stride;
  changed.c.chosen_stride = c_stride;
  return changed;
}

Case Case::with_gaps(int a_gap, int b_gap, int c_gap) const {
  return with_strides(a.stride() + a_gap, b.stride() + b_gap, c.stride() + c_gap);
}

Case Case::interleaved() const {
  const std::int64_t turns = std::max<std::int64_t>(batch(), 1);
  return with_strides(a.ld, b.ld, c.ld).with_ld(turns * a.ld, turns * b.ld, turns * c.ld);
}

Case Case::with_increments(int incx, int incy) const {
  Case changed = with_ld(std::abs(incx), b.ld, std::abs(incy));
  changed.a.reversed = incx < 0;
  changed.c.reversed = incy < 0;
  return changed;
}

Case Case::with_workspace(std::size_t bytes) const {
  Case changed = *this;
  changed.workspace_bytes = bytes;
  return changed;
}

Case Case::repeated(Repeat how) const {
  Case changed = *this;
  changed.repeat = how;
  return changed;
}

// Whether cuBLAS reads past an operand is not the question.
Case Case::fenced() const {
  Case changed = *this;
  changed.ends_at_fences = changed.reference_only = true;
  return changed;
}

Case Case::through_lt(const LtOptions& options) const {
  Case changed = through(Routine::lt);
  changed.lt = options;
  return changed;
}

Case Case::with_epilogue(std::string_view epilogue) const {
  Case changed = through(Routine::lt);
  changed.lt.epilogue = epilogue_named(epilogue).value();
  return changed;
}

Case Case::in_orders(Order a_order, Order b_order, Order c_order) const {
  Case changed = *this;
  changed.a = a.in_order(a_order);
  changed.b = b.in_order(b_order);
  changed.c = c.in_order(c_order);
  return changed;
}

}  // namespace tgblas::validation
