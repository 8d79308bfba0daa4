// A crosswise f32 matrix whose values are cut into bf16 parts. A line holds the high parts of 32 values,
// their middle parts, their low parts, and so on for the next 32. To TMA and wgmma, that is a bf16 matrix
// of three times the depth.
#pragma once

#include <cstdint>

#include "core/shape.hpp"

namespace tgblas {

inline constexpr int float_parts = 3;
inline constexpr int parts_run = 32;  // Zeros fill the last.

// In bytes, from the start of the line.
constexpr std::int64_t part_offset(std::int64_t k, int part) {
  return ((k / parts_run * float_parts + part) * parts_run + k % parts_run) * 2;
}

constexpr std::int64_t parts_line_bytes(std::int64_t k) {
  return part_offset(ceil_div<std::int64_t>(k, parts_run) * parts_run, 0);
}

}  // namespace tgblas
