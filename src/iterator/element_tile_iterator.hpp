// Brings the tiles of a 16-bit operand from global to shared memory, one element at a time.
#pragma once

#include "isa.hpp"
#include "iterator/global_matrix.hpp"
#include "layout/operand_layout.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

// Neighbouring threads take neighbouring elements, so a warp's loads coalesce at any address and pitch, and
// nothing outside the matrix is read. That takes eight times the loads of whole vectors.
template <class Layout, int threads>
class ElementTileIterator {
  using Element = std::uint16_t;
  using Map = ThreadMap<pitch_linear(Layout::major, Layout::rows, Layout::depth), threads, 1>;
  static_assert(Layout::element_bytes == sizeof(Element));

 public:
  using Fragment = std::array<std::uint32_t, Map::accesses>;  // A register holds one element.

  TG_DEVICE ElementTileIterator(const GlobalMatrix& matrix, int first_row, int thread)
      : pitch_bytes_(matrix.pitch_bytes), offset_(Layout::offset(Map::start(thread))) {
    const PitchLinear origin = pitch_linear(Layout::major, first_row, 0);
    const PitchLinear start = Map::start(thread);
    pointer_ = matrix.data + (std::int64_t{origin.strided} + start.strided) * pitch_bytes_ +
               (std::int64_t{origin.contiguous} + start.contiguous) * bytes_of<Element>;
    left_ = {matrix.extent.contiguous - origin.contiguous - start.contiguous,
             matrix.extent.strided - origin.strided - start.strided};
  }

  // To the next tile along K.
  TG_DEVICE void advance() {
    constexpr PitchLinear step = pitch_linear(Layout::major, 0, Layout::depth);
    pointer_ += step.strided * pitch_bytes_ + step.contiguous * bytes_of<Element>;
    left_ = {left_.contiguous - step.contiguous, left_.strided - step.strided};
  }

  // What lies outside the matrix loads as zero.
  [[nodiscard]] TG_DEVICE Fragment load() const {
    const int lines = left_.contiguous > 0 ? left_.strided : 0;
    Fragment fragment{};
    const std::byte* address = pointer_;
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i, address += Map::lines_per_pass * pitch_bytes_) {
      if (Map::delta(i).strided < lines) fragment[i] = isa::load_global<Element>(address);
    }
    return fragment;
  }

  TG_DEVICE void store(isa::SharedAddress tile, const Fragment& fragment) const {
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i)
      isa::store_shared(tile + Layout::moved(offset_, Map::delta(i)), static_cast<Element>(fragment[i]));
  }

 private:
  const std::byte* pointer_ = nullptr;
  std::int64_t pitch_bytes_;
  PitchLinear left_;  // from this thread's first element to the edges
  int offset_;
};

}  // namespace tgblas
