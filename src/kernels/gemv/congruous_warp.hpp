// A warp of a gemv kernel whose A runs along M. The warps take the lines in turn, so each one's are equally
// misaligned, and it starts that many rows early: A then comes in aligned chunks, and only the sums are
// shifted.
#pragma once

#include "iterator/chunk_reader.hpp"
#include "iterator/run_iterator.hpp"
#include "kernels/gemv/geometry.hpp"

namespace tgblas {

template <GemmConfig config>
class CongruousGemvWarp {
  static constexpr int chunks = config.tile.m / 64;  // of a lane, in each line
  static constexpr int warps = config.warps.k;
  static constexpr int step_k = 16 * warps;
  static constexpr int steps = config.tile.k / step_k;
  static_assert(warps % 8 == 0);
  using Reader = ChunkReader<Major::congruous>;
  using Columns = RunIterator<4, 1>;

 public:
  using Sums = std::array<isa::SumRegisters<float, 4>, 4 * chunks>;

  // Where the tile's sums belong.
  class Rows {
   public:
    TG_DEVICE Rows(const GemvTiles& tiles, int tile, const StridedMatrix& a)
        : misalignment_(misalignment_of(a.data) / 2),
          pitch_(a.k_bytes / 2 & 7),
          first_(tile * tiles.rows - (pitch_ == 0 ? misalignment_ : 0)),
          count_(tiles.rows) {}

    // Negative for a row that is another tile's.
    [[nodiscard]] TG_DEVICE int in_c(int row) const { return row < count_ ? first_ + row : -1; }
    [[nodiscard]] TG_DEVICE int in_warp(int row, int warp) const { return row + shift(warp); }
    [[nodiscard]] TG_DEVICE int first_of(int warp) const { return first_ - shift(warp); }

   private:
    [[nodiscard]] TG_DEVICE int shift(int warp) const { return (misalignment_ + first_ + warp * pitch_) & 7; }

    int misalignment_;
    int pitch_;
    int first_;
    int count_;
  };

  // The row of a lane's `i`th pair of sums, among those of its warp.
  static constexpr int row_of(int i, int quad) { return i / 8 * 64 + 8 * quad + i % 8; }

  TG_DEVICE CongruousGemvWarp(const StridedMatrix& a, const StridedMatrix& b, const Rows& rows,
                              int first_column, int warp, int lane)
      : reader_(a),
        columns_(b, [&](int) { return first_column + lane / 4; }),
        k_tiles_(rows.in_c(0) < a.rows ? ceil_div(a.depth, config.tile.k) : 0),
        row_(rows.first_of(warp) + lane / 4 * 8),
        k_(warp + lane % 4 * 4 * warps) {}

  [[nodiscard]] TG_DEVICE int k_tiles() const { return k_tiles_; }

  // What lies beyond a line reaches only sums that are not stored.
  TG_DEVICE void multiply(Sums& sums, int k_tile) const {
    const int first_k = k_tile * config.tile.k + k_;
    std::array<typename Columns::Elements, steps> b{};
    TG_UNROLL
    for (int step = 0; step < steps; ++step) b[step] = columns_.load_elements(first_k + step * step_k, warps);
    const auto a = reader_.template load<steps * chunks * 4>({row_, first_k}, [](int i) {
      return Reader::Start{i / 4 % chunks * 64, i / (4 * chunks) * step_k + i % 4 * warps};
    });
    TG_UNROLL
    for (int step = 0; step < steps; ++step) {
      const auto column = columns_.packed(b[step], first_k + step * step_k, warps)[0];
      TG_UNROLL
      for (int i = 0; i < 4 * chunks; ++i) {
        // mma.sync wants two k of one row in a register, where a chunk has two rows of one k.
        const auto paired = [&](int line, std::uint32_t halves) {
          const int first = 4 * (step * chunks + i / 4) + line;
          return isa::permute_bytes(a[first][i % 4], a[first + 1][i % 4], halves);
        };
        isa::mma<16, 16, TypeOf<config.input>, float>(
            sums[i], {paired(0, 0x5410), paired(0, 0x7632), paired(2, 0x5410), paired(2, 0x7632)},
            {column[0], column[1]});
      }
    }
  }

 private:
  Reader reader_;
  Columns columns_;
  int k_tiles_;
  int row_;
  int k_;
};

}  // namespace tgblas
