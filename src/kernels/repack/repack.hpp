// The fastest kernels need the lines of A and B on 16-byte boundaries. A repacking plan copies an
// operand that is not so aligned into scratch, and multiplies the copy. When the scratch cannot hold
// it all, the plan goes through C in slices, and copies only what each slice needs. The copy may
// also transpose an operand, or cut its floats into parts.
#pragma once

#include <algorithm>
#include <bit>
#include <string_view>

#include "core/problem.hpp"
#include "isa/driver.hpp"
#include "layout/parts_layout.hpp"

namespace tgblas {

// What a copy makes of an operand.
enum class Packing : std::uint8_t {
  aligned,    // the same lines
  crosswise,  // the transpose of a congruous operand, for wgmma on tf32 or int8
  parts,      // of floats, to emulate f32; see layout/parts_layout.hpp
};

struct Repack {
  bool a = false;
  bool b = false;
  Packing packing_a = Packing::aligned;
  Packing packing_b = Packing::aligned;

  // The size of a slice. Those at the edges of C may be smaller.
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t batch = 0;

  // The scratch holds the copy of A, then that of B, then the partial sums of a split K.
  std::int64_t a_bytes = 0;
  std::int64_t b_bytes = 0;

  // What the plan was chosen under, because a smaller slice gets a kernel of its own.
  int sm_count_target = 0;
  std::string_view kernel{};

  [[nodiscard]] constexpr bool copies() const { return a || b; }
  [[nodiscard]] constexpr std::int64_t bytes() const { return a_bytes + b_bytes; }
};

// The shape of an operand's copy. No line straddles more cache lines than it must.
struct PackedOperand {
  static constexpr std::int64_t cache_line_bytes = 128;
  static constexpr std::int64_t sector_bytes = 32;

  Major major;
  std::int64_t line_bytes;
  std::int64_t pitch_bytes;
  std::int64_t lines;
  std::int64_t entries;  // 1 if the whole batch shares one matrix

  // `rows` is m for A, and n for B.
  constexpr PackedOperand(const Problem& problem, const Operand& operand, std::int64_t rows,
                          Packing packing = Packing::aligned)
      : major(packing == Packing::aligned ? operand.major : Major::crosswise),
        line_bytes(packing == Packing::parts
                       ? parts_line_bytes(problem.k)
                       : (major == Major::congruous ? rows : problem.k) * size_of(problem.input)),
        pitch_bytes(pitch_for(line_bytes)),
        lines(major == Major::congruous ? problem.k : rows),
        entries(operand.entries.stride == 0 ? 1 : problem.batch) {}

  [[nodiscard]] constexpr std::int64_t entry_bytes() const { return pitch_bytes * lines; }

  // Up to where the next part of the scratch may start.
  [[nodiscard]] constexpr std::int64_t bytes() const {
    return ceil_div<std::int64_t>(entry_bytes() * entries, 256) * 256;
  }

 private:
  static constexpr std::int64_t pitch_for(std::int64_t bytes) {
    if (bytes > cache_line_bytes) return ceil_div(bytes, cache_line_bytes) * cache_line_bytes;
    return static_cast<std::int64_t>(
        std::bit_ceil(static_cast<std::uint64_t>(std::max(bytes, sector_bytes))));
  }
};

// Slices along K add up in C, which rounds no more than a sum of floats does. But the later ones need a beta
// of 1, and an activation would have to wait for the last.
constexpr bool can_slice_along_k(const Problem& problem) {
  return problem.output == DataType::f32 && !problem.scalars.on_device && !problem.fusion.is_elaborate() &&
         problem.fusion.activation == Activation::none;
}

// All the slices that start at this k.
inline Problem layer_of_slices(Problem problem, const Repack& repack, std::int64_t first_k) {
  static constexpr float one = 1;
  for (Operand* operand : {&problem.a, &problem.b}) {
    const std::int64_t elements = first_k * (operand->major == Major::congruous ? operand->ld : 1);
    operand->data = static_cast<const std::byte*>(operand->data) + elements * size_of(problem.input);
  }
  problem.k = std::min(repack.k, problem.k - first_k);
  if (first_k > 0) {
    problem.scalars.beta = &one;
    problem.fusion = {};
  }
  return problem;
}

// The slice that starts at these indices, with its operands where the caller has them.
inline Problem slice_of(Problem problem, const Repack& repack, std::int64_t row, std::int64_t column,
                        std::int64_t entry) {
  const auto skip = [&](Operand& operand, std::int64_t rows) {
    const std::int64_t elements =
        entry * operand.entries.stride + rows * (operand.major == Major::congruous ? 1 : operand.ld);
    operand.data = static_cast<const std::byte*>(operand.data) + elements * size_of(problem.input);
  };
  skip(problem.a, row);
  skip(problem.b, column);
  problem.c = static_cast<std::byte*>(problem.c) +
              (entry * problem.c_entries.stride + column * problem.ldc + row) * size_of(problem.output);
  problem.fusion = fusion_from(problem, row, column, entry);
  problem.m = std::min(repack.m, problem.m - row);
  problem.n = std::min(repack.n, problem.n - column);
  problem.batch = std::min(repack.batch, problem.batch - entry);
  // As in normalise(): a stride that is never taken must not count against the alignment.
  if (problem.batch == 1) problem.fusion.source.stride = problem.fusion.aux.stride = 0;
  return problem;
}

// The same slice, as the GEMM kernel sees it after the copy.
inline Problem repacked(Problem slice, const Repack& repack, const void* scratch) {
  const auto redirect = [&](Operand& operand, std::int64_t rows, Packing packing, std::int64_t offset) {
    const PackedOperand packed(slice, operand, rows, packing);
    operand.major = packed.major;
    operand.data = static_cast<const std::byte*>(scratch) + offset;
    operand.ld = packed.pitch_bytes / size_of(slice.input);
    operand.entries.stride = packed.entries > 1 ? packed.entry_bytes() / size_of(slice.input) : 0;
  };
  if (repack.a) redirect(slice.a, slice.m, repack.packing_a, 0);
  if (repack.b) redirect(slice.b, slice.n, repack.packing_b, repack.a_bytes);
  return slice;
}

// Where to copy each operand of a slice. Null leaves one out.
struct CopyTargets {
  void* a = nullptr;
  void* b = nullptr;
};

// So that an int counts the chunks.
inline constexpr std::int64_t largest_copy_bytes = std::int64_t{1} << 33;

// So that an int counts the parts of a line.
inline constexpr std::int64_t longest_turned_side = std::int64_t{1} << 29;

// One launch, for at least one operand.
MaybeError copy_operands(const Problem& slice, CopyTargets targets, isa::Stream stream,
                         bool dependent = false);

// The same for the other two packings.
MaybeError turn_operands(const Problem& slice, Packing packing, CopyTargets targets, isa::Stream stream,
                         bool dependent = false);

// Whichever of the two each operand needs.
inline MaybeError pack_operands(const Problem& slice, const Repack& repack, CopyTargets targets,
                                isa::Stream stream, bool dependent) {
  for (const Packing packing : {Packing::aligned, Packing::crosswise, Packing::parts}) {
    const CopyTargets these{.a = repack.packing_a == packing ? targets.a : nullptr,
                            .b = repack.packing_b == packing ? targets.b : nullptr};
    if (these.a == nullptr && these.b == nullptr) continue;
    if (auto error = packing == Packing::aligned ? copy_operands(slice, these, stream, dependent)
                                                 : turn_operands(slice, packing, these, stream, dependent))
      return error;
  }
  return {};
}

}  // namespace tgblas
