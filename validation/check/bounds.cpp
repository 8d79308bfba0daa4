#include "check/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr double tf32_roundoff = 0x1p-11;
constexpr std::int64_t fewest_outputs_for_rms = 4096;
constexpr std::int64_t most_outputs_without_cublas = std::int64_t{1} << 22;

struct Precision {
  double roundoff = 0;  // the largest relative error of rounding to nearest
  double smallest = 0;  // above zero; for int8, the error of rounding to an integer
};

Precision precision_of(Element element) {
  switch (element) {
    case Element::f16:
      return {0x1p-11, 0x1p-24};
    case Element::bf16:
      return {0x1p-8, 0x1p-133};
    case Element::f32:
      return {0x1p-24, 0x1p-149};
    case Element::f64:
      return {0x1p-53, 0x1p-1074};
    case Element::i8:
      return {0, 0.5};
    default:
      return {};
  }
}

std::string locate(const Faults& faults, const Matrix& c) {
  const Position at = c.position_of(faults.index);
  const std::string where =
      faults.index / c.parts < c.first
          ? concat("at ", count_of(c.first - faults.index / c.parts, "element"), " before C")
          : concat("at row ", at.row, ", column ", at.column,
                   c.entries > 1 ? concat(" of entry ", at.entry) : "",
                   at.part == 1 ? ", imaginary part" : "");
  return concat(count_of(faults.count, "element"), ", the first ", where);
}

std::string locate_with_values(const Faults& faults, const Matrix& c) {
  const int digits = c.element == Element::f64 ? 17 : 10;
  return concat(locate(faults, c), ": ", std::setprecision(digits), faults.found, " instead of ",
                faults.expected);
}

// The bound on one element assumes the worst of every rounding, so at a long k much can hide under it.
std::optional<std::string> find_rms_fault(const Case& gemm, const Tally& tally, bool with_cublas) {
  if (gemm.is_exact() || gemm.m() * gemm.n() * gemm.batch() < fewest_outputs_for_rms) return std::nullopt;
  // Where C fills the chip, the tensor cores' drift is bounded only by cuBLAS's own.
  if (!with_cublas && gemm.m() * gemm.n() > most_outputs_without_cublas) return std::nullopt;
  const auto rms = [&](double squares) { return std::sqrt(squares / tally.reference_squares); };

  // Each part of a complex sum has 2k terms.
  double limit =
      std::sqrt(static_cast<double>(gemm.k() * gemm.types.parts())) * precision_of(gemm.types.sum).roundoff;
  limit = std::max(limit, 2 * rms(tally.unavoidable_squares));
  if (with_cublas && std::isfinite(tally.other.squares))
    limit = std::max(limit, 2 * rms(tally.other.squares));
  if (tally.ours.squares == 0 || rms(tally.ours.squares) <= limit) return std::nullopt;
  return concat("the relative RMS error is ", std::setprecision(3), rms(tally.ours.squares),
                ", over the limit of ", limit);
}

// Emulated f32 is held to the error of plain f32 on the same data. An RMS is itself an estimate, so
// two that are truly equal differ by some multiple of one over the root of the count.
std::optional<std::string> find_emulation_fault(const Case& gemm, const Inspection& inspection,
                                                const Tally& tally) {
  const std::int64_t sample_count = gemm.m() * gemm.n() * gemm.batch() / inspection.sample_one_in;
  const auto samples = static_cast<double>(sample_count);
  const auto rms = [&](const Errors& errors) { return std::sqrt(errors.scaled_squares / samples); };
  const auto excess = [](const char* figure, double ours, double plain) {
    return concat("the ", figure, " error relative to |A||B| is ", std::setprecision(3), ours,
                  ", but plain f32's is ", plain);
  };
  if (rms(tally.ours) > (1 + 16 / std::sqrt(samples)) * rms(tally.other))
    return excess("RMS", rms(tally.ours), rms(tally.other));
  if (tally.ours.scaled_worst > 2 * tally.other.scaled_worst)
    return excess("worst", tally.ours.scaled_worst, tally.other.scaled_worst);
  return std::nullopt;
}

// Inputs with no more than 11 bits may have the GPU's tanh instruction, which has as many.
double tanh_error_of(const Types& types) {
  const bool narrow = bytes_of(types.input) <= 2 || types.compute == Compute::tf32;
  return narrow ? 0x1p-11 : 16 * precision_of(types.sum).roundoff;
}

}  // namespace

Tolerance tolerance_of(const Case& gemm) {
  const Precision output = precision_of(gemm.types.output);
  const Precision sum = precision_of(gemm.types.sum);
  // Integer sums round only once, as they become floats.
  const std::int64_t additions = gemm.types.compute == Compute::i32 ? 1 : gemm.k();
  const auto roundings = static_cast<double>(additions + 2 + (gemm.lt.epilogue.adds_bias ? 1 : 0));
  const double summing = gemm.types.bound_factor * roundings * sum.roundoff;
  const double inputs = gemm.types.compute == Compute::tf32 ? tf32_roundoff * (2 + tf32_roundoff) : 0;
  return {
      .output = output.roundoff,
      .products = summing + inputs,
      .addend = summing,
      .underflow =
          output.smallest + roundings * sum.smallest *
                                std::max(1.0, std::abs(gemm.alpha.real) + std::abs(gemm.alpha.imaginary)),
      .exact = gemm.is_exact(),
      .tanh = is_gelu(gemm.lt.epilogue.activation) ? tanh_error_of(gemm.types) : 0,
  };
}

Tolerance gradient_tolerance_of(const Case& gemm) {
  const Epilogue& epilogue = gemm.lt.epilogue;
  const bool of_result = epilogue.gradient == BiasGradient::of_result;
  const Precision output = precision_of(gemm.bias_element());
  const Precision terms = precision_of(of_result ? gemm.types.output : gemm.types.input);
  const auto count = static_cast<double>(of_result ? gemm.n() : gemm.k());
  const double input_roundoff = gemm.types.compute == Compute::tf32 ? tf32_roundoff : 0;
  return {
      .output = output.roundoff,
      .products = gemm.types.bound_factor * (count + 2) * precision_of(gemm.types.sum).roundoff,
      .underflow = output.smallest + count * terms.smallest,
      .exact = gemm.is_exact() && !is_gelu(epilogue.activation) && gemm.types.sum != Element::f16,
      .terms = of_result ? terms.roundoff : input_roundoff,
  };
}

std::optional<std::string> find_element_fault(const Matrix& c, const Tally& tally) {
  if (tally.padding_changed.count > 0) return "padding changed in " + locate(tally.padding_changed, c);
  if (tally.unwritten.count > 0) return "output left unwritten in " + locate(tally.unwritten, c);
  if (tally.ours.wrong.count > 0) return "wrong values in " + locate_with_values(tally.ours.wrong, c);
  return std::nullopt;
}

std::optional<std::string> find_fault(const Case& gemm, const Inspection& inspection, const Tally& tally,
                                      bool with_cublas) {
  if (auto fault = find_element_fault(inspection.c.matrix, tally)) return fault;
  if (inspection.subject != Subject::product) return std::nullopt;
  return gemm.against_plain_f32 ? find_emulation_fault(gemm, inspection, tally)
                                : find_rms_fault(gemm, tally, with_cublas);
}

std::optional<std::string> find_difference(const Matrix& c, const Tally& tally) {
  if (tally.differing.count == 0) return std::nullopt;
  return "a second call gave other bits in " + locate_with_values(tally.differing, c);
}

}  // namespace tgblas::validation
