// A case's name, by which --case finds it.
#include <algorithm>
#include <array>
#include <sstream>

#include "gemm/case.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr std::array mode_names{"",          "/pedantic",  "/tf32-math", "/fast-tf32",
                                "/fast-16f", "/fast-16bf", "/emulated"};

constexpr std::array order_names{"col", "row", "col32", "col4_4r2_8c", "col32_2r_4r4"};
constexpr std::array cut_names{"", "/every-width", "/some-widths", "/in-batches", "/by-gemv"};
constexpr std::array pattern_names{"normal",      "integers",       "",         "cancelling",
                                   "nan",         "ramp",           "positive", "scattered",
                                   "graded-rows", "graded-columns", "specials"};

const char* name_of(Order order) { return order_names.at(static_cast<std::size_t>(order)); }

bool is_tight(const Operand& operand) {
  return operand.increment() == std::max<std::int64_t>(operand.extent().along, 1);
}

std::string describe(const Values& values) {
  if (values.pattern == Pattern::constant) return concat(values.amount);
  return pattern_names.at(static_cast<std::size_t>(values.pattern));
}

std::string describe(Complex scalar) {
  return scalar.imaginary == 0 ? concat(scalar.real)
                               : concat(scalar.real, std::showpos, scalar.imaginary, 'i');
}

void describe_layout(std::ostream& text, const Case& gemm) {
  const Operand& a = gemm.a;
  const Operand& b = gemm.b;
  const Operand& c = gemm.c;
  if (gemm.batch() != 1) text << "/batch=" << gemm.batch();
  if (a.order != Order::columns || b.order != Order::columns || c.order != Order::columns)
    text << "/orders=" << name_of(a.order) << ',' << name_of(b.order) << ',' << name_of(c.order);
  if (!is_tight(a) || !is_tight(b) || !is_tight(c)) {
    text << "/ld=" << a.increment() << ',' << b.ld << ',' << c.increment();
  }
  if (c.chosen_stride) text << "/stride=" << a.stride() << ',' << b.stride() << ',' << c.stride();
  if (a.offset != 0 || b.offset != 0 || c.offset != 0) {
    text << "/offset=" << a.offset << ',' << b.offset << ',' << c.offset;
  }
}

void describe_lt(std::ostream& text, const LtOptions& lt) {
  if (lt.separate_source) text << "/source=" << lt.source_padding << ',' << lt.source_offset;
  if (lt.source_is_column) text << ",column";
  if (lt.source_order) text << ',' << name_of(*lt.source_order);
  if (lt.per_row_alpha) text << "/per-row";
  if (lt.bias_element) text << "/bias-bytes=" << bytes_of(*lt.bias_element);
  if (lt.bias_offset != 0) text << "/bias-offset=" << lt.bias_offset;
  if (lt.shared_bias) text << "/shared-bias";
  if (lt.aux_padding != 0) text << "/aux-padding=" << lt.aux_padding;
  if (lt.null_algo) text << "/null-algo";
  if (lt.own_handle) text << "/lt-handle";
}

void describe_data(std::ostream& text, const Case& gemm) {
  if (describe(gemm.alpha) != "1") text << "/alpha=" << describe(gemm.alpha);
  if (describe(gemm.beta) != "0") text << "/beta=" << describe(gemm.beta);
  if (gemm.device_scalars) text << "/device-scalars";
  const std::string a_data = describe(gemm.a.values);
  const std::string b_data = describe(gemm.b.values);
  if (a_data != "normal" || b_data != a_data)
    text << "/data=" << a_data << (b_data == a_data ? "" : "," + b_data);
}

}  // namespace

// A grouped call is described by its first group.
std::string Case::name() const {
  std::ostringstream text;
  text << kind << '/';
  for (const std::string& word : {kernel, label, edge}) {
    if (!word.empty()) text << word << '/';
  }
  if (!lt.epilogue.is_none()) text << lt.epilogue.name << '/';
  text << types.name << '/' << ops() << '/' << m() << 'x' << n() << 'x' << k();
  describe_layout(text, *this);
  describe_data(text, *this);
  describe_lt(text, lt);
  if (entry_point.form == Form::grouped) text << "/groups=" << groups().size();
  if (entry_point != EntryPoint{}) text << '/' << symbol_of(entry_point, types).value();
  text << mode_names.at(static_cast<std::size_t>(mode));
  if (workspace_bytes) text << "/workspace=" << *workspace_bytes;
  if (repeat != Repeat::no) text << (repeat == Repeat::directly ? "/twice" : "/graph");
  text << cut_names.at(static_cast<std::size_t>(cuts));
  if (ends_at_fences) text << "/fenced";
  return text.str();
}

}  // namespace tgblas::validation
