#include "bench/case_row.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "bench/delimited.hpp"
#include "check/operands.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr int best_alignment = 256;
constexpr std::int64_t usual_workspace = 32 << 20;
constexpr std::array<std::string_view, 4> bias_type_names{"f16", "bf16", "f32", "f64"};  // in Element's order

int element_bytes(const Operand& operand, Element element) { return bytes_of(element) * operand.parts; }

class Row {
 public:
  explicit Row(const std::function<std::string(std::string_view)>& field) : text_(field) {}

  Case gemm() const {
    const Types& row_types = types();
    const std::string row_ops = ops();
    const std::array sizes{size("m"), size("n"), size("k")};
    const std::int64_t batch = has("batch") ? size("batch") : 1;
    Case gemm(row_types, row_ops, sizes[0], sizes[1], sizes[2]);
    read_layout(gemm.a, "a", row_types.input);
    read_layout(gemm.b, "b", row_types.input);
    read_layout(gemm.c, "c", row_types.output);
    gemm = as_benchmarked(gemm, batch, is_yes("pointer_arrays"));
    read_strides(gemm);
    read_scalars(gemm);
    read_lt(gemm);
    if (is_yes("pedantic")) gemm = gemm.pedantically();
    const std::int64_t workspace = has("workspace") ? whole("workspace", 0, INT64_MAX) : usual_workspace;
    return workspace < usual_workspace ? gemm.with_workspace(workspace / 256 * 256) : gemm;
  }

  std::int64_t count() const { return has("count") ? whole("count", 1, INT64_MAX) : 1; }

 private:
  bool has(std::string_view column) const { return !text_(column).empty(); }

  [[noreturn]] void fail(std::string_view column, const std::string& rule) const {
    const std::string found = text_(column);
    throw BadRow(concat(column, " is ", found.empty() ? "empty" : concat("'", found.substr(0, 40), "'"),
                        ", but must be ", rule));
  }

  // The place of the column's word among the names of `choices`.
  template <typename Choices, typename Name = std::identity>
  std::size_t choice(std::string_view column, const Choices& choices, Name name = {}) const {
    const std::string word = as_keyword(text_(column));
    std::string names;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (as_keyword(std::invoke(name, choices[i])) == word) return i;
    }
    for (const auto& known : choices) names += concat(names.empty() ? "" : ", ", std::invoke(name, known));
    fail(column, "one of " + names);
  }

  const Types& types() const { return types::all.at(choice("types", types::all, &Types::name)); }

  std::string ops() const {
    std::string letters = lower_case(text_("ops"));
    if (letters.size() != 2 || letters.find_first_not_of("ntc") != std::string::npos) {
      fail("ops", "two letters out of N, T and C, such as TN");
    }
    for (char& letter : letters) letter = static_cast<char>(letter - 'a' + 'A');
    return letters;
  }

  bool is_yes(std::string_view column) const {
    const std::string word = lower_case(text_(column));
    if (word == "yes" || word == "true" || word == "1") return true;
    if (word.empty() || word == "no" || word == "false" || word == "0") return false;
    fail(column, "yes or no");
  }

  std::int64_t whole(std::string_view column, std::int64_t least, std::int64_t most) const {
    const std::string field = text_(column);
    std::int64_t value = 0;
    const auto [digits_end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    // Spreadsheets add decimals. Three zeros are left out, because 4.000 may mean four thousand.
    const std::string_view rest(digits_end, field.data() + field.size());
    const bool is_whole = rest.empty() || rest == ".0" || rest == ".00" || rest == ",0" || rest == ",00";
    if (error != std::errc{} || !is_whole || value < least || value > most)
      fail(column, concat("a whole number from ", least, " to ", most, ", in digits only"));
    return value;
  }

  std::int64_t size(std::string_view column) const { return whole(column, 1, INT32_MAX); }

  // It must fit the type of the scalars. A decimal comma is as good as a point.
  double scalar(std::string_view column, Element element) const {
    std::string field = text_(column);
    std::ranges::replace(field, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    const int most = element == Element::f16 ? 65504 : INT32_MAX;
    const bool integer = element == Element::i32;
    if (error != std::errc{} || end != field.data() + field.size() || !(std::abs(value) <= most) ||
        (integer && value != std::trunc(value)))
      fail(column, concat(integer ? "a whole number" : "a number", " from -", most, " to ", most));
    return value;
  }

  // The offset in elements that gives the column's alignment and no more.
  int offset(std::string_view column, int element_bytes) const {
    if (!has(column)) return 0;
    const std::int64_t bytes = whole(column, 1, INT64_MAX);
    if (bytes < element_bytes || !std::has_single_bit(static_cast<std::uint64_t>(bytes)))
      fail(column, concat("a power of two, in bytes, and at least ", element_bytes));
    return bytes >= best_alignment ? 0 : static_cast<int>(bytes) / element_bytes;
  }

  void read_layout(Operand& operand, const std::string& letter, Element element) const {
    if (has("ld" + letter)) operand.ld = whole("ld" + letter, operand.rows, INT32_MAX);
    operand.offset = offset("align_" + letter, element_bytes(operand, element));
  }

  void read_strides(Case& gemm) const {
    const auto stride = [&](const char* column, const Operand& operand) {
      return has(column) ? whole(column, -INT64_MAX, INT64_MAX) : operand.stride();
    };
    const std::array strides{stride("stride_a", gemm.a), stride("stride_b", gemm.b),
                             stride("stride_c", gemm.c)};
    const std::array usual{gemm.a.stride(), gemm.b.stride(), gemm.c.stride()};
    if (gemm.entry_point.form != Form::strided || strides == usual) return;
    gemm = gemm.with_strides(strides[0], strides[1], strides[2]);
    if (gemm.bytes() > most_case_bytes) return;
    if (gemm.c.stride() == 0 || lay_out(gemm.c, gemm.types.output, false).overlaps())
      fail("stride_c", "such that the entries of C follow each other, or take turns within each column");
  }

  void read_scalars(Case& gemm) const {
    if (has("alpha")) gemm.alpha = {scalar("alpha", gemm.types.sum)};
    if (has("beta")) gemm.beta = {scalar("beta", gemm.types.sum)};
    const std::size_t place = has("scalars") ? choice("scalars", std::array{"host", "device", "per-row"}) : 0;
    gemm.device_scalars = place == 1;
    gemm.lt.per_row_alpha = place == 2;
    if (place == 2 && gemm.types.complex) fail("scalars", "host or device for a complex type");
    if (place == 2 && gemm.alpha.is_zero()) fail("alpha", "other than 0 if it is given for each row");
  }

  void read_lt(Case& gemm) const {
    LtOptions& lt = gemm.lt;
    if (has("epilogue") && as_keyword(text_("epilogue")) != "default")
      lt.epilogue = all_epilogues.at(choice("epilogue", all_epilogues, &Epilogue::name));
    if (!lt.epilogue.is_none() && gemm.types.complex) fail("epilogue", "none for a complex type");
    lt.separate_source = is_yes("separate_c");
    if (has("bias_type")) lt.bias_element = static_cast<Element>(choice("bias_type", bias_type_names));
    if (lt.epilogue.has_vector()) lt.bias_offset = offset("align_bias", bytes_of(gemm.bias_element()));
    if (!lt.epilogue.has_vector() || lt.bias_element == gemm.types.output) lt.bias_element.reset();
    lt.shared_bias = lt.epilogue.adds_bias && gemm.batch() > 1;

    // A row whose epilogue was edited in need not have its api edited too.
    const bool asks_for_lt = has("api") && choice("api", std::array{"cublas", "lt"}) == 1;
    const bool needs_lt =
        !lt.epilogue.is_none() || lt.separate_source || lt.per_row_alpha || gemm.types.output == Element::i8;
    if (!asks_for_lt && !needs_lt) return;
    if (gemm.entry_point.takes_arrays()) {
      if (!lt.epilogue.is_none() || lt.per_row_alpha)
        fail("pointer_arrays", "no with an epilogue or per-row scalars");
      lt.separate_source = false;
    }
    gemm = gemm.through(Routine::lt);
  }

  const std::function<std::string(std::string_view)>& text_;
};

std::string unless_default(std::int64_t value, std::int64_t usual) {
  return value == usual ? "" : std::to_string(value);
}

// The shortest text that gives the value back.
std::string scalar_text(double value, double usual) {
  std::array<char, 32> text{};
  return value == usual ? "" : std::string(text.data(), std::to_chars(text.begin(), text.end(), value).ptr);
}

// The columns whose names end in the letter of a matrix.
std::string matrix_detail_of(const Case& gemm, std::string_view column) {
  const Operand& operand = column.ends_with('a') ? gemm.a : column.ends_with('b') ? gemm.b : gemm.c;
  if (column.starts_with("ld")) return unless_default(operand.ld, operand.rows);
  if (column.starts_with("stride_"))
    return gemm.entry_point.form == Form::strided
               ? unless_default(operand.stride(), operand.ld * operand.columns)
               : "";
  const Element element = column.ends_with('c') ? gemm.types.output : gemm.types.input;
  return unless_default(operand.offset * element_bytes(operand, element), 0);
}

}  // namespace

bool is_known_column(std::string_view column) {
  const auto is_among = [&](const auto& columns) { return std::ranges::count(columns, column) > 0; };
  return is_among(required_columns) || is_among(usual_columns) || is_among(detail_columns);
}

std::string as_keyword(std::string_view text) {
  std::string word = lower_case(text);
  std::ranges::replace_if(word, [](char c) { return c == ' ' || c == '-'; }, '_');
  return word;
}

BenchCase case_from(const std::function<std::string(std::string_view)>& field,
                    const std::string& default_name) {
  const Row row(field);
  const std::string suite = field("suite");
  const std::string name = field("name");
  return {suite.empty() ? "cases" : suite, name.empty() ? default_name : name, row.gemm(), row.count()};
}

std::string detail_of(const BenchCase& bench_case, std::string_view column) {
  const Case& gemm = bench_case.gemm;
  const LtOptions& lt = gemm.lt;
  if (column == "count") return unless_default(bench_case.count, 1);
  if (column == "api") return gemm.entry_point.is_lt() ? "lt" : "";
  if (column == "epilogue") return std::string(lt.epilogue.is_none() ? "" : lt.epilogue.name);
  if (column == "alpha") return scalar_text(gemm.alpha.real, 1);
  if (column == "beta") return scalar_text(gemm.beta.real, 0);
  if (column == "scalars") return lt.per_row_alpha ? "per-row" : gemm.device_scalars ? "device" : "";
  if (column == "separate_c") return lt.separate_source ? "yes" : "";
  if (column == "bias_type")
    return std::string(lt.bias_element ? bias_type_names.at(static_cast<std::size_t>(*lt.bias_element)) : "");
  if (column == "align_bias") return unless_default(lt.bias_offset * bytes_of(gemm.bias_element()), 0);
  if (column == "pedantic") return gemm.mode == Mode::pedantic ? "yes" : "";
  if (column == "workspace") return gemm.workspace_bytes ? std::to_string(*gemm.workspace_bytes) : "";
  return matrix_detail_of(gemm, column);
}

}  // namespace tgblas::validation
