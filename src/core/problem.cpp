#include "core/problem.hpp"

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
