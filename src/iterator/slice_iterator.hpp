// A slice of a warpgroup's sums <-> 4 KiB of shared memory, laid out as TMA wants them.
#pragma once

#include "iterator/global_patch_iterator.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

inline constexpr int slice_bytes = 4096;

// A thread's part of a slice, once it is rounded to C's type.
inline constexpr int slice_words = slice_bytes / 4 / warpgroup_size;
using SliceWords = isa::Registers<slice_words>;

// A slice has all the warpgroup's rows, and 32 columns of 16 bits or 16 of 32.
template <class Output, class SumMap, OutputOrder order>
class SliceIterator {
  static constexpr bool column_major = order == OutputOrder::column_major;
  static constexpr bool is_narrow = sizeof(Output) == 2;

 public:
  static constexpr int columns = slice_bytes / (SumMap::tile_rows * bytes_of<Output>);
  static constexpr int slices = SumMap::tile_columns / columns;
  static_assert(SumMap::tile_columns % columns == 0 && order != OutputOrder::interleaved_32);

  // A column-major slice is laid out like a congruous operand, and a row-major one like a crosswise one.
  using Layout = TmaLayout<column_major ? Major::congruous : Major::crosswise, bytes_of<Output>,
                           SumMap::tile_rows, columns>;

  // A turned slice of 16 bits holds the same sums row by row, and so goes to the transpose.
  using TurnedLayout = TmaLayout<Major::crosswise, bytes_of<Output>, SumMap::tile_rows, columns>;

  struct Patch {
    static constexpr int rows = SumMap::rows;
    static constexpr int columns = SumMap::columns / slices;
    static constexpr int row_offset(int i) { return SumMap::row_offset(i); }
    static constexpr int column_offset(int j) { return SumMap::column_offset(j); }
  };
  using Values = PatchOf<Widened<Output>, Patch>;

  // How many slices of a tile, of which `width` columns are in use, reach into a C of this extent.
  static constexpr int slices_inside(RowColumn tile, RowColumn extent, int width) {
    const int inside = tile.row < extent.row ? std::clamp(extent.column - tile.column, 0, width) : 0;
    return (inside + columns - 1) / columns;
  }

  static constexpr PitchLinear origin(RowColumn tile, int slice) {
    return pitch_linear(order, {tile.row, tile.column + slice * columns});
  }

  // `slice` is known at compile time.
  template <class Accumulators>
  static TG_DEVICE Values values_of(const Accumulators& sums, int slice) {
    Values values{};
    for_each_in<Patch>([&](int i, int j) { values[j][i] = sums.at(i, slice * Patch::columns + j); });
    return values;
  }

  static TG_DEVICE SliceWords pack(const Values& values) {
    SliceWords words{};
    for_each_in<Patch>([&](int i, int j) {
      if constexpr (is_narrow) {
        if (j % 2 == 0) words[word_at(i, j)] = isa::round_pair<Output>(values[j][i], values[j + 1][i]);
      } else {
        words[word_at(i, j)] = word_of(values[j][i], 0);
      }
    });
    return words;
  }

  static TG_DEVICE Values unpack(const SliceWords& words) {
    Values values{};
    for_each_in<Patch>([&](int i, int j) {
      values[j][i] = element<Output>(words, is_narrow ? 2 * word_at(i, j) + j % 2 : word_at(i, j));
    });
    return values;
  }

  // The slice of 16 bits that starts in the middle of `first`.
  static TG_DEVICE SliceWords between(const SliceWords& first, const SliceWords& second) {
    constexpr int half = slice_words / 2;
    SliceWords words{};
    TG_UNROLL
    for (int word = 0; word < half; ++word) {
      words[word] = first[half + word];
      words[half + word] = second[word];
    }
    return words;
  }

  // A turned iterator has only store_turned().
  TG_DEVICE explicit SliceIterator(int thread, bool turned = false)
      : offset_(!moves_matrices ? Layout::offset(pitch_linear(order, SumMap::origin(thread)))
                : turned        ? TurnedLayout::offset(turned_matrix_line(thread))
                                : Layout::offset(matrix_line(thread))) {}

  TG_DEVICE void store_turned(isa::SharedAddress slice, const SliceWords& words) const {
    isa::stmatrix(slice + offset_, {words[0], words[1], words[2], words[3]});
    isa::stmatrix(slice + TurnedLayout::moved(offset_, {columns / 2, 0}),
                  {words[4], words[5], words[6], words[7]});
  }

  TG_DEVICE void store(isa::SharedAddress slice, const SliceWords& words) const {
    TG_UNROLL
    for (int first = 0; first < slice_words; first += run) {
      Run part{};
      TG_UNROLL
      for (int next = 0; next < run; ++next) part[next] = words[first + next];
      if constexpr (moves_matrices) {
        isa::stmatrix_transposed(address(slice, first), part);
      } else {
        isa::store_shared(address(slice, first), part);
      }
    }
  }

  [[nodiscard]] TG_DEVICE SliceWords load(isa::SharedAddress slice) const {
    SliceWords words{};
    TG_UNROLL
    for (int first = 0; first < slice_words; first += run) {
      Run part{};
      if constexpr (moves_matrices) {
        part = isa::ldmatrix<true>(address(slice, first));
      } else {
        part = isa::load_shared<Run>(address(slice, first));
      }
      TG_UNROLL
      for (int next = 0; next < run; ++next) words[first + next] = part[next];
    }
    return words;
  }

 private:
  // One instruction moves a run of words: four matrices, or else neighbours in a line.
  static constexpr bool moves_matrices = is_narrow && column_major;
  static constexpr int run = moves_matrices                                                ? 4
                             : !is_narrow && (!column_major || SumMap::row_offset(1) == 1) ? 2
                                                                                           : 1;
  using Run = std::conditional_t<moves_matrices, isa::Registers<run>, isa::Words<4 * run>>;

  // Two neighbouring columns of 16 bits share a word.
  static constexpr int word_at(int i, int j) {
    if (is_narrow) return j / 2 * 2 + i;
    return column_major ? j * 2 + i : i * Patch::columns + j;
  }

  static constexpr RowColumn element_at(int word) {
    if (is_narrow) return {word % 2, word / 2 * 2};
    return column_major ? RowColumn{word % 2, word / 2}
                        : RowColumn{word / Patch::columns, word % Patch::columns};
  }

  // Four matrices are a warp's 16 rows of 16 columns; each lane names 8 rows of one column.
  static constexpr PitchLinear matrix_line(int thread) {
    const int lane = thread % warp_size;
    return {thread / warp_size * group_rows + lane / 8 % 2 * 8, lane / 16 * 8 + lane % 8};
  }

  // Or 8 columns of one row.
  static constexpr PitchLinear turned_matrix_line(int thread) {
    const int lane = thread % warp_size;
    return {lane / 16 * 8, thread / warp_size * group_rows + lane % 16};
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress address(isa::SharedAddress slice, int word) const {
    const RowColumn at = element_at(word);
    return slice + Layout::moved(offset_, pitch_linear(order, {Patch::row_offset(at.row),
                                                               Patch::column_offset(at.column)}));
  }

  int offset_;
};

}  // namespace tgblas
