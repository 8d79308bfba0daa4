// One thread's view of a whole tile in shared memory, where there are no edges.
#pragma once

#include "isa.hpp"

namespace tgblas {

// Walks round `stages` buffers that lie one after the other.
template <int stages, int stage_bytes>
class StageRing {
 public:
  TG_DEVICE explicit StageRing(isa::SharedAddress first) : first_(first) {}

  [[nodiscard]] TG_DEVICE isa::SharedAddress stage() const { return first_ + offset_; }
  TG_DEVICE void advance() { offset_ = offset_ == (stages - 1) * stage_bytes ? 0 : offset_ + stage_bytes; }

 private:
  isa::SharedAddress first_;
  int offset_ = 0;
};

// Moves the vectors that `Map` gives this thread, to and from their places in `Layout`.
template <class Layout, class Map>
class RegularTileIterator {
 public:
  using Vector = isa::Words<Map::vector * Layout::element_bytes>;
  using Fragment = std::array<Vector, Map::accesses>;

  TG_DEVICE explicit RegularTileIterator(int thread) : offset_(Layout::offset(Map::start(thread))) {}

  [[nodiscard]] TG_DEVICE isa::SharedAddress address(isa::SharedAddress tile, int access) const {
    return tile + Layout::moved(offset_, Map::delta(access));
  }

  TG_DEVICE void store(isa::SharedAddress tile, const Fragment& fragment) const {
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) isa::store_shared(address(tile, i), fragment[i]);
  }

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile) const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) fragment[i] = isa::load_shared<Vector>(address(tile, i));
    return fragment;
  }

 private:
  int offset_;
};

}  // namespace tgblas
