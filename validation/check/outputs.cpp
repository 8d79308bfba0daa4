#include "check/outputs.hpp"

#include <algorithm>
#include <cmath>

#include "check/bounds.hpp"
#include "judge/encoding.hpp"

namespace tgblas::validation {
namespace {

constexpr std::int64_t fewest_samples = 8192;

std::int64_t sample_one_in(const Case& gemm, double reference_budget) {
  const auto affordable = static_cast<std::int64_t>(std::ceil(gemm.multiply_adds() / reference_budget));
  return std::max<std::int64_t>(1, std::min(affordable, gemm.m() * gemm.n() * gemm.batch() / fewest_samples));
}

Complex rounded(Element element, Complex scalar) {
  return {round_to(element, scalar.real), round_to(element, scalar.imaginary)};
}

// The aux output shows the activation's input, or its sign.
Inspection aux_inspection(const Case& gemm, const Buffers& buffers, Inspection inspection) {
  if (inspection.fused.source.matrix.buffer == nullptr) inspection.fused.source = inspection.c;
  inspection.c = buffers.companions.aux;
  inspection.fused.activation = Activation::none;
  if (gemm.lt.epilogue.has_mask()) inspection.subject = Subject::mask;
  return inspection;
}

Inspection gradient_inspection(const Case& gemm, const Buffers& buffers) {
  Inspection inspection;
  inspection.subject = Subject::row_sums;
  inspection.c = buffers.companions.bias;
  inspection.tolerance = gradient_tolerance_of(gemm);
  inspection.k = gemm.k();
  switch (gemm.lt.epilogue.gradient) {
    case BiasGradient::of_a:
      inspection.a = buffers.a;
      inspection.a_transposed = gemm.a.transposed();
      break;
    case BiasGradient::of_b:
      inspection.a = buffers.b;
      inspection.a_transposed = !gemm.b.transposed();
      break;
    default:
      inspection.a = buffers.c;
      inspection.other_a = buffers.second_c;
      inspection.k = gemm.n();
  }
  return inspection;
}

}  // namespace

Inspection inspection_of(const Case& gemm, const Buffers& buffers, double reference_budget) {
  const Companions& companions = buffers.companions;
  const Epilogue& epilogue = gemm.lt.epilogue;
  return {
      .a = buffers.a,
      .b = buffers.b,
      .a_transposed = gemm.a.transposed(),
      .b_transposed = gemm.b.transposed(),
      .a_conjugated = gemm.a.conjugated(),
      .b_conjugated = gemm.b.conjugated(),
      .k = gemm.k(),
      .alpha = gemm.k() == 0 ? Complex{} : rounded(gemm.types.sum, gemm.alpha),
      .beta = rounded(gemm.types.sum, gemm.beta),
      .tf32 = gemm.types.compute == Compute::tf32,
      .against_plain_f32 = gemm.against_plain_f32,
      .fused = {.source = companions.source,
                .alphas = companions.alphas.matrix,
                .bias = epilogue.adds_bias ? companions.bias.matrix : Matrix{},
                .saved = companions.aux.matrix,
                .activation = epilogue.activation},
      .subject = gemm.entry_point.routine == Routine::transform ? Subject::transform : Subject::product,
      .c = initial_c(gemm, buffers.c),
      .tolerance = tolerance_of(gemm),
      .sample_one_in = sample_one_in(gemm, reference_budget),
  };
}

std::vector<JudgedOutput> outputs_of(const Case& gemm, const Buffers& buffers, double reference_budget) {
  const Inspection c = inspection_of(gemm, buffers, reference_budget);
  const Epilogue& epilogue = gemm.lt.epilogue;
  std::vector<JudgedOutput> outputs{{"", c, buffers.second_c}};
  if (epilogue.writes_aux()) {
    outputs.push_back({epilogue.has_mask() ? "the bytes of ReLU's mask" : "the aux output",
                       aux_inspection(gemm, buffers, c), buffers.companions.second_aux});
  }
  if (epilogue.gradient != BiasGradient::none)
    outputs.push_back(
        {"the bias gradient", gradient_inspection(gemm, buffers), buffers.companions.second_bias});
  return outputs;
}

}  // namespace tgblas::validation
