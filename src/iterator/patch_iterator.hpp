// A patch of an operand in global memory -> runs along K, whichever way it lies and however it is aligned.
#pragma once

#include "iterator/predicated_tile_iterator.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

// One thread's `rows` x `depth` elements. What lies outside the matrix is zero.
template <class T, int rows, int depth>
class PatchIterator {
 public:
  using Run = isa::Registers<depth * bytes_of<T> / 4>;
  using Patch = std::array<Run, rows>;

  static TG_DEVICE Patch load_congruous(const GlobalMatrix& matrix, int row, int k) {
    constexpr int per_word = 4 / bytes_of<T>;
    constexpr int bits = 32 / per_word;
    const auto lines = PredicatedTileIterator<T, Lines<rows, depth>>(matrix, {row, k}, 0).load();
    Patch patch{};
    TG_UNROLL
    for (int i = 0; i < rows * depth; ++i) {
      const int down = i / depth;
      const int along = i % depth;
      const std::uint32_t element =
          lines[along][down / per_word] >> (down % per_word * bits) & ~0U >> (32 - bits);
      patch[down][along / per_word] |= element << (along % per_word * bits);
    }
    return patch;
  }

  static TG_DEVICE Patch load_crosswise(const GlobalMatrix& matrix, int row, int k) {
    constexpr int vector = 16 / bytes_of<T>;
    Patch patch{};
    TG_UNROLL
    for (int chunk = 0; chunk < depth / vector; ++chunk) {
      const auto lines =
          PredicatedTileIterator<T, Lines<vector, rows>>(matrix, {k + chunk * vector, row}, 0).load();
      TG_UNROLL
      for (int i = 0; i < 4 * rows; ++i) patch[i / 4][4 * chunk + i % 4] = lines[i / 4][i % 4];
    }
    return patch;
  }

 private:
  template <int vector, int lines>
  using Lines = ThreadMap<PitchLinear{vector, lines}, 1, vector>;
};

}  // namespace tgblas
