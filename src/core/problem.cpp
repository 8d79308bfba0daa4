#include "core/problem.hpp"

#include <cstddef>
#include <cstring>

namespace tgblas {
namespace {

template <class T>
T read_unaligned(const void* pointer) {
  T value{};
  std::memcpy(&value, pointer, sizeof value);
  return value;
}

}  // namespace

Fusion fusion_from(const Problem& problem, std::int64_t row, std::int64_t column, std::int64_t entry) {
  Fusion fusion = problem.fusion;
  if (!fusion.adds_bias()) fusion.bias = {};
  fusion.bias_gradient = BiasGradient::none;
  const auto skip = [&](Companion& companion, std::int64_t columns, int element_bits) {
    if (companion.data == nullptr) return;
    const std::int64_t elements = entry * companion.stride + columns * companion.ld + row;
    companion.data = static_cast<std::byte*>(companion.data) + elements * element_bits / 8;
  };
  skip(fusion.source, column, 8 * size_of(problem.output));
  skip(fusion.aux, column, fusion.has_mask() ? 1 : 8 * size_of(problem.output));
  skip(fusion.alphas, 0, 8 * size_of(scalar_type(problem)));
  skip(fusion.betas, 0, 8 * size_of(scalar_type(problem)));
  skip(fusion.bias, 0, 8 * size_of(fusion.bias_type));
  return fusion;
}

bool outgrows_cache(const Problem& problem) {
  constexpr double cached_bytes = 32 << 20;
  const double elements = static_cast<double>(problem.m * problem.n) * static_cast<double>(problem.batch);
  return elements * size_of(problem.output) > cached_bytes;
}

Complex<double> read_scalar(const void* host_pointer, DataType type) {
  switch (type) {
    case DataType::f16:
      return {to_float(read_unaligned<Half>(host_pointer))};
    case DataType::f64:
      return {read_unaligned<double>(host_pointer)};
    case DataType::i32:
      return {static_cast<double>(read_unaligned<std::int32_t>(host_pointer))};
    case DataType::c32: {
      const auto value = read_unaligned<Complex<float>>(host_pointer);
      return {value.real, value.imaginary};
    }
    case DataType::c64:
      return read_unaligned<Complex<double>>(host_pointer);
    default:
      return {read_unaligned<float>(host_pointer)};
  }
}

}  // namespace tgblas
