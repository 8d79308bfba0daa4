#include "check/companions.hpp"

#include "check/operands.hpp"

namespace tgblas::validation {

Companions allocate_companions(const Case& gemm, bool second_output, const TakeMemory& take) {
  std::uint64_t seed = 100;
  const auto allocated = [&](const Operand& operand, Element element) {
    Contents contents{lay_out(operand, element, !gemm.ends_at_fences), operand.values, ++seed};
    contents.matrix.buffer = take(contents.matrix.buffer_bytes());
    return contents;
  };
  const Epilogue& epilogue = gemm.lt.epilogue;
  Companions companions;
  if (gemm.lt.separate_source) companions.source = allocated(gemm.source(), gemm.types.output);
  if (gemm.lt.per_row_alpha) companions.alphas = allocated(gemm.alphas(), gemm.types.sum);
  if (epilogue.has_vector()) companions.bias = allocated(gemm.bias(), gemm.bias_element());
  if (epilogue.has_aux)
    companions.aux = allocated(gemm.aux(), epilogue.has_mask() ? Element::i8 : gemm.types.output);
  if (!second_output) return companions;
  if (epilogue.gradient != BiasGradient::none)
    companions.second_bias = take(companions.bias.matrix.buffer_bytes());
  if (epilogue.writes_aux()) companions.second_aux = take(companions.aux.matrix.buffer_bytes());
  return companions;
}

void prepare_companions(Machine& machine, const Companions& companions, bool second, Pointers& pointers) {
  const auto filled = [&](Contents contents, void* second_buffer = nullptr) -> void* {
    if (contents.matrix.buffer == nullptr) return nullptr;
    if (second && second_buffer != nullptr) contents.matrix.buffer = second_buffer;
    machine.fill(contents);
    return contents.matrix.data();
  };
  if (const void* alphas = filled(companions.alphas)) pointers.alpha = alphas;
  pointers.source = filled(companions.source);
  pointers.bias = filled(companions.bias, companions.second_bias);
  pointers.aux = filled(companions.aux, companions.second_aux);
}

}  // namespace tgblas::validation
