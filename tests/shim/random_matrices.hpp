// Batches of matrices of small integers, with poison in every gap. The seed is Catch2's: --rng-seed tries
// others.
#pragma once

#include <catch2/catch_get_random_seed.hpp>
#include <cstdint>
#include <random>
#include <vector>

#include "support.hpp"

namespace tgblas::test {

class Dice {
 public:
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int chances) { return between(1, chances) == 1; }
  cublasOperation_t op() { return static_cast<cublasOperation_t>(one_in(3) ? 0 : between(0, 2)); }

  // From -2 to 2, in both parts if the type has two.
  Value value(cudaDataType type);

  // Tiny, next to the edge of a tile, or anything up to `most`.
  int extent(int most);

 private:
  std::mt19937 engine_{Catch::getSeed()};
};

enum class Spacing : std::uint8_t {
  apart,
  reversed,     // a negative stride
  interleaved,  // a stride below the leading dimension
  shared,       // a stride of 0
  scattered,    // for pointer arrays: in any order, and each entry aligned in its own way
};

struct Arrangement {
  int rows = 1;  // as stored
  int columns = 1;
  int count = 1;
  Spacing spacing = Spacing::apart;
  bool aligned = false;
  int ld = 0;  // 0 leaves it to the dice
};

// Converts to whichever pointer a routine takes.
struct AnyPointer {
  void* address;
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

// All poison until filled. The buffer ends with the last element.
class Matrices {
 public:
  Matrices(Dice& dice, cudaDataType type, const Arrangement& arrangement);

  void fill(Dice& dice);

  // Of op(the entry).
  [[nodiscard]] Value get(int entry, int row, int column, cublasOperation_t op = CUBLAS_OP_N) const;
  void set(int entry, int row, int column, Value value);

  [[nodiscard]] int ld() const { return ld_; }
  [[nodiscard]] long long stride() const { return stride_; }
  AnyPointer first() { return {address_of(0)}; }
  std::vector<void*>& pointers();
  AnyPointer array() { return {static_cast<void*>(pointers().data())}; }

  // The index in the buffer, gaps included, or -1.
  [[nodiscard]] int first_difference(const Matrices& other) const;

 private:
  void* address_of(int entry);

  Arrangement arrangement_;
  int ld_ = 0;
  int stride_ = 0;
  std::vector<int> starts_;
  Buffer buffer_;
  std::vector<void*> pointers_;
};

}  // namespace tgblas::test
