#include "random_matrices.hpp"

#include <algorithm>
#include <cmath>

namespace tgblas::test {
namespace {

// Spoils any sum that it gets into.
Value poison_for(cudaDataType type) {
  const bool is_integer = type == CUDA_R_8I || type == CUDA_C_8I || type == CUDA_R_32I;
  return is_integer ? Value(99, 99) : Value(std::nan(""), std::nan(""));
}

bool same(double left, double right) { return left == right || (std::isnan(left) && std::isnan(right)); }

}  // namespace

Value Dice::value(cudaDataType type) {
  const double real = between(-2, 2);
  return {real, is_complex(type) ? between(-2, 2) : 0.0};
}

int Dice::extent(int most) {
  if (one_in(4)) return between(1, std::min(most, 9));
  if (one_in(2)) return between(1, most);
  const int edge = 8 << between(0, 4);
  return std::min(most, edge + between(-1, 1));
}

Matrices::Matrices(Dice& dice, cudaDataType type, const Arrangement& arrangement)
    : arrangement_(arrangement), buffer_(type, 0, 0) {
  const auto& [rows, columns, count, spacing, aligned, given_ld] = arrangement;
  const auto padded = [&](int length) {
    return arrangement.aligned ? (length / 16 + 1) * 16 : std::max(length, 1) + dice.between(0, 3);
  };
  ld_ = given_ld != 0 ? given_ld : padded(rows);
  const int room = padded(ld_ * columns);
  stride_ = spacing == Spacing::reversed ? -room : room;
  if (spacing == Spacing::shared) stride_ = 0;
  if (spacing == Spacing::interleaved) {
    stride_ = ld_;
    ld_ *= std::max(count, 1);
  }

  const int first = (aligned ? 0 : dice.between(0, 4)) + (stride_ < 0 ? (count - 1) * room : 0);
  for (int entry = 0; entry < count; ++entry) {
    if (spacing == Spacing::scattered) {
      starts_.push_back(entry * (room + 16) + (dice.one_in(2) ? 0 : dice.between(1, 15)));
      std::swap(starts_.back(), starts_[dice.between(0, entry)]);
    } else {
      starts_.push_back(first + entry * stride_);
    }
  }
  const int span = rows * columns == 0 ? 0 : (columns - 1) * ld_ + rows;
  buffer_ = Buffer(type, starts_.empty() ? 0 : std::ranges::max(starts_) + span, poison_for(type));
}

void Matrices::fill(Dice& dice) {
  for (int entry = 0; entry < arrangement_.count; ++entry) {
    for (int column = 0; column < arrangement_.columns; ++column) {
      for (int row = 0; row < arrangement_.rows; ++row) set(entry, row, column, dice.value(buffer_.type()));
    }
  }
}

Value Matrices::get(int entry, int row, int column, cublasOperation_t op) const {
  if (op != CUBLAS_OP_N) std::swap(row, column);
  const Value value = buffer_.get_both_parts(starts_[entry] + row + column * ld_);
  return op == CUBLAS_OP_C ? std::conj(value) : value;
}

void Matrices::set(int entry, int row, int column, Value value) {
  buffer_.set(starts_[entry] + row + column * ld_, value);
}

void* Matrices::address_of(int entry) {
  return static_cast<std::byte*>(buffer_.data()) + starts_.at(entry) * bytes_of(buffer_.type());
}

std::vector<void*>& Matrices::pointers() {
  pointers_.resize(starts_.size());
  for (int entry = 0; entry < arrangement_.count; ++entry) pointers_[entry] = address_of(entry);
  return pointers_;
}

int Matrices::first_difference(const Matrices& other) const {
  for (int index = 0; index < buffer_.size(); ++index) {
    const Value mine = buffer_.get_both_parts(index);
    const Value theirs = other.buffer_.get_both_parts(index);
    if (!same(mine.real(), theirs.real()) || !same(mine.imag(), theirs.imag())) return index;
  }
  return -1;
}

}  // namespace tgblas::test
