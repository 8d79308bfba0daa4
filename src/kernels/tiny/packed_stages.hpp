// What the warps of a packed kernel share: its arguments, and a ring of stages with one portion in each.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/image_iterator.hpp"
#include "iterator/look_ahead.hpp"
#include "iterator/packed_iterator.hpp"
#include "kernels/tiny/entry_walk.hpp"
#include "kernels/tiny/packed_sizes.hpp"

namespace tgblas {

struct PackedArguments {
  PackedBatch a;
  PackedBatch b;
  PackedBatch c;
  LookAhead a_ahead;
  LookAhead b_ahead;
  LookAhead c_ahead;
  ImageOperand a_shape;
  ImageOperand b_shape;
  ScaleArguments scale;
  int output_bytes = 0;
  int batch = 0;
  int entries = 0;  // in a portion
  int stages = 0;
  int stage_bytes = 0;
  SmallDivisor tiles;  // of an entry
  SmallDivisor tiles_down;
  int entries_at_once = 0;  // that the workers cover with a tile each
  bool scattered = false;   // by pointer arrays
};

struct PackedRecord {
  isa::Words<16> addresses;  // of an entry's A, B and C in the stage
  PackedRun c;
};
static_assert(sizeof(PackedRecord) == packed_record_bytes);

// Blocks take the portions in turn, and a block's portions go round its stages.
class PackedRing {
 public:
  TG_DEVICE explicit PackedRing(const PackedArguments& arguments)
      : arguments_(arguments), left_(arguments.batch - isa::block_index() * arguments.entries) {}

  // In the present portion. Not positive past the end of the batch.
  [[nodiscard]] TG_DEVICE int entries() const { return std::min(left_, arguments_.entries); }
  [[nodiscard]] TG_DEVICE unsigned first_entry() const {
    return static_cast<unsigned>(arguments_.batch) - left_;
  }
  [[nodiscard]] TG_DEVICE int entries_to_next() const { return isa::block_count() * arguments_.entries; }

  TG_DEVICE void advance() {
    left_ -= entries_to_next();
    if (++stage_ == arguments_.stages) {
      stage_ = 0;
      parity_ ^= 1;
    }
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress stage() const {
    return isa::shared_base() + stage_ * arguments_.stage_bytes;
  }
  [[nodiscard]] TG_DEVICE isa::SharedAddress loaded() const { return stage(); }
  [[nodiscard]] TG_DEVICE isa::SharedAddress multiplied() const { return stage() + 8; }
  [[nodiscard]] TG_DEVICE int parity() const { return parity_; }

  [[nodiscard]] TG_DEVICE isa::SharedAddress addresses(int entry) const {
    return stage() + packed_header_bytes(entry);
  }
  [[nodiscard]] TG_DEVICE isa::SharedAddress c_run(int entry) const {
    return addresses(entry) + offsetof(PackedRecord, c);
  }

 private:
  const PackedArguments& arguments_;
  int left_;
  int stage_ = 0;
  int parity_ = 0;
};

// The entries in which one warp computes the same tile: every `entries_at_once`th, in all portions.
struct PackedWalk {
  const PackedArguments& arguments;
  int first = 0;

  template <class Visit>
  TG_DEVICE void for_each(const Visit& visit) const {
    TG_NO_UNROLL
    for (PackedRing ring(arguments); ring.entries() > 0; ring.advance()) {
      isa::mbarrier_wait(ring.loaded(), ring.parity());
      TG_NO_UNROLL
      for (int entry = first; entry < ring.entries(); entry += arguments.entries_at_once) {
        const auto addresses = isa::load_shared<isa::Words<16>>(ring.addresses(entry));
        visit(EntryAddresses{addresses[0], addresses[1], addresses[2]});
      }
      isa::fence_for_tma();
      isa::sync_warp();
      if (isa::elect_one()) isa::mbarrier_arrive(ring.multiplied(), 0);
    }
  }
};

}  // namespace tgblas
