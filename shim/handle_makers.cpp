// A hash table of linked slots. A slot is reused but never unlinked, so readers need no protection.
#include "shim/handle_makers.hpp"

#include <array>
#include <atomic>
#include <cstdint>

#include "core/recent.hpp"

namespace tgblas::shim {
namespace {

struct Slot {
  std::atomic<const void*> handle;          // null while the slot is free
  std::atomic<const CublasLibrary*> maker;  // null until whoever claimed the slot has filled it
  Slot* next;
  std::atomic<void*> workspace = nullptr;
  std::atomic<std::int64_t> workspace_bytes = 0;
  std::atomic<cudaStream_t> workspace_stream = nullptr;
};

std::atomic<Slot*>& chain_of(const void* handle) {
  constexpr int index_bits = 8;
  static constinit std::array<std::atomic<Slot*>, 1 << index_bits> chains{};
  return chains[hash_of({reinterpret_cast<std::intptr_t>(handle)}) >> (64 - index_bits)];
}

}  // namespace

void remember_maker(const void* handle, const CublasLibrary& maker) {
  std::atomic<Slot*>& chain = chain_of(handle);
  for (Slot* slot = chain; slot != nullptr; slot = slot->next) {
    const void* none = nullptr;
    if (slot->handle.compare_exchange_strong(none, handle)) {
      slot->maker = &maker;
      return;
    }
  }
  auto* const slot = new Slot{.handle = handle, .maker = &maker, .next = chain};
  while (!chain.compare_exchange_weak(slot->next, slot)) {
  }
}

// Two threads that meet a handle at once both remember it, so there may be more than one slot.
void forget_maker(const void* handle) {
  for (Slot* slot = chain_of(handle); slot != nullptr; slot = slot->next) {
    if (slot->handle != handle) continue;
    slot->workspace_bytes = 0;
    slot->maker = nullptr;
    slot->handle = nullptr;
  }
}

const CublasLibrary* remembered_maker(const void* handle) {
  for (const Slot* slot = chain_of(handle); slot != nullptr; slot = slot->next) {
    if (slot->handle != handle) continue;
    if (const CublasLibrary* maker = slot->maker) return maker;
  }
  return nullptr;
}

void remember_workspace(const void* handle, const Workspace& workspace, cudaStream_t stream) {
  for (Slot* slot = chain_of(handle); slot != nullptr; slot = slot->next) {
    if (slot->handle != handle) continue;
    slot->workspace.store(workspace.data, std::memory_order_relaxed);
    slot->workspace_bytes.store(workspace.bytes, std::memory_order_relaxed);
    slot->workspace_stream.store(stream, std::memory_order_relaxed);
  }
}

Workspace remembered_workspace(const void* handle, cudaStream_t stream) {
  for (const Slot* slot = chain_of(handle); slot != nullptr; slot = slot->next) {
    if (slot->handle == handle && slot->workspace_stream == stream && slot->workspace_bytes > 0) {
      return {slot->workspace, slot->workspace_bytes};
    }
  }
  return {};
}

}  // namespace tgblas::shim
