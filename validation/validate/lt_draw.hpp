// Turns a GEMM into a call of cublasLtMatmul, and draws its data and its settings.
#pragma once

#include "support/dice.hpp"
#include "validate/cases.hpp"

namespace tgblas::validation {

// Whether tgblas must serve this pair.
bool takes_epilogue(const Types& types, const Epilogue& epilogue);

// `gemm` is a single call or a strided batch, and keeps its layout.
Case drawn_lt_call(Dice& dice, const Case& gemm, const Epilogue& epilogue);

}  // namespace tgblas::validation
