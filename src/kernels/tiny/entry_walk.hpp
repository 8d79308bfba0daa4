// The entries in which one worker computes the same tile.
#pragma once

#include "iterator/batch_iterator.hpp"

namespace tgblas {

// Where an entry's matrices start in shared memory.
struct EntryAddresses {
  isa::SharedAddress a = 0;
  isa::SharedAddress b = 0;
  isa::SharedAddress c = 0;
};

struct EntryWalk {
  ImageCursor a;
  ImageCursor b;
  ImageCursor c;
  int first = 0;
  int step = 1;
  int end = 0;
  bool scattered = false;

  template <class Visit>
  TG_DEVICE void for_each(const Visit& visit) const {
    TG_NO_UNROLL
    for (int entry = first; entry < end; entry += step) {
      EntryAddresses at{a.slot(entry), b.slot(entry), c.slot(entry)};
      if (scattered) at = {at.a + a.phase(entry), at.b + b.phase(entry), at.c + c.phase(entry)};
      visit(at);
    }
  }

  // Whether all the matrices of A and B start on 16-byte boundaries.
  [[nodiscard]] TG_DEVICE bool operands_aligned() const {
    isa::SharedAddress bits = a.slot(first) | b.slot(first) | a.entry_bytes | b.entry_bytes;
    if (scattered) for_each([&](EntryAddresses at) { bits |= at.a | at.b; });
    return bits % image_chunk_bytes == 0;
  }
};

}  // namespace tgblas
