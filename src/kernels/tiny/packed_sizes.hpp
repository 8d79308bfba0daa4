// What fits in a stage of a packed kernel.
#pragma once

#include "kernels/tiny/portion.hpp"

namespace tgblas {

inline constexpr int packed_threads = tiny_threads + warp_size;
inline constexpr int packed_shared_bytes = 227 * 1024;  // at most
inline constexpr int longest_packed_side = 128;

inline RowColumn extent_of(const Problem& problem) {
  return {static_cast<int>(problem.m), static_cast<int>(problem.n)};
}

// A stage starts with two mbarriers and a record for each entry. The matrices follow.
inline constexpr int packed_record_bytes = 32;
constexpr int packed_header_bytes(int entries) { return 16 + entries * packed_record_bytes; }

// What an entry takes of a stage.
inline int packed_entry_bytes(const Problem& problem) {
  const auto slot = [](std::int64_t elements, DataType type) {
    return packed_slot_bytes(static_cast<int>(elements) * size_of(type));
  };
  return packed_record_bytes + slot(problem.m * problem.k, problem.input) +
         slot(problem.n * problem.k, problem.input) + slot(problem.m * problem.n, problem.output);
}

// With one entry for each worker.
inline int least_packed_stage_bytes(const GemmConfig& config, const Problem& problem) {
  return packed_header_bytes(0) + entries_at_once(config, extent_of(problem)) * packed_entry_bytes(problem);
}

// The most that fit in a stage and give every worker the same number.
inline int packed_entries(const GemmConfig& config, const Problem& problem, int stage_bytes) {
  const int round = entries_at_once(config, extent_of(problem));
  const int fitting = (stage_bytes - packed_header_bytes(0)) / packed_entry_bytes(problem);
  return std::min(fitting, most_packed_entries) / round * round;
}

}  // namespace tgblas
