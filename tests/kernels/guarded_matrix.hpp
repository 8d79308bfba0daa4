// A matrix in host memory that notices every stray access.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/data_type.hpp"

namespace tgblas::test {

// Its last line ends as close to an unmapped page as its alignment allows, and another such page
// lies before it. Everything but the elements set is all ones: NaN in any float type.
class GuardedMatrix {
 public:
  GuardedMatrix(DataType type, std::int64_t elements, int alignment_bytes);
  GuardedMatrix(const GuardedMatrix&) = delete;
  GuardedMatrix& operator=(const GuardedMatrix&) = delete;
  ~GuardedMatrix();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }

  // Rounds to the matrix's type. A real type ignores `imaginary`.
  void set(std::int64_t index, double value, double imaginary = 0);

  // Reads an element, and makes it all ones again.
  Complex<double> take(std::int64_t index);

  [[nodiscard]] bool is_blank() const;

  // Whether the two hold the same bits, in and around the matrix.
  [[nodiscard]] bool same_as(const GuardedMatrix& other) const;

 private:
  DataType type_;
  std::size_t size_bytes_;
  std::span<std::byte> pages_;
  std::byte* data_ = nullptr;
};

}  // namespace tgblas::test
