// A block's shared memory. Each byte remembers its last write and the reads since, and a new access
// fails unless it is ordered after those that it conflicts with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "state.hpp"

namespace tgblas::isa::sim {

// Not zero, as on sm_80 and later, so a kernel that forgets shared_base() is out of bounds.
inline constexpr SharedAddress shared_start = 1024;

inline constexpr int chunk_bytes = 16;

// Repeated, this is a NaN in every floating-point format.
inline constexpr int poison_byte = 0xff;

enum class Via : std::uint8_t {
  load,
  store,
  cp_async,
  ldmatrix,
  stmatrix,
  tma_load,
  tma_store,
  wgmma,
  send,
  mbarrier
};

// Of 1 to 16 bytes, and aligned to its size.
struct SharedAccess {
  Via via{};
  SharedAddress address = 0;
  int bytes = 0;
  Stamp stamp;
};

class SharedMemory {
 public:
  // Forgets all accesses and fills the memory with poison.
  void reset(int bytes);

  // Each checks and records an access that `thread` issues, and returns where its bytes are.
  const std::byte* read(const Thread& thread, const SharedAccess& access);
  std::byte* write(const Thread& thread, const SharedAccess& access);

  // Each gives a time to an access that was recorded as unfinished.
  const std::byte* finish_read(SharedAddress address, Stamp stamp);
  std::byte* finish_write(SharedAddress address, Stamp stamp);

  std::byte* at(SharedAddress address) { return &bytes_[address - shared_start]; }

 private:
  struct Record {
    Stamp stamp;
    std::uint16_t byte_mask = 0;
    Via via{};
  };

  struct Chunk {
    std::vector<Record> writes;
    std::vector<Record> reads;
  };

  Chunk& chunk_at(SharedAddress address) { return chunks_[(address - shared_start) / chunk_bytes]; }
  Chunk& checked_chunk(const Thread& thread, const SharedAccess& access);
  [[noreturn]] static void fail_race(const Thread& thread, const SharedAccess& access, const Record& earlier);

  std::vector<std::byte> bytes_;
  std::vector<Chunk> chunks_;  // never shrinks, so that the lists keep their storage
};

}  // namespace tgblas::isa::sim
