#include "guarded_matrix.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "core/problem.hpp"

namespace tgblas::test {
namespace {

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

template <class T>
void write(std::byte* target, T value) {
  std::memcpy(target, &value, sizeof value);
}

}  // namespace

GuardedMatrix::GuardedMatrix(DataType type, std::int64_t elements, int alignment_bytes)
    : type_(type), size_bytes_(elements * size_of(type)) {
  const std::size_t bytes = (size_bytes_ + alignment_bytes) / page_bytes() * page_bytes() + page_bytes();
  void* mapping = mmap(nullptr, bytes + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  pages_ = {static_cast<std::byte*>(mapping) + page_bytes(), bytes};
  if (mprotect(pages_.data(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  std::memset(pages_.data(), 0xff, bytes);
  data_ = pages_.data() + (bytes - size_bytes_) / alignment_bytes * alignment_bytes;
}

GuardedMatrix::~GuardedMatrix() { munmap(pages_.data() - page_bytes(), pages_.size() + 2 * page_bytes()); }

void GuardedMatrix::set(std::int64_t index, double value, double imaginary) {
  std::byte* target = data_ + index * size_of(type_);
  switch (type_) {
    case DataType::f16:
      return write(target, to_half(static_cast<float>(value)));
    case DataType::bf16:
      return write(target, to_bfloat16(static_cast<float>(value)));
    case DataType::f32:
      return write(target, static_cast<float>(value));
    case DataType::f64:
      return write(target, value);
    case DataType::i8:
      return write(target, static_cast<std::int8_t>(value));
    case DataType::i32:
      return write(target, static_cast<std::int32_t>(value));
    case DataType::ci8:
      return write(target, narrowed<Complex<std::int8_t>>({value, imaginary}));
    case DataType::c32:
      return write(target, narrowed<Complex<float>>({value, imaginary}));
    case DataType::c64:
      return write(target, Complex<double>{value, imaginary});
  }
}

Complex<double> GuardedMatrix::take(std::int64_t index) {
  std::byte* element = data_ + index * size_of(type_);
  Complex<double> value{static_cast<double>(std::to_integer<std::int8_t>(*element))};
  if (type_ == DataType::bf16) {
    BFloat16 bits{};
    std::memcpy(&bits, element, sizeof bits);
    value = {to_float(bits)};
  } else if (type_ != DataType::i8) {
    value = read_scalar(element, type_);
  }
  std::memset(element, 0xff, size_of(type_));
  return value;
}

bool GuardedMatrix::is_blank() const {
  return std::ranges::all_of(pages_, [](std::byte byte) { return byte == std::byte{0xff}; });
}

bool GuardedMatrix::same_as(const GuardedMatrix& other) const {
  return pages_.size() == other.pages_.size() &&
         std::memcmp(pages_.data(), other.pages_.data(), pages_.size()) == 0;
}

}  // namespace tgblas::test
