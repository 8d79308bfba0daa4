// Tensor maps, and the boxes that TMA moves by them.
#pragma once

#include "state.hpp"

namespace tgblas::isa::sim {

// The first rule of the encoder that `spec` breaks, or null.
const char* broken_rule(const TensorMapSpec& spec);

TensorMap encode(const TensorMapSpec& spec);

// Fails if `map` did not come from encode().
TensorMapSpec decode(const Thread& thread, const TensorMap& map, const char* instruction);

constexpr int line_bytes(const TensorMapSpec& spec) { return spec.box.contiguous * spec.element_bytes; }
constexpr int box_bytes(const TensorMapSpec& spec) { return line_bytes(spec) * spec.box.strided; }

// Where the chunk that starts at this byte of a box lies in shared memory. A line that is shorter than the
// swizzle leaves the rest of its room alone.
SharedAddress chunk_address(const BoxCopy& copy, int byte);

// Checks the alignment of the box, and its access to global memory.
void check_box(const Thread& thread, const BoxCopy& copy, const char* instruction, bool store);

void load_box(const BoxCopy& copy, SharedMemory& shared);
void store_box(const BoxCopy& copy, SharedMemory& shared);

}  // namespace tgblas::isa::sim
