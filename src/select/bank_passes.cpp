#include "select/bank_passes.hpp"

#include <algorithm>

#include "layout/batch_image.hpp"
#include "layout/swizzled_tile.hpp"

namespace tgblas {
namespace {

// Elements of more than a word go in several phases, each for some of the rows.
int phases_of(DataType type) { return std::max(1, size_of(type) / 4); }

int at_most(int most, std::int64_t count) { return static_cast<int>(std::min<std::int64_t>(most, count)); }

// `touched` is what a phase takes of a matrix whose lines have `line` elements.
Passes passes_of(const GemmConfig& config, int elements, DataType type, PitchLinear touched,
                 std::int64_t line) {
  const int bytes = size_of(type);
  const int line_bytes = at_most(1 << 20, line) * bytes;
  const BatchSpacing gapless{.line_bytes = line_bytes, .lines = touched.strided, .pitch_bytes = line_bytes};
  const int pitch_bytes = batch_image(gapless, !is_packed(config)).pitch_bytes;
  const double least = 1.0 * elements / warp_size * phases_of(type);
  return {least, least * (lines_in_a_bank(touched.strided, pitch_bytes, touched.contiguous * bytes) - 1)};
}

}  // namespace

int lines_in_a_bank(int lines, int pitch_bytes, int run_bytes) {
  int after = 0;
  int before = 0;
  for (int line = 1; line < lines; ++line) {
    if (line * pitch_bytes + run_bytes <= bank_row_bytes) continue;
    const int offset = line * pitch_bytes % bank_row_bytes;
    after += offset < run_bytes ? 1 : 0;
    before += offset > bank_row_bytes - run_bytes ? 1 : 0;
  }
  return 1 + std::max(after, before);
}

TilePasses passes_of_tile(const GemmConfig& config, const Problem& problem) {
  const Shape& tile = config.tile;
  const int depth = ceil_div(static_cast<int>(problem.k), tile.k) * tile.k;
  const auto loading = [&](const Operand& operand, int tile_rows, std::int64_t rows) {
    const PitchLinear touched =
        pitch_linear(operand.major, at_most(gathered_rows / phases_of(problem.input), rows),
                     at_most(lanes_per_row, problem.k));
    return passes_of(config, tile_rows * depth, problem.input, touched,
                     operand.major == Major::crosswise ? problem.k : rows);
  };
  const Passes a = loading(problem.a, tile.m, problem.m);
  const Passes b = loading(problem.b, tile.n, problem.n);
  // The lanes of a column store every other element.
  const PitchLinear stored{at_most(2 * lanes_per_row - 1, problem.m),
                           at_most(gathered_rows / phases_of(problem.output), problem.n)};
  return {.loads = {a.least + b.least, a.conflicts + b.conflicts},
          .stores = passes_of(config, tile.m * tile.n, problem.output, stored, problem.m)};
}

}  // namespace tgblas
