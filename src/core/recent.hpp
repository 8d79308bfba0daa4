// The recent results of a pure function. No thread ever waits for another: one that finds a slot in use goes
// without it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <initializer_list>

namespace tgblas {

// Its high bits are the well mixed ones.
constexpr std::uint64_t hash_of(std::initializer_list<std::int64_t> parts) {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  std::uint64_t hash = 0;
  for (const std::int64_t part : parts) hash = (hash + static_cast<std::uint64_t>(part)) * golden_ratio;
  return hash;
}

// Nobody may ask for the default Key.
template <class Key, class Value, int index_bits>
class Recent {
 public:
  // A new key's slot is in none of the CPU's caches. Its tag tells as much without it, and its lines then
  // arrive while the caller works out the value.
  [[nodiscard]] bool recall(std::uint64_t hash, const Key& key, Value& value) {
    Slot& slot = slots_[index_of(hash)];
    for (std::size_t line = 0; line < sizeof(Slot); line += cache_line)
      __builtin_prefetch(reinterpret_cast<const char*>(&slot) + line, 1);
    if (tags_[index_of(hash)].load(std::memory_order_relaxed) != tag_of(hash) || !slot.claim()) return false;
    const bool is_known = slot.key == key;
    if (is_known) value = slot.value;
    slot.release();
    return is_known;
  }

  void keep(std::uint64_t hash, const Key& key, const Value& value) {
    Slot& slot = slots_[index_of(hash)];
    if (!slot.claim()) return;
    slot.key = key;
    slot.value = value;
    tags_[index_of(hash)].store(tag_of(hash), std::memory_order_relaxed);
    slot.release();
  }

 private:
  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t count = std::size_t{1} << index_bits;

  struct alignas(cache_line) alignas(Value) Slot {
    Value value{};
    Key key{};
    std::atomic_flag in_use;

    [[nodiscard]] bool claim() { return !in_use.test_and_set(std::memory_order_acquire); }
    void release() { in_use.clear(std::memory_order_release); }
  };

  static constexpr std::size_t index_of(std::uint64_t hash) { return hash >> (64 - index_bits); }
  static constexpr std::uint8_t tag_of(std::uint64_t hash) { return hash >> (56 - index_bits) & 0xffU; }

  std::array<Slot, count> slots_{};
  std::array<std::atomic<std::uint8_t>, count> tags_{};
};

}  // namespace tgblas
