#include "tensor_map.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "global_memory.hpp"
#include "shared_memory.hpp"
#include "swizzle.hpp"
#include "violation.hpp"

namespace tgblas::isa::sim {
namespace {

// The last word of an encoded map. The spec itself fills the first.
constexpr std::uint64_t signature = 0x7467'626c'6173'746d;
static_assert(sizeof(TensorMapSpec) + sizeof signature <= sizeof(TensorMap));

// The part of one line of a box that is moved.
struct ClippedLine {
  std::byte* global = nullptr;
  std::int64_t offset = 0;  // in the line
  int bytes = 0;
};

// A load stops at the edge of the matrix. A store runs on to the end of the chunk that holds the edge.
ClippedLine clip(const BoxCopy& copy, int line, bool store) {
  const TensorMapSpec& map = copy.map;
  const std::int64_t strided = std::int64_t{copy.at.strided} + line;
  const std::int64_t start = copy.at.contiguous;
  const std::int64_t first = std::max<std::int64_t>(start, 0);
  const std::int64_t grain = store ? chunk_bytes / map.element_bytes : 1;
  const std::int64_t edge = ceil_div<std::int64_t>(map.extent.contiguous, grain) * grain;
  const std::int64_t end = std::min(start + map.box.contiguous, edge);
  if (strided < 0 || strided >= map.extent.strided || first >= end) return {};
  if (copy.layer < 0 || copy.layer >= map.layers) return {};
  // A map serves loads and stores alike, though its spec has a pointer to const.
  auto* data = static_cast<std::byte*>(const_cast<void*>(map.data));
  return {
      .global = data + copy.layer * map.layer_bytes + strided * map.pitch_bytes + first * map.element_bytes,
      .offset = (first - start) * map.element_bytes,
      .bytes = static_cast<int>((end - first) * map.element_bytes)};
}

std::byte* chunk_of(const BoxCopy& copy, SharedMemory& shared, int line, int offset) {
  return shared.at(chunk_address(copy, line * line_bytes(copy.map) + offset));
}

using LineBuffer = std::array<std::byte, 128>;

// Ties go to even.
void round_to_tf32(LineBuffer& line) {
  auto words = std::bit_cast<std::array<std::uint32_t, 32>>(line);
  for (std::uint32_t& bits : words) {
    const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
    bits = (is_nan ? 0x7fffffffU : bits + 0xfffU + (bits >> 13 & 1U)) & ~0x1fffU;
  }
  line = std::bit_cast<LineBuffer>(words);
}

}  // namespace

const char* broken_rule(const TensorMapSpec& spec) {
  const int size = spec.element_bytes;
  if (size != 1 && size != 2 && size != 4 && size != 8) return "an element has 1, 2, 4 or 8 bytes";
  if (spec.rounds_to_tf32 && size != 4) return "only floats are rounded";
  if (!spec.roams && (spec.data == nullptr || reinterpret_cast<std::uintptr_t>(spec.data) % 16 != 0)) {
    return "the data lies on a 16-byte boundary";
  }
  if (spec.extent.contiguous < 1 || spec.extent.strided < 1) return "the extent is at least 1 either way";
  if (spec.pitch_bytes % 16 != 0 || spec.pitch_bytes >= std::int64_t{1} << 40) {
    return "the pitch is a multiple of 16 below 2^40";
  }
  if (spec.layers < 1 || spec.layer_bytes < 0 || spec.layer_bytes % 16 != 0 ||
      spec.layer_bytes >= std::int64_t{1} << 40) {
    return "there is a layer, and layers are a multiple of 16 below 2^40 apart";
  }
  if (spec.pitch_bytes < std::int64_t{spec.extent.contiguous} * size) return "the pitch holds a whole line";
  if (std::min(spec.box.contiguous, spec.box.strided) < 1 ||
      std::max(spec.box.contiguous, spec.box.strided) > 256) {
    return "the box is 1 to 256 elements either way";
  }
  const int span = spec.swizzle_bytes;
  if (span != 32 && span != 64 && span != 128) return "the swizzle has 32, 64 or 128 bytes";
  if (line_bytes(spec) > span || line_bytes(spec) % chunk_bytes != 0)
    return "a line of the box is whole chunks of 16 bytes, and no longer than the swizzle";
  return nullptr;
}

SharedAddress chunk_address(const BoxCopy& copy, int byte) {
  const int span = copy.map.swizzle_bytes;
  return swizzled(copy.shared + byte / line_bytes(copy.map) * span + byte % line_bytes(copy.map), span);
}

TensorMap encode(const TensorMapSpec& spec) {
  TensorMap map{};
  std::memcpy(map.opaque.data(), &spec, sizeof spec);
  map.opaque.back() = signature;
  return map;
}

TensorMapSpec decode(const Thread& thread, const TensorMap& map, const char* instruction) {
  require_arch(thread, 90, instruction);
  if (map.opaque.back() != signature)
    fail(thread, instruction, " is given a tensor map that was never encoded");
  TensorMapSpec spec;
  std::memcpy(static_cast<void*>(&spec), map.opaque.data(), sizeof spec);
  return spec;
}

void check_box(const Thread& thread, const BoxCopy& copy, const char* instruction, bool store) {
  if (copy.shared % 128 != 0) {
    fail(thread, "misaligned ", instruction, ": shared address ", Hex{copy.shared},
         " is not a multiple of 128");
  }
  if (std::int64_t{copy.at.contiguous} * copy.map.element_bytes % 16 != 0) {
    fail(thread, "misaligned ", instruction, ": element ", copy.at.contiguous,
         " is not on a 16-byte boundary");
  }
  if (store && std::min(copy.at.contiguous, copy.at.strided) < 0) {
    fail(thread, instruction, " starts at a negative coordinate");
  }
  for (int line = 0; line < copy.map.box.strided; ++line) {
    const ClippedLine inside = clip(copy, line, store);
    if (inside.bytes > 0) check_global_access(thread, {instruction, inside.global, inside.bytes, 16, store});
  }
}

void load_box(const BoxCopy& copy, SharedMemory& shared) {
  for (int line = 0; line < copy.map.box.strided; ++line) {
    LineBuffer buffer{};
    const ClippedLine inside = clip(copy, line, /*store=*/false);
    std::copy_n(inside.global, inside.bytes, buffer.begin() + inside.offset);
    if (copy.map.rounds_to_tf32) round_to_tf32(buffer);
    for (int offset = 0; offset < line_bytes(copy.map); offset += chunk_bytes) {
      std::memcpy(chunk_of(copy, shared, line, offset), &buffer[offset], chunk_bytes);
    }
  }
}

void store_box(const BoxCopy& copy, SharedMemory& shared) {
  for (int line = 0; line < copy.map.box.strided; ++line) {
    LineBuffer buffer{};
    for (int offset = 0; offset < line_bytes(copy.map); offset += chunk_bytes) {
      std::memcpy(&buffer[offset], chunk_of(copy, shared, line, offset), chunk_bytes);
    }
    const ClippedLine inside = clip(copy, line, /*store=*/true);
    std::copy_n(buffer.begin() + inside.offset, inside.bytes, inside.global);
  }
}

}  // namespace tgblas::isa::sim
