// The host's side of the machine. ptx/driver.cpp asks CUDA; sim/ plays the part.
#pragma once

#include <cstdint>
#include <optional>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/shape.hpp"
#include "isa/registers.hpp"

namespace tgblas::isa {

using Stream = void*;
using KernelEntry = const void*;  // from entry_of<kernel>()

// Grids, clusters and blocks are one-dimensional.
struct LaunchShape {
  int blocks = 1;
  int threads = warp_size;
  int shared_bytes = 0;
  int cluster_size = 1;
  bool dependent = false;  // may start early, so the kernel calls wait_for_prior_grid()
};

// Loads give zeros outside the extent. Stores are clipped to its lines, but along a line only to
// whole 16-byte chunks: where the edge falls inside a chunk, they overwrite the rest of it.
struct TensorMapSpec {
  const void* data = nullptr;    // on a 16-byte boundary
  std::int64_t pitch_bytes = 0;  // a multiple of 16
  int element_bytes = 0;
  PitchLinear extent;            // of the matrix
  PitchLinear box;               // what one instruction moves, at most 256 either way
  int swizzle_bytes = 0;         // 32, 64 or 128: the room that each line of the box takes
  int layers = 1;                // matrices of this shape, of which a box takes one
  std::int64_t layer_bytes = 0;  // from each to the next: a multiple of 16, and 0 repeats the first
  bool roams = false;            // see roaming_map.hpp. It has no data or layers
  bool rounds_to_tf32 = false;   // floats that it loads, to the nearest

  constexpr bool operator==(const TensorMapSpec&) const = default;
};

// Never reused within a process. Makes the primary context current if the thread has none.
MaybeError current_context_id(std::uint64_t& id);

// The same, but nothing if the thread has none.
std::optional<std::uint64_t> bound_context_id();

MaybeError query_current_device(DeviceFacts& facts);

// Needed once per context before a kernel may use more than 48 KiB.
MaybeError allow_shared_bytes(KernelEntry kernel, int bytes);

MaybeError encode_tensor_map(const TensorMapSpec& spec, TensorMap& map);

// A kernel has one parameter, a struct; `arguments` points to it.
MaybeError launch(KernelEntry kernel, const LaunchShape& shape, const void* arguments, Stream stream);

// Between the host and the device, either way. All in bytes, and no pitch is shorter than a line.
struct LineCopy {
  const void* from = nullptr;
  std::int64_t from_pitch = 0;
  void* to = nullptr;
  std::int64_t to_pitch = 0;
  std::int64_t line_bytes = 0;
  std::int64_t lines = 0;
};

// With no stream, the host's memory is free to use on return.
MaybeError copy_lines(const LineCopy& copy, std::optional<Stream> stream);

}  // namespace tgblas::isa
