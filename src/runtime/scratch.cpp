#include "runtime/scratch.hpp"

#include <algorithm>
#include <bit>

namespace tgblas {
namespace {

constexpr std::int64_t smallest_block = 256 << 10;
constexpr std::int64_t smallest_slab = 2 << 20;

std::uint64_t owner_for(isa::Destination destination) {
  return destination.id * 2 + (destination.is_graph ? 2 : 1);
}

// Sizes double, so that an owner whose needs grow comes back only a few times.
std::int64_t rounded_size(std::int64_t bytes, std::int64_t cap) {
  return std::min(static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(bytes))),
                  Scratch::offer(cap));
}

bool try_claim(ScratchBlock& block) { return !block.claimed.exchange(true, std::memory_order_acquire); }
void unclaim(ScratchBlock& block) { block.claimed.store(false, std::memory_order_release); }

bool is_idle(const ScratchBlock& block) {
  return block.in_graph ? block.graph_is_gone.load() : !block.untracked && isa::has_happened(block.last_use);
}

// A capture can rewire a stream, so sharing one proves no order. It only spares most of the searches.
bool is_ordered_after_last_use(ScratchBlock& block, isa::Stream stream) {
  if (!block.in_graph) return true;
  if (block.stream != stream || block.last_node == nullptr) return false;
  // A search that fails is a long one, and is not made again.
  if (!isa::comes_after(stream, block.last_node)) block.last_node = nullptr;
  return block.last_node != nullptr;
}

}  // namespace

// The stream may be destroyed at any time after this call, so it cannot be asked later.
void Scratch::EndOfUse::operator()(ScratchBlock* block) const {
  if (block->in_graph) {
    block->last_node = isa::last_node(block->stream);
  } else {
    block->untracked = !isa::record_event(block->last_use, block->stream);
  }
  unclaim(*block);
}

Scratch::Lease Scratch::lend(std::int64_t bytes, isa::Stream stream, std::int64_t cap) {
  const std::optional<isa::Destination> destination = isa::destination_of(stream);
  if (!destination) return {};
  if (ScratchBlock* block = claim_own(*destination, stream, bytes)) return Lease(block);

  const std::scoped_lock lock(mutex_);
  // Another thread may have had the block claimed, just to see whether it was idle.
  if (ScratchBlock* block = claim_own(*destination, stream, bytes)) return Lease(block);
  const std::uint64_t owner = owner_for(*destination);
  const std::int64_t size = rounded_size(std::max(bytes, smallest_block), cap);
  std::byte* const data = find_room(owner, size, cap);
  if (data == nullptr) return {};
  ScratchBlock* const block = claim_vacant();
  if (block == nullptr) {
    slabs_.give_back(data);
    return {};
  }
  block->owner = owner;
  block->in_graph = destination->is_graph;
  block->graph_is_gone = false;
  block->stream = stream;
  block->last_node = nullptr;
  block->data = data;
  block->bytes = size;
  if (!block->in_graph || isa::release_with_graph(stream, block->graph_is_gone)) return Lease(block);
  unclaim(*block);
  return {};
}

void Scratch::shrink_to(std::int64_t cap) {
  const std::scoped_lock lock(mutex_);
  if (bytes_held() <= cap) return;
  take_back_idle({});
  slabs_.shrink_to(cap);
}

ScratchBlock* Scratch::claim_own(isa::Destination destination, isa::Stream stream, std::int64_t bytes) {
  const std::uint64_t owner = owner_for(destination);
  for (ScratchBlock& block : blocks()) {
    if (block.owner.load(std::memory_order_relaxed) != owner || !try_claim(block)) continue;
    if (block.owner == owner && block.bytes >= bytes && is_ordered_after_last_use(block, stream)) {
      block.stream = stream;  // A default stream has two names.
      return &block;
    }
    unclaim(block);
  }
  return nullptr;
}

ScratchBlock* Scratch::claim_vacant() {
  if (block_count_ == blocks_.size()) take_back_idle({});
  for (ScratchBlock& block : blocks()) {
    if (block.owner == ScratchBlock::nobody && try_claim(block)) return &block;
  }
  if (block_count_ == blocks_.size()) return nullptr;
  blocks_[block_count_].claimed = true;
  return &blocks_[block_count_++];
}

// Other streams' blocks come last: streams that take turns would keep taking them from each other.
std::byte* Scratch::find_room(std::uint64_t owner, std::int64_t bytes, std::int64_t cap) {
  take_back_idle(owner);
  if (std::byte* data = slabs_.take(bytes)) return data;

  // Slabs double too, so that small ones cannot fill the cap.
  const std::int64_t slab =
      std::min(rounded_size(std::max({bytes, bytes_held(), smallest_slab}), cap), cap - bytes_held());
  const bool has_grown = slab >= bytes && (slabs_.add_slab(slab) || (bytes < slab && slabs_.add_slab(bytes)));
  if (!has_grown) take_back_idle({});
  return slabs_.take(bytes);
}

// From all graphs, and from one stream or all.
void Scratch::take_back_idle(std::optional<std::uint64_t> only_stream) {
  for (ScratchBlock& block : blocks()) {
    const std::uint64_t owner = block.owner;
    const bool is_wanted = block.in_graph || owner == only_stream.value_or(owner);
    if (owner == ScratchBlock::nobody || !is_wanted || !try_claim(block)) continue;
    if (is_idle(block)) {
      slabs_.give_back(block.data);
      block.owner = ScratchBlock::nobody;
    }
    unclaim(block);
  }
}

}  // namespace tgblas
