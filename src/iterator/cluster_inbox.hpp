// Where the blocks of a cluster leave their sums for each other.
#pragma once

#include "iterator/sum_staging.hpp"

namespace tgblas {

// Every block has the same run of 16-byte vectors, and adds up one share of it. Its inbox is an
// mbarrier, and then that share from each block in the order of their ranks.
//
// Vectors are sent, not fetched. That takes one trip between SMs, where fetching would take a
// barrier, a trip there and back, and a second barrier before any block may exit.
class ClusterInbox {
 public:
  static constexpr int bytes_for(int vectors) { return (1 + vectors + largest_cluster) * 16; }

  TG_DEVICE ClusterInbox(isa::SharedAddress address, int vectors, int blocks, int rank)
      : address_(address),
        blocks_(blocks),
        rank_(rank),
        share_(static_cast<int>(static_cast<unsigned>(vectors + blocks - 1) / static_cast<unsigned>(blocks))),
        reciprocal_((1U << reciprocal_bits) / static_cast<unsigned>(share_) + 1),
        end_(std::min(first() + share_, vectors)) {}

  [[nodiscard]] TG_DEVICE bool is_used() const { return blocks_ > 1; }

  // The vectors that this block adds up.
  [[nodiscard]] TG_DEVICE int first() const { return rank_ * share_; }
  [[nodiscard]] TG_DEVICE int end() const { return end_; }

  // By one thread, before the cluster meets.
  TG_DEVICE void open() const {
    isa::mbarrier_init(address_, 1);
    isa::mbarrier_arrive_expecting(address_, std::max(end_ - first(), 0) * blocks_ * 16);
    isa::mbarrier_publish();
  }

  TG_DEVICE void send(int index, const isa::Words<16>& words) const {
    const auto owner = static_cast<int>(static_cast<unsigned>(index) * reciprocal_ >> reciprocal_bits);
    isa::send_to_block(owner, slot(rank_, index - owner * share_), words, address_);
  }

  // Waits for all the senders. All the loads come before the first addition, so that their latencies overlap.
  template <class Value>
  [[nodiscard]] TG_DEVICE std::array<Value, 16 / bytes_of<Value>> sum(int index) const {
    const isa::SharedAddress from_first = slot(0, index - first());
    std::array<isa::Words<16>, largest_cluster> parts{};
    isa::mbarrier_wait(address_, 0);
    TG_UNROLL
    for (int sender = 0; sender < largest_cluster; ++sender) {
      if (sender < blocks_)
        parts[sender] = isa::load_shared<isa::Words<16>>(from_first + sender * share_ * 16);
    }
    std::array<Value, 16 / bytes_of<Value>> total{};
    TG_UNROLL
    for (int sender = 0; sender < largest_cluster; ++sender) add_vector(total, parts[sender], sender == 0);
    return total;
  }

 private:
  // Dividing by the share is then exact for up to 2^13 vectors.
  static constexpr int reciprocal_bits = 26;

  [[nodiscard]] TG_DEVICE isa::SharedAddress slot(int sender, int within) const {
    return address_ + (1 + sender * share_ + within) * 16;
  }

  isa::SharedAddress address_;
  int blocks_;
  int rank_;
  int share_;
  unsigned reciprocal_;
  int end_;
};

}  // namespace tgblas
