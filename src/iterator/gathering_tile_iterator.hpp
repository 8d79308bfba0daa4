// Global memory -> a swizzled tile in shared memory, for a matrix that TMA cannot address.
#pragma once

#include <algorithm>

#include "iterator/global_matrix.hpp"
#include "iterator/shift_bytes.hpp"

namespace tgblas {

// The memory that holds an operand, with all its entries. No read may leave it.
struct Readable {
  const std::byte* begin = nullptr;
  const std::byte* end = nullptr;
};

// cp.async moves only aligned chunks, so a tile comes in two steps. copy_async() brings the nine
// chunks that each line of 128 bytes touches: eight to the line's place, and the overhang to a place
// of its own. realign() then shifts the line into position. No register waits for global memory.
//
// A warp takes a band of 32 lines at a time. What lies past the edge along K comes as zero. Rows past
// the edge may be left as they are, since they reach only sums that are never stored.
template <class Layout, int warps>
class GatheringTileIterator {
  static constexpr int chunks = Layout::line_bytes / chunk_bytes;
  static constexpr int chunk_elements = chunk_bytes / Layout::element_bytes;
  static constexpr int lines_per_access = warp_size / chunks;
  static constexpr int bands_per_panel = Layout::lines / warp_size;
  static_assert(chunks == 8 && Layout::lines % warp_size == 0 && Layout::element_bytes == 2);

 public:
  static constexpr int bands = Layout::panels * bands_per_panel;
  static constexpr int overhang_bytes = bands * warp_size * chunk_bytes;

  struct Target {
    isa::SharedAddress tile = 0;
    isa::SharedAddress overhangs = 0;
  };

  // This warp has `first_band`, and every `warps`-th after it.
  TG_DEVICE GatheringTileIterator(const GlobalMatrix& matrix, int first_row, int first_band, int lane)
      : data_(matrix.data),
        pitch_bytes_(matrix.pitch_bytes),
        left_(matrix.extent),
        first_band_(first_band),
        lane_(lane),
        is_aligned_((misalignment_of(matrix.data) | (pitch_bytes_ & (chunk_bytes - 1))) == 0) {
    move(pitch_linear(Layout::major, first_row, 0));
  }

  TG_DEVICE void advance() { move(pitch_linear(Layout::major, 0, Layout::depth)); }

  TG_DEVICE void copy_async(Target target, const Readable& readable) const {
    const bool is_safe =
        is_aligned_ || lies_within(readable, data_, std::min(left_.strided, int{Layout::lines}),
                                   Layout::contiguous * Layout::element_bytes);
    TG_NO_UNROLL
    for (int index = first_band_; index < bands; index += warps) {
      const Band band = band_at(target, index);
      if (!band.has_rows) break;
      if (is_safe && band.lines >= warp_size && band.line_bytes == Layout::line_bytes) {
        copy_band<false>(band);
      } else if (lies_within(readable, band.data, std::min(band.lines, int{warp_size}), band.line_bytes)) {
        copy_band<true>(band);
      } else {
        TG_NO_UNROLL
        for (int chunk = 0; chunk <= chunks; ++chunk) copy_within(readable, piece<true>(band, lane_, chunk));
      }
    }
  }

  // Each lane has a line to itself, which the swizzle keeps free of bank conflicts.
  TG_DEVICE void realign(Target target) const {
    if (is_aligned_) return;
    TG_NO_UNROLL
    for (int index = first_band_; index < bands; index += warps) {
      const Band band = band_at(target, index);
      if (!band.has_rows) break;
      std::array<Chunk, chunks + 1> line{};
      TG_UNROLL
      for (int chunk = 0; chunk <= chunks; ++chunk)
        line[chunk] = isa::load_shared<Chunk>(address(band, lane_, chunk));
      const auto shifted = shift_bytes(line, misalignment_of(band.data + lane_ * pitch_bytes_));
      TG_UNROLL
      for (int chunk = 0; chunk < chunks; ++chunk)
        isa::store_shared(address(band, lane_, chunk), shifted[chunk]);
    }
  }

 private:
  struct Band {
    Target target;
    const std::byte* data = nullptr;
    int line_bytes = 0;  // inside the matrix
    int lines = 0;       // from the band's first to the edge
    bool has_rows = false;
  };

  // The first `bytes` of an aligned chunk.
  struct Piece {
    isa::SharedAddress target = 0;
    const std::byte* source = nullptr;
    int bytes = 0;
  };

  TG_DEVICE void move(PitchLinear by) {
    data_ += by.strided * pitch_bytes_ + std::int64_t{by.contiguous} * Layout::element_bytes;
    left_ = {left_.contiguous - by.contiguous, left_.strided - by.strided};
  }

  [[nodiscard]] TG_DEVICE Band band_at(Target target, int index) const {
    const auto number = static_cast<unsigned>(index);
    const int panel = Layout::panels == 1 ? 0 : static_cast<int>(number / bands_per_panel);
    const int first_line = (index - panel * bands_per_panel) * warp_size;
    const int elements =
        std::min(left_.contiguous - panel * Layout::line_elements, int{Layout::line_elements});
    const int lines = left_.strided - first_line;
    return {.target = {target.tile + index * warp_size * Layout::line_bytes,
                       target.overhangs + index * warp_size * chunk_bytes},
            .data = data_ + first_line * pitch_bytes_ + panel * Layout::line_bytes,
            .line_bytes = elements * Layout::element_bytes,
            .lines = lines,
            .has_rows = (Layout::major == Major::congruous ? elements : lines) > 0};
  }

  static TG_DEVICE isa::SharedAddress address(const Band& band, int line, int chunk) {
    return chunk == chunks
               ? band.target.overhangs + line * chunk_bytes
               : band.target.tile + Layout::offset({chunk % chunks * chunk_elements, line % warp_size});
  }

  // Whether the chunks that these lines touch do.
  [[nodiscard]] TG_DEVICE bool lies_within(const Readable& readable, const std::byte* data, int lines,
                                           int line_bytes) const {
    const std::byte* const last = data + (lines - 1) * pitch_bytes_ + line_bytes - 1;
    return data - misalignment_of(data) >= readable.begin &&
           last - misalignment_of(last) + chunk_bytes <= readable.end;
  }

  template <bool at_edge>
  [[nodiscard]] TG_DEVICE Piece piece(const Band& band, int line, int chunk) const {
    const std::byte* const start = band.data + line * pitch_bytes_;
    const int offset = chunk * chunk_bytes - misalignment_of(start);
    int bytes = offset < Layout::line_bytes ? chunk_bytes : 0;
    if (at_edge)
      bytes = line < band.lines ? std::max(0, std::min(band.line_bytes - offset, int{chunk_bytes})) : 0;
    return {address(band, line, chunk), start + offset, bytes};
  }

  // Every eighth line has the same misalignment, so a lane's accesses are of two kinds.
  template <bool at_edge>
  TG_DEVICE void copy_band(const Band& band) const {
    TG_UNROLL
    for (int kind = 0; kind < 8 / lines_per_access; ++kind) {
      const int line = kind * lines_per_access + lane_ / chunks;
      const Piece first = piece<at_edge>(band, line, lane_ % chunks);
      TG_UNROLL
      for (int later = 0; later < warp_size; later += 8) {
        const int bytes = !at_edge ? chunk_bytes : line + later < band.lines ? first.bytes : 0;
        isa::cp_async<chunk_bytes>(first.target + later * Layout::line_bytes,
                                   first.source + later * pitch_bytes_, bytes);
      }
    }
    if (is_aligned_) return;
    const Piece overhang = piece<at_edge>(band, lane_, chunks);
    isa::cp_async<chunk_bytes>(overhang.target, overhang.source, overhang.bytes);
  }

  // The chunks in which an operand starts and ends come element by element.
  static TG_DEVICE void copy_within(const Readable& readable, const Piece& piece) {
    if (piece.bytes == 0 || (piece.source >= readable.begin && piece.source + chunk_bytes <= readable.end)) {
      return isa::cp_async<chunk_bytes>(piece.target, piece.source, piece.bytes);
    }
    Chunk words{};
    TG_UNROLL
    for (int byte = 0; byte < chunk_bytes; byte += 2) {
      if (byte < piece.bytes && piece.source + byte >= readable.begin)
        words[byte / 4] |= std::uint32_t{isa::load_global<std::uint16_t>(piece.source + byte)}
                           << (byte % 4 * 8);
    }
    isa::store_shared(piece.target, words);
    isa::fence_for_tma();
  }

  const std::byte* data_;  // of the tile
  std::int64_t pitch_bytes_;
  PitchLinear left_;  // from there to the edges
  int first_band_;
  int lane_;
  bool is_aligned_;
};

}  // namespace tgblas
