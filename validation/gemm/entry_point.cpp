#include "gemm/entry_point.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

namespace tgblas::validation {
namespace {

constexpr std::array form_words{"", "StridedBatched", "Batched", "GroupedBatched"};

bool is_one_of(const Types& types, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, types.name) > 0;
}

// BLAS's letter, or "" for mixed types.
std::string letter_of(const Types& types) {
  if (is_one_of(types, {"f32", "tf32"})) return "S";
  return types.name == "f64" ? "D" : types.name == "c32" ? "C" : types.name == "c64" ? "Z" : "";
}

std::string gemv_letters_of(const Types& types, Form form) {
  if (form == Form::single) return letter_of(types);
  if (is_one_of(types, {"f16", "f16out32"})) return types.output == Element::f32 ? "HSS" : "HSH";
  if (is_one_of(types, {"bf16", "bf16out32"})) return types.output == Element::f32 ? "TSS" : "TST";
  return letter_of(types);
}

// The name between "cublas" and "_64", or "".
std::string stem_of(Routine routine, Form form, const Types& types) {
  const std::string word = form_words.at(static_cast<std::size_t>(form));
  const bool single = form == Form::single;
  if (form == Form::grouped) {
    if (routine == Routine::typed && is_one_of(types, {"f32", "tf32", "f64"}))
      return letter_of(types) + "gemm" + word;
    return routine == Routine::gemm_ex &&
                   is_one_of(types, {"f16", "bf16", "f16out32", "bf16out32", "f32", "tf32", "f64"})
               ? "Gemm" + word + "Ex"
               : "";
  }
  switch (routine) {
    case Routine::gemm_ex:
      return "Gemm" + word + "Ex";
    case Routine::typed:
      if (types.compute == Compute::f16) return "Hgemm" + word;
      return letter_of(types).empty() ? "" : letter_of(types) + "gemm" + (single ? "_v2" : word);
    case Routine::typed_ex:
      if (!single || types.sum != Element::f32 || types.compute == Compute::f32_emulated) return "";
      return types.complex ? "CgemmEx" : "SgemmEx";
    case Routine::lt:
      return "LtMatmul";
    case Routine::transform:
      return form == Form::arrays ? "" : "LtMatrixTransform";
    case Routine::three_m:
      return types.name == "c32" || (types.name == "c64" && single) ? letter_of(types) + "gemm3m" + word : "";
    case Routine::three_m_ex:
      return single && is_one_of(types, {"c32", "ci8"}) ? "Cgemm3mEx" : "";
    default: {
      const std::string letters = gemv_letters_of(types, form);
      return letters.empty() || types.compute == Compute::tf32 ? ""
                                                               : letters + "gemv" + (single ? "_v2" : word);
    }
  }
}

}  // namespace

std::optional<std::string> symbol_of(EntryPoint entry_point, const Types& types) {
  const std::string stem = stem_of(entry_point.routine, entry_point.form, types);
  if (stem.empty()) return std::nullopt;
  return "cublas" + stem + (entry_point.wide ? "_64" : "");
}

std::vector<EntryPoint> entry_points_for(const Types& types) {
  using enum Routine;
  std::vector<EntryPoint> found;
  for (const Routine routine : {gemm_ex, typed, typed_ex, three_m, three_m_ex, gemv}) {
    for (const Form form : {Form::single, Form::strided, Form::arrays, Form::grouped}) {
      if (stem_of(routine, form, types).empty()) continue;
      found.push_back({routine, form, false});
      found.push_back({routine, form, true});
    }
  }
  return found;
}

}  // namespace tgblas::validation
