// Tensor maps, and the boxes that TMA moves by them.
#pragma once

#include "state.hpp"

namespace tgblas::isa::sim {

// The first rule of the encoder that `spec` breaks, or null.
const char* broken_rule(const TensorMapSpec& spec);

TensorMap encode(const TensorMapSpec& spec);

// Fails if `map` did not come from encode().
TensorMapSpec decode(const Thread& thread, const TensorMap& map, const char* instruction);

// A box fills this many consecutive bytes of shared memory.
constexpr int box_bytes(const TensorMapSpec& spec) { return spec.swizzle_bytes * spec.box.strided; }

// Checks the alignment of the box, and its access to global memory.
void check_box(const Thread& thread, const BoxCopy& copy, const char* instruction, bool store);

void load_box(const BoxCopy& copy, SharedMemory& shared);
void store_box(const BoxCopy& copy, SharedMemory& shared);

}  // namespace tgblas::isa::sim
