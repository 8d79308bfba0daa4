// One thread's view of a tile of a matrix in global memory.
#pragma once

#include <algorithm>
#include <type_traits>

#include "isa.hpp"
#include "iterator/global_matrix.hpp"

namespace tgblas {

// What lies outside the matrix loads as zero and is not stored. The edge tests are made once, for
// the first tile, so advance() must only go to tiles that the edge cuts in the same way.
//
// Any element-aligned address and pitch will do: vectors move whole where they can, and in
// pieces where they cannot. `aligned` saves registers by always copying whole vectors. One that the
// edge cuts is then read on into the line's padding, though not used: the last line has none.
template <class T, class Map, bool aligned = false>
class PredicatedTileIterator {
 public:
  static constexpr int vector_bytes = Map::vector * bytes_of<T>;
  using Vector = isa::Words<vector_bytes>;
  using Fragment = std::array<Vector, Map::accesses>;

  TG_DEVICE PredicatedTileIterator(const GlobalMatrix& matrix, PitchLinear origin, int thread)
      : pitch_bytes_(matrix.pitch_bytes) {
    const PitchLinear start = Map::start(thread);
    pointer_ = matrix.data + (std::int64_t{origin.strided} + start.strided) * pitch_bytes_ +
               (std::int64_t{origin.contiguous} + start.contiguous) * bytes_of<T>;
    const int elements_left = matrix.extent.contiguous - origin.contiguous - start.contiguous;
    bytes_inside_ = std::max(0, std::min(elements_left, int{Map::vector})) * bytes_of<T>;
    lines_left_ = matrix.extent.strided - origin.strided - start.strided;
    const auto address_bits =
        reinterpret_cast<std::uintptr_t>(matrix.data) | static_cast<std::uintptr_t>(pitch_bytes_);
    misalignment_ = aligned ? 0 : static_cast<int>((address_bits | bytes_inside_) % vector_bytes);
  }

  template <Rank rank>
  TG_DEVICE void advance(int tiles = 1) {
    pointer_ += tiles * (rank == Rank::strided ? Map::lines * pitch_bytes_ : Map::contiguous * bytes_of<T>);
  }

  [[nodiscard]] TG_DEVICE Fragment load() const {
    Fragment fragment{};
    if (moves_whole_vectors()) {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i) {
        if (bytes_inside(i) > 0) fragment[i] = isa::load_global<Vector>(address(i));
      }
    } else {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i) fragment[i] = load_in_pieces(i);
    }
    return fragment;
  }

  // Whether all of this thread's vectors are aligned and inside, so that load_unchecked() will do.
  // Not `== vector_bytes`: ptxas gets that wrong (tests/kernels/test_machine_code.py).
  [[nodiscard]] TG_DEVICE bool is_interior() const {
    return moves_whole_vectors() && bytes_inside(Map::accesses - 1) > 0;
  }

  [[nodiscard]] TG_DEVICE Fragment load_unchecked() const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) fragment[i] = isa::load_global<Vector>(address(i));
    return fragment;
  }

  // The same, where other blocks will want what lies beside the tile.
  [[nodiscard]] TG_DEVICE Fragment load_widely() const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) fragment[i] = isa::load_global_widely(address(i));
    return fragment;
  }

  TG_DEVICE void store(const Fragment& fragment) const {
    if (moves_whole_vectors()) {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i) {
        if (bytes_inside(i) > 0) isa::store_global(address(i), fragment[i]);
      }
    } else {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i) store_in_pieces(i, fragment[i]);
    }
  }

  // Starts copying the tile to `stage`, at the places that the RegularTileIterator `target` gives.
  template <class Target>
  TG_DEVICE void copy_async(const Target& target, isa::SharedAddress stage) const {
    if (misalignment_ == 0) {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i) {
        isa::cp_async<vector_bytes>(target.address(stage, i), address(i), bytes_inside(i));
      }
    } else if (misalignment_ % 8 == 0) {
      copy_async_in_pieces<8>(target, stage);
    } else if (misalignment_ % 4 == 0) {
      copy_async_in_pieces<4>(target, stage);
    } else if constexpr (sizeof(T) < 4) {
      // cp.async moves 4 bytes at least.
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i) isa::store_shared(target.address(stage, i), load_in_pieces(i));
    }
  }

 private:
  using Piece = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                   std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>;

  [[nodiscard]] TG_DEVICE std::byte* address(int access) const {
    return pointer_ + Map::delta(access).strided * pitch_bytes_;
  }

  [[nodiscard]] TG_DEVICE int bytes_inside(int access) const {
    return Map::delta(access).strided < lines_left_ ? bytes_inside_ : 0;
  }

  [[nodiscard]] TG_DEVICE bool moves_whole_vectors() const {
    return (misalignment_ | bytes_inside_) % vector_bytes == 0;
  }

  [[nodiscard]] TG_DEVICE Vector load_in_pieces(int access) const {
    Vector words{};
    TG_UNROLL
    for (int byte = 0; byte < vector_bytes; byte += bytes_of<Piece>) {
      const std::uint32_t piece =
          byte < bytes_inside(access) ? isa::load_global<Piece>(address(access) + byte) : 0;
      words[byte / 4] |= piece << (byte % 4 * 8);
    }
    return words;
  }

  TG_DEVICE void store_in_pieces(int access, const Vector& words) const {
    TG_UNROLL
    for (int byte = 0; byte < vector_bytes; byte += bytes_of<Piece>) {
      const auto piece = static_cast<Piece>(words[byte / 4] >> (byte % 4 * 8));
      if (byte < bytes_inside(access)) isa::store_global(address(access) + byte, piece);
    }
  }

  template <int piece_bytes, class Target>
  TG_DEVICE void copy_async_in_pieces(const Target& target, isa::SharedAddress stage) const {
    TG_NO_UNROLL
    for (int i = 0; i < Map::accesses; ++i) {
      TG_UNROLL
      for (int byte = 0; byte < vector_bytes; byte += piece_bytes) {
        const int inside = byte < bytes_inside(i) ? piece_bytes : 0;
        isa::cp_async<piece_bytes>(target.address(stage, i) + byte, address(i) + byte, inside);
      }
    }
  }

  std::byte* pointer_ = nullptr;
  std::int64_t pitch_bytes_;
  int bytes_inside_ = 0;  // of each of this thread's vectors
  int lines_left_ = 0;    // from this thread's first line to the edge
  int misalignment_ = 0;  // the low bits that some line's address has, or bytes_inside_
};

}  // namespace tgblas
