// A run is contiguous in global and in shared memory, at the same address modulo 16. One thread moves the
// two ends of it that fill no chunk. Every address and length is a multiple of `grain` bytes.
#pragma once

#include "isa.hpp"
#include "layout/batch_image.hpp"

namespace tgblas {

// One byte, in both memories.
struct ImagePlace {
  std::byte* global;
  isa::SharedAddress shared;

  TG_DEVICE ImagePlace operator+(unsigned bytes) const { return {global + bytes, shared + bytes}; }
};

TG_DEVICE std::uint32_t phase_of(const std::byte* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % image_chunk_bytes;
}

inline constexpr int run_end_widths = 4;

// Ever wider up to the first 16-byte boundary, and ever narrower from the last one on.
template <int grain, class Move>
TG_DEVICE void for_each_end_access(ImagePlace run, int bytes, const Move& move) {
  int done = 0;
  const auto take = [&]<class Word>(Word word, int index) {
    if constexpr (sizeof(Word) >= grain) {
      const bool is_wanted = index >= run_end_widths || ((run.shared + done) & sizeof(Word)) != 0;
      if (is_wanted && done + bytes_of<Word> <= bytes) {
        move(word, index, run + done);
        done += bytes_of<Word>;
      }
    }
  };
  take(std::uint8_t{}, 0);
  take(std::uint16_t{}, 1);
  take(std::uint32_t{}, 2);
  take(std::uint64_t{}, 3);
  done += (bytes - done) & -image_chunk_bytes;
  take(std::uint64_t{}, 4);
  take(std::uint32_t{}, 5);
  take(std::uint16_t{}, 6);
  take(std::uint8_t{}, 7);
}

// This waits for memory where cp.async cannot serve, so ask for all chunks first.
template <int grain, bool has_cp_async>
TG_DEVICE void load_run_ends(ImagePlace run, int bytes) {
  std::array<std::uint64_t, 2 * run_end_widths> held{};
  for_each_end_access<grain>(run, bytes, [&]<class Word>(Word, int index, ImagePlace at) {
    if constexpr (has_cp_async && sizeof(Word) >= 4) {
      isa::cp_async<bytes_of<Word>>(at.shared, at.global, bytes_of<Word>);
    } else {
      held[index] = isa::load_global<Word>(at.global);
    }
  });
  for_each_end_access<grain>(run, bytes, [&]<class Word>(Word, int index, ImagePlace at) {
    if constexpr (!has_cp_async || sizeof(Word) < 4)
      isa::store_shared(at.shared, static_cast<Word>(held[index]));
  });
}

template <int grain>
TG_DEVICE void store_run_ends(ImagePlace run, int bytes) {
  for_each_end_access<grain>(run, bytes, []<class Word>(Word, int, ImagePlace at) {
    isa::store_global(at.global, isa::load_shared<Word>(at.shared));
  });
}

}  // namespace tgblas
