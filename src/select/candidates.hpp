// Every plan that would give the right result. choose() ranks them, and tests run them all.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <new>

#include "core/alignment.hpp"
#include "select/choose.hpp"

namespace tgblas {

// Whether the kernel takes the problem's types, ops, alignment and sizes, at the precision asked.
bool accepts(const KernelRow& kernel, const Problem& problem);

// Whether every pitch in bytes is an int, and so is every row and k of a tile that reaches past the edges.
bool counts_in_ints(const Problem& problem);

// Whether C's columns start and end on such boundaries. The entries of a pointer array are taken to.
inline bool columns_aligned(const Problem& problem, int bytes) {
  return lines_aligned(problem.pointer_arrays ? nullptr : problem.c,
                       (problem.ldc | problem.m) * size_of(problem.output), bytes);
}

// Whether they are made of the vectors in which the small and the skinny rows store.
inline bool has_whole_vectors(const Problem& problem) {
  return columns_aligned(problem, std::min(16, 4 * size_of(problem.output)));
}

// The driver keeps this much for each block, from sm_80 on.
inline constexpr int reserved_shared_bytes = 1024;

// Fewer are not worth a split's prologue.
inline constexpr int fewest_k_tiles_in_split = 4;

// Clusters of four leave some SMs empty, so other tiles suit them, and the search asks for them apart.
enum class Clusters : std::uint8_t { any, up_to_two, of_four };

// The ways to run one kernel, which differ in their clusters and in whether they split K.
class Schedules {
 public:
  Schedules(const KernelRow& kernel, const Problem& problem, const DeviceFacts& device, int sm_count,
            std::int64_t workspace_bytes = 0, Clusters clusters = Clusters::any);

  void add(const Schedule& schedule) {
    std::memcpy(&room_.at(count_++ * sizeof(Schedule)), &schedule, sizeof(Schedule));
  }

  [[nodiscard]] const Schedule* begin() const {
    return std::launder(reinterpret_cast<const Schedule*>(room_.data()));
  }
  [[nodiscard]] const Schedule* end() const { return begin() + count_; }

 private:
  void add_tiled(const KernelRow& kernel, const Problem& problem, const DeviceFacts& device, int sm_count,
                 std::int64_t workspace_bytes, Clusters clusters);

  // Schedules would be cleared first, which takes a twentieth of a search.
  alignas(Schedule) std::array<std::byte, 12 * sizeof(Schedule)> room_;
  std::size_t count_ = 0;
};

// The tiles of all the entries of C.
std::int64_t tile_count(const KernelRow& kernel, const Problem& problem);

// How many of `sm_count` SMs such clusters can fill.
int usable_sms(const DeviceFacts& device, int sm_count, Shape cluster);

// The blocks of this kernel that one SM holds at once.
int resident_blocks(const KernelRow& kernel, const DeviceFacts& device);

}  // namespace tgblas
