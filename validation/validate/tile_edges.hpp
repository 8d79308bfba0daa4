// What the cases that force a row of the kernel table are made from.
#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include "validate/cases.hpp"

namespace tgblas::validation {

inline bool is_skinny(const tgblas_kernel_info& row) {
  return std::string_view(row.name).starts_with("skinny_");
}
inline bool is_small(const tgblas_kernel_info& row) { return family_of(row.name) == "small"; }
inline bool is_direct(const tgblas_kernel_info& row) { return family_of(row.name) == "direct"; }
inline bool is_gemv(const tgblas_kernel_info& row) { return family_of(row.name) == "gemv"; }
inline bool is_tiny(const tgblas_kernel_info& row) { return std::string_view(row.name).starts_with("tiny_"); }
inline bool is_packed(const tgblas_kernel_info& row) { return family_of(row.name) == "tiny_packed"; }

inline bool is_tiled_hopper(const tgblas_kernel_info& row) {
  return family_of(row.name) == "hopper" || family_of(row.name) == "hopper_turned";
}
inline bool is_fusing(const tgblas_kernel_info& row) { return family_of(row.name) == "hopper_fusing"; }

// Shapes at the edges of a row's tile, with aligned leading dimensions.
struct Edges {
  const tgblas_kernel_info& row;
  const Types& types;
  std::string ops{row.transa, row.transb};

  bool has_short_side() const { return is_skinny(row) || is_gemv(row); }
  bool needs_short_m() const { return has_short_side() && row.tile_m < row.tile_n; }

  // Cut down to what the row takes. The narrow side of a skinny or gemv tile is short in C. A tiny row needs
  // k and one side of C to be short, and a direct row needs k to fit its tile.
  Case shape(std::int64_t m, std::int64_t n, std::int64_t k) const {
    constexpr std::int64_t longest_tiny_side = 32;
    if (is_direct(row)) k = std::min<std::int64_t>(k, row.tile_k);
    if (has_short_side()) {
      std::int64_t& side = needs_short_m() ? m : n;
      side = std::min<std::int64_t>(side, 2 * std::min(row.tile_m, row.tile_n) - 1);
    }
    if (is_tiny(row)) {
      std::int64_t& side = m < n ? m : n;
      side = std::min(side, longest_tiny_side);
      k = std::min(k, longest_tiny_side);
    }
    return Case(types, ops, m, n, k).aligned();
  }

  // Long enough for the first stage of the pipeline to be used again.
  std::int64_t k_past_stages() const { return row.stages * row.tile_k + 1; }

  Case under() const {
    return shape(std::max(row.tile_m - 1, 1), std::max(row.tile_n - 1, 1), std::max(row.tile_k - 1, 1));
  }
  Case exact() const { return shape(row.tile_m, row.tile_n, row.tile_k); }
  Case past() const { return shape(row.tile_m + 1, row.tile_n + 1, row.tile_k + 1); }
  Case deep() const { return shape(row.tile_m + 8, row.tile_n / 2 + 1, k_past_stages()); }
  Case several() const { return shape(3 * row.tile_m, 2 * row.tile_n + 8, k_past_stages() + row.tile_k + 7); }

  // More tiles than any GPU has SMs, in odd counts, for persistent blocks and clusters.
  Case many() const { return many_with(k_past_stages() + row.tile_k / 2); }
  Case many_with(std::int64_t k) const {
    const int along = is_tiny(row) ? 100 : has_short_side() ? 10 : 1;  // for the tiles lost to a short side
    return shape(22 * along * row.tile_m + 8, 18 * along * row.tile_n + 3, k);
  }

  int element_bytes() const { return bytes_of(types.input) * types.parts(); }

  // Only the device sees what a pointer array holds, so a row that needs alignment cannot take one.
  // Nor can one that loads by TMA, even if every element is aligned enough for that.
  bool takes_arrays() const {
    const bool may_use_tma = row.alignment_bytes == 16 && family_of(row.name) == "mma_sync_sm90";
    return row.alignment_bytes <= element_bytes() && !may_use_tma;
  }

  // A and B as badly aligned as the row allows, and C aligned only to its element.
  Case least_aligned(const Case& gemm) const {
    const int unit = std::max(1, row.alignment_bytes / element_bytes());
    return gemm.with_padding(unit, unit, 1).with_offsets(unit, unit, 1);
  }
};

using Add = std::function<void(const char* kind, Case gemm)>;

// Calls of cuBLASLt. An interleaved row takes only the first, and a fusing row only the second.
void add_interleaved_cases(const Add& add, const tgblas_kernel_info& row, Size size);
void add_epilogue_cases(const Add& add, const Edges& edges, Size size);

}  // namespace tgblas::validation
