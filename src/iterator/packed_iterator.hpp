// A warp moves a few matrices that have no gaps between their lines, by TMA, at any alignment. sm_90.
//
// Each lane looks after one entry. Entries that prove to follow each other in memory go as one run,
// whether a stride or a pointer array put them there.
#pragma once

#include "iterator/run_ends.hpp"

namespace tgblas {

// One of A, B and C.
struct PackedBatch {
  std::byte* data = nullptr;
  std::int64_t step_bytes = 0;  // to the next entry. With pointer arrays, from a pointer to its entry
  int entry_bytes = 0;
  int offset = 0;  // in a stage of shared memory
};

// A lane's part in the copy. It has no bytes if another lane's run holds its entry.
struct alignas(16) PackedRun {
  std::byte* global = nullptr;
  isa::SharedAddress shared = 0;
  int bytes = 0;

  [[nodiscard]] TG_DEVICE bool is_ragged() const {
    return bytes > 0 && (shared | bytes) % image_chunk_bytes != 0;
  }

  // Returns the bytes that will count on `barrier`. The ends are left.
  [[nodiscard]] TG_DEVICE int load_chunks(isa::SharedAddress barrier) const {
    if (chunk_bytes() <= 0) return 0;
    isa::bulk_load(shared + head_bytes(), global + head_bytes(), chunk_bytes(), barrier);
    return chunk_bytes();
  }

  template <int grain>
  TG_DEVICE void load_ends(isa::SharedAddress barrier) const {
    if (grain == image_chunk_bytes || !is_ragged()) return;
    load_run_ends<grain, true>({global, shared}, bytes);
    isa::cp_async_hold(barrier);
  }

  template <int grain>
  TG_DEVICE void store() const {
    if (chunk_bytes() > 0) isa::bulk_store(global + head_bytes(), shared + head_bytes(), chunk_bytes());
    if (grain < image_chunk_bytes && is_ragged()) store_run_ends<grain>({global, shared}, bytes);
  }

  [[nodiscard]] TG_DEVICE int head_bytes() const { return static_cast<int>(-shared % image_chunk_bytes); }
  [[nodiscard]] TG_DEVICE int chunk_bytes() const { return (bytes - head_bytes()) & -image_chunk_bytes; }
};

class PackedIterator {
 public:
  // Counted from the portion's first.
  static TG_DEVICE int entry_of(int lane) { return lane == warp_size - 1 ? -1 : lane; }

  // The whole warp calls it. `bits` is the address of the lane's entry, or near 0 outside the batch.
  TG_DEVICE PackedIterator(const PackedBatch& batch, std::uintptr_t bits, int entries,
                           isa::SharedAddress stage, int lane) {
    auto* const address = reinterpret_cast<std::byte*>(bits);
    const std::uint32_t low = isa::broadcast(static_cast<int>(bits));
    const std::uint32_t high = isa::broadcast(static_cast<int>(bits >> 32));
    const int distance = entry_of(lane) * batch.entry_bytes;
    const std::uint32_t in_line = isa::ballot(bits - distance == (std::uint64_t{high} << 32 | low));
    const bool is_joined = (~in_line & ((1U << entries) - 1)) == 0;
    const isa::SharedAddress start = stage + batch.offset;
    if (is_joined) {
      run_ = {address, start + low % image_chunk_bytes + distance,
              lane == 0 ? entries * batch.entry_bytes : 0};
    } else {
      run_ = {address, start + lane * packed_slot_bytes(batch.entry_bytes) + phase_of(address),
              lane < entries ? batch.entry_bytes : 0};
    }
    const bool may_widen = is_joined && lane == 0 && batch.entry_bytes >= image_chunk_bytes;
    spare_before_ = may_widen && in_line >> (warp_size - 1) != 0;
    spare_after_ = may_widen && (in_line >> entries & 1) != 0;
  }

  // It starts at the lane's entry.
  [[nodiscard]] TG_DEVICE PackedRun run() const { return run_; }

  // Ends are slow. An operand's run has none where it can take a little of a neighbouring entry.
  [[nodiscard]] TG_DEVICE PackedRun widened_run() const {
    const unsigned before = spare_before_ ? run_.shared % image_chunk_bytes : 0;
    const unsigned after = spare_after_ ? -(run_.shared + run_.bytes) % image_chunk_bytes : 0;
    return {run_.global - before, run_.shared - before, run_.bytes + static_cast<int>(before + after)};
  }

 private:
  PackedRun run_;
  bool spare_before_;
  bool spare_after_;
};

}  // namespace tgblas
