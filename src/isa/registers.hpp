// The values that instructions take and give, shared by ptx/ and sim/.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "core/data_type.hpp"
#include "core/shape.hpp"

namespace tgblas::isa {

// A byte address in the block's shared memory.
using SharedAddress = std::uint32_t;

template <int count>
using Registers = std::array<std::uint32_t, count>;

// What one memory instruction moves. Narrower elements are packed, the first in the low bits.
template <class T, int count>
struct alignas(sizeof(T) * count) Vector : std::array<T, count> {};

template <int bytes>
using Words = Vector<std::uint32_t, bytes / 4>;

// One lane's `count` sums. Halves come two to a register.
template <class Sum, int count>
using SumRegisters =
    std::conditional_t<std::is_same_v<Sum, Half>, Registers<count / 2>, std::array<Sum, count>>;

// One lane's share of a `rows` x `depth` operand of mma.sync. A double is two registers, low word first.
template <class Input, int rows, int depth>
using OperandRegisters = Registers<rows * depth * bytes_of<Input> / (4 * warp_size)>;

// When L2 gives up the lines that a store has written. It is only a hint.
enum class Eviction : std::uint8_t { in_turn, first };

// The 128 opaque bytes that describe a matrix to TMA.
struct alignas(128) TensorMap {
  std::array<std::uint64_t, 16> opaque;
};

}  // namespace tgblas::isa
