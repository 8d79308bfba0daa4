// A warp of a gemv kernel whose A runs along K. The tile's rows are equally misaligned, so K starts that
// much before 0: A then comes in aligned chunks, and only B is shifted.
#pragma once

#include "iterator/chunk_reader.hpp"
#include "iterator/run_iterator.hpp"
#include "kernels/gemv/geometry.hpp"

namespace tgblas {

template <GemmConfig config>
class CrosswiseGemvWarp {
  static constexpr int lane_rows = config.tile.m / 8;
  static constexpr int warp_k = config.tile.k / config.warps.k;
  static constexpr int runs = warp_k / 32;
  using Reader = ChunkReader<Major::crosswise>;
  using Columns = RunIterator<8, 1>;

 public:
  using Sums = std::array<isa::SumRegisters<float, 4>, lane_rows / 2>;

  // Where the tile's sums belong.
  class Rows {
   public:
    TG_DEVICE Rows(const GemvTiles& tiles, int tile, const StridedMatrix& /*a*/)
        : first_(tiles.classes.first_line(tile, config.tile.m)), period_bits_(tiles.classes.period_bits) {}

    [[nodiscard]] TG_DEVICE int apart(int rows) const { return rows << period_bits_; }
    [[nodiscard]] TG_DEVICE int in_c(int row) const { return first_ + apart(row); }
    static TG_DEVICE int in_warp(int row, int /*warp*/) { return row; }

   private:
    int first_;
    int period_bits_;
  };

  // The row of a lane's `i`th pair of sums, among those of its warp.
  static constexpr int row_of(int i, int quad) { return 8 * i + quad; }

  TG_DEVICE CrosswiseGemvWarp(const StridedMatrix& a, const StridedMatrix& b, const Rows& rows,
                              int first_column, int warp, int lane)
      : reader_(a),
        columns_(b, [&](int) { return first_column + lane / 4; }),
        rows_(rows),
        depth_(a.depth),
        shift_(misalignment_of(a.data + a.offset(rows.in_c(0), 0)) / 2),
        warp_(warp),
        lane_(lane) {}

  [[nodiscard]] TG_DEVICE int k_tiles() const { return ceil_div(depth_ + shift_, config.tile.k); }

  TG_DEVICE void multiply(Sums& sums, int k_tile) const {
    const int warp_first = k_tile * config.tile.k + warp_ * warp_k - shift_;
    if (warp_first >= depth_) return;
    const int first_k = warp_first + lane_ % 4 * 8;
    std::array<typename Columns::Elements, runs> b{};
    TG_UNROLL
    for (int run = 0; run < runs; ++run) b[run] = columns_.load_elements(first_k + 32 * run);
    const auto a = reader_.template load<runs * lane_rows>({rows_.in_c(lane_ / 4), first_k}, [&](int i) {
      return Reader::Start{rows_.apart(row_of(i % lane_rows, 0)), i / lane_rows * 32};
    });
    TG_UNROLL
    for (int run = 0; run < runs; ++run) {
      const int k = first_k + 32 * run;
      const Chunk column = columns_.packed(b[run], k)[0];
      // What lies beyond a line may be NaN, which B's zeros would not cancel.
      const auto word_of = [&](int row, int word) {
        return a[run * lane_rows + row][word] & mask_of_pair(k + 2 * word, k + 2 * word + 1, depth_);
      };
      TG_UNROLL
      for (int at = 0; at < lane_rows; ++at) {
        const int row = at / 2 * 2;
        const int word = at % 2 * 2;
        isa::mma<16, 16, TypeOf<config.input>, float>(
            sums[at / 2],
            {word_of(row, word), word_of(row + 1, word), word_of(row, word + 1), word_of(row + 1, word + 1)},
            {column[word], column[word + 1]});
      }
    }
  }

 private:
  Reader reader_;
  Columns columns_;
  Rows rows_;
  int depth_;
  int shift_;
  int warp_;
  int lane_;
};

}  // namespace tgblas
