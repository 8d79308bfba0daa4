// The warp of a packed kernel that copies: C out of each stage that the workers have finished, and then
// the next portion into it.
#pragma once

#include "kernels/tiny/packed_stages.hpp"

namespace tgblas {

// Elements of A and B are multiples of `input_grain` bytes, and those of C of `output_grain`.
template <int input_grain, int output_grain>
class PackedMover {
 public:
  TG_DEVICE PackedMover(const PackedArguments& arguments, bool reads_operands, bool reads_c)
      : arguments_(arguments),
        lane_(isa::thread_index() % warp_size),
        reads_operands_(reads_operands),
        reads_c_(reads_c) {}

  // Addresses are found a turn early, since they may have to be loaded.
  TG_DEVICE void run() const {
    PackedRing loads(arguments_);
    PackedRing stores(arguments_);
    Addresses next = find(loads.first_entry());
    TG_NO_UNROLL
    for (int turn = 0; stores.entries() > 0; ++turn) {
      if (turn >= arguments_.stages || loads.entries() <= 0) {
        store(stores);
        stores.advance();
      }
      if (loads.entries() > 0) {
        const Addresses found = next;
        next = find(loads.first_entry() + loads.entries_to_next());
        load(loads, found);
        loads.advance();
      }
    }
    isa::tma_store_wait<0>();
  }

 private:
  struct Addresses {
    std::uintptr_t a = 0;
    std::uintptr_t b = 0;
    std::uintptr_t c = 0;
  };

  [[nodiscard]] TG_DEVICE Addresses find(unsigned first_entry) const {
    const unsigned entry = first_entry + PackedIterator::entry_of(lane_);
    if (entry >= static_cast<unsigned>(arguments_.batch)) return {};
    if (!arguments_.scattered) {
      const auto step = [&](const PackedBatch& batch) {
        return reinterpret_cast<std::uintptr_t>(batch.data + entry * batch.step_bytes);
      };
      return {step(arguments_.a), step(arguments_.b), step(arguments_.c)};
    }
    const auto fetch = [&](const PackedBatch& batch) {
      return isa::load_global<std::uintptr_t>(batch.data + entry * sizeof(std::byte*));
    };
    return {reads_operands_ ? fetch(arguments_.a) : 0, reads_operands_ ? fetch(arguments_.b) : 0,
            fetch(arguments_.c)};
  }

  TG_DEVICE void store(const PackedRing& ring) const {
    isa::mbarrier_wait(ring.multiplied(), ring.parity());
    if (lane_ < ring.entries()) isa::load_shared<PackedRun>(ring.c_run(lane_)).template store<output_grain>();
    isa::tma_store_commit();
  }

  TG_DEVICE void load(const PackedRing& ring, const Addresses& found) const {
    const auto iterator = [&](const PackedBatch& batch, std::uintptr_t address) {
      return PackedIterator(batch, address + (arguments_.scattered ? batch.step_bytes : 0), ring.entries(),
                            ring.stage(), lane_);
    };
    const PackedIterator a = iterator(arguments_.a, found.a);
    const PackedIterator b = iterator(arguments_.b, found.b);
    int bytes = 0;
    if (reads_operands_) {
      bytes = a.widened_run().load_chunks(ring.loaded()) + b.widened_run().load_chunks(ring.loaded());
      a.widened_run().template load_ends<input_grain>(ring.loaded());
      b.widened_run().template load_ends<input_grain>(ring.loaded());
    }
    const PackedRun c = iterator(arguments_.c, found.c).run();
    if (lane_ < ring.entries()) {
      isa::store_shared(ring.addresses(lane_), isa::Words<16>{{a.run().shared, b.run().shared, c.shared}});
      isa::store_shared(ring.c_run(lane_), c);
    }
    isa::tma_store_wait<0>();  // The stage's last C has left.
    if (reads_c_) {
      isa::fence_for_tma();
      isa::sync_warp();
      bytes += c.load_chunks(ring.loaded());
      c.load_ends<output_grain>(ring.loaded());
    }
    isa::mbarrier_arrive_expecting(ring.loaded(), bytes);
  }

  const PackedArguments& arguments_;
  int lane_;
  bool reads_operands_;
  bool reads_c_;
};

}  // namespace tgblas
