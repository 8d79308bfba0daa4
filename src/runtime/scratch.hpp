// A context's own scratch memory. Each block of it belongs to one stream, or to one chain of nodes
// in one graph, whose order keeps its users apart. It changes hands only when that stream has finished
// with it, or that graph is gone. A stream that comes back for its block takes no lock and allocates nothing.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>

#include "isa/scratch_driver.hpp"
#include "runtime/slabs.hpp"

namespace tgblas {

struct alignas(64) ScratchBlock {
  static constexpr std::uint64_t nobody = 0;

  // Whoever sets this may use the rest. Two threads that enqueue on one stream could interleave
  // their kernels, so they cannot share a block.
  std::atomic<bool> claimed = false;
  std::atomic<bool> graph_is_gone = false;
  std::atomic<std::uint64_t> owner = nobody;

  bool in_graph = false;
  bool untracked = false;  // no event marks its last use, so it must stay with its stream
  isa::Stream stream = nullptr;
  isa::Event last_use = nullptr;
  isa::GraphNode last_node = nullptr;
  std::byte* data = nullptr;
  std::int64_t bytes = 0;
};

class Scratch {
 public:
  // Hold it until the last kernel that uses the block is enqueued.
  struct EndOfUse {
    void operator()(ScratchBlock* block) const;
  };
  using Lease = std::unique_ptr<ScratchBlock, EndOfUse>;

  // The most that one call may ask for. Several streams and graphs can then each have as much.
  static constexpr std::int64_t offer(std::int64_t cap) { return cap / 4; }

  // Null if it cannot be had now. `cap` is a whole number of MiB, and `bytes` at most offer(cap).
  Lease lend(std::int64_t bytes, isa::Stream stream, std::int64_t cap);

  // Returns unused memory to CUDA until at most `cap` bytes are held. It synchronises.
  void shrink_to(std::int64_t cap);

  [[nodiscard]] std::int64_t bytes_held() const { return slabs_.bytes_held(); }

 private:
  std::span<ScratchBlock> blocks() { return std::span(blocks_).first(block_count_); }
  ScratchBlock* claim_own(isa::Destination destination, isa::Stream stream, std::int64_t bytes);

  // These need the mutex.
  ScratchBlock* claim_vacant();
  std::byte* find_room(std::uint64_t owner, std::int64_t bytes, std::int64_t cap);
  void take_back_idle(std::optional<std::uint64_t> only_stream);

  std::array<ScratchBlock, 2048> blocks_;
  std::atomic<std::size_t> block_count_ = 0;  // that were ever used
  std::mutex mutex_;
  Slabs slabs_;
};

}  // namespace tgblas
