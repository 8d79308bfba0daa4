// cuBLAS's settings for emulating wide floats with narrow ones. Our own handle only keeps them.
#include <limits>
#include <string>

#include "shim/handle_property.hpp"

namespace tgblas::shim {
namespace {

// The exports are the same whichever headers tgblas is built with.
#if CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR >= 1209
using Strategy = cublasEmulationStrategy_t;
#else
using Strategy = int;
#endif
#if CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR >= 1301
using SpecialValues = cudaEmulationSpecialValuesSupport;
using MantissaControl = cudaEmulationMantissaControl;
#else
using SpecialValues = int;
using MantissaControl = int;
#endif

struct Range {
  int least = std::numeric_limits<int>::min();
  int most = std::numeric_limits<int>::max();
};

template <class Value, class Field>
cublasStatus_t get_field(Entry entry, cublasHandle_t handle, Field Emulation::* field, Value* result) {
  return get(entry, handle, result,
             [&](const OwnHandle& own) { return static_cast<Value>(own.emulation.*field); });
}

template <class Value>
cublasStatus_t set_field(Entry entry, cublasHandle_t handle, int Emulation::* field, Value value,
                         Range range) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    const auto number = static_cast<int>(value);
    if (number < range.least || number > range.most) {
      return broken_rule("the value", std::to_string(number),
                         "be from " + std::to_string(range.least) + " to " + std::to_string(range.most));
    }
    own.emulation.*field = number;
    return {};
  };
  return own_or_forward(entry, handle, set, value);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
#define TGBLAS_EMULATION_SETTING(name, Value, field, ...)                                      \
  extern "C" cublasStatus_t cublasGet##name(cublasHandle_t handle, Value* value) {             \
    return get_field(Routine::cublasGet##name, handle, &Emulation::field, value);              \
  }                                                                                            \
  extern "C" cublasStatus_t cublasSet##name(cublasHandle_t handle, Value value) {              \
    return set_field(Routine::cublasSet##name, handle, &Emulation::field, value, __VA_ARGS__); \
  }
// NOLINTEND(bugprone-macro-parentheses)

TGBLAS_EMULATION_SETTING(EmulationStrategy, Strategy, strategy, {0, 2})
TGBLAS_EMULATION_SETTING(EmulationSpecialValuesSupport, SpecialValues, special_values, {0, 0xffff})
TGBLAS_EMULATION_SETTING(FixedPointEmulationMantissaControl, MantissaControl, mantissa_control, {0, 1})
TGBLAS_EMULATION_SETTING(FixedPointEmulationMaxMantissaBitCount, int, max_mantissa_bits, {.least = 0})
TGBLAS_EMULATION_SETTING(FixedPointEmulationMantissaBitOffset, int, mantissa_bit_offset, {})

extern "C" cublasStatus_t cublasGetFixedPointEmulationMantissaBitCountPointer(cublasHandle_t handle,
                                                                              int** pointer) {
  return get_field(Routine::cublasGetFixedPointEmulationMantissaBitCountPointer, handle,
                   &Emulation::mantissa_bits_used, pointer);
}

extern "C" cublasStatus_t cublasSetFixedPointEmulationMantissaBitCountPointer(cublasHandle_t handle,
                                                                              int* pointer) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    own.emulation.mantissa_bits_used = pointer;
    return {};
  };
  return own_or_forward(Routine::cublasSetFixedPointEmulationMantissaBitCountPointer, handle, set, pointer);
}

}  // namespace tgblas::shim
