// Device memory, taken from CUDA in a few large slabs and dealt out in ranges. Freeing would
// synchronise, so a range that comes back is only dealt out again. One thread at a time.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace tgblas {

class Slabs {
 public:
  Slabs() = default;
  Slabs(const Slabs&) = delete;
  Slabs& operator=(const Slabs&) = delete;
  ~Slabs();

  // Null if no slab has room. `bytes` is a multiple of 256.
  std::byte* take(std::int64_t bytes);
  void give_back(std::byte* range);

  // Whether CUDA had the memory.
  bool add_slab(std::int64_t bytes);

  // Frees unused slabs until at most `limit` bytes are held. It synchronises.
  void shrink_to(std::int64_t limit);

  // Any thread may ask.
  [[nodiscard]] std::int64_t bytes_held() const { return bytes_held_; }

 private:
  struct Slab {
    std::byte* data = nullptr;
    std::int64_t bytes = 0;
    std::map<std::byte*, std::int64_t> taken{};  // the sizes of ranges, by their start
  };

  std::vector<Slab> slabs_;  // the smallest first, so that small ranges leave the large ones whole
  std::atomic<std::int64_t> bytes_held_ = 0;
};

}  // namespace tgblas
