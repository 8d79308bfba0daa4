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

bool is_tight(const Operand& operand) {
  return operand.increment() == std::max<std::int64_t>(operand.rows, 1);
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

std::string describe(Complex scalar) {
  return scalar.imaginary == 0 ? concat(scalar.real)
                               : concat(scalar.real, std::showpos, scalar.imaginary, 'i');
}

void describe_layout(std::ostream& text, const Case& gemm) {
  const Operand& a = gemm.a;
  const Operand& b = gemm.b;
  const Operand& c = gemm.c;
  if (gemm.batch() != 1) text << "/batch=" << gemm.batch();
  if (!is_tight(a) || !is_tight(b) || !is_tight(c)) {
    text << "/ld=" << a.increment() << ',' << b.ld << ',' << c.increment();
  }
  if (c.chosen_stride) text << "/stride=" << a.stride() << ',' << b.stride() << ',' << c.stride();
  if (a.offset != 0 || b.offset != 0 || c.offset != 0) {
    text << "/offset=" << a.offset << ',' << b.offset << ',' << c.offset;
  }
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
  text << types.name << '/' << ops() << '/' << m() << 'x' << n() << 'x' << k();
  describe_layout(text, *this);
  describe_data(text, *this);
  if (entry_point.form == Form::grouped) text << "/groups=" << groups().size();
  if (entry_point != EntryPoint{}) text << '/' << symbol_of(entry_point, types).value();
  text << mode_names.at(static_cast<std::size_t>(mode));
  if (workspace_bytes) text << "/workspace=" << *workspace_bytes;
  if (repeat != Repeat::no) text << (repeat == Repeat::directly ? "/twice" : "/graph");
  if (ends_at_fences) text << "/fenced";
  return text.str();
}

}  // namespace tgblas::validation
