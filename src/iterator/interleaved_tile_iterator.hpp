// PredicatedTileIterator's job, for an int8 operand in one of cuBLASLt's interleaved orders.
#pragma once

#include <algorithm>

#include "isa.hpp"
#include "iterator/global_matrix.hpp"
#include "layout/interleaved_order.hpp"

namespace tgblas {

// The tile arrives crosswise, as any other would. The matrix's pitch leads from strip to strip, and
// it and the address are multiples of 16. A strip's padding may be read, but loads as zero.
template <class Map>
class InterleavedTileIterator {
  static constexpr int runs = Map::vector / interleaved_run;
  static_assert(Map::contiguous % strip_columns == 0, "advance() goes by whole strips");
  static_assert(Map::lines_per_pass % 32 == 0, "a thread's rows lie alike in their groups");

 public:
  using Vector = isa::Words<Map::vector>;
  using Fragment = std::array<Vector, Map::accesses>;

  TG_DEVICE InterleavedTileIterator(const GlobalMatrix& matrix, PitchLinear origin, int thread)
      : strip_bytes_(matrix.pitch_bytes), run_pitch_(run_pitch(matrix.interleave)) {
    const PitchLinear start = Map::start(thread);
    pointer_ =
        matrix.data + interleaved_offset(matrix.interleave, std::int64_t{origin.strided} + start.strided,
                                         std::int64_t{origin.contiguous} + start.contiguous, strip_bytes_);
    bytes_inside_ =
        std::clamp(matrix.extent.contiguous - origin.contiguous - start.contiguous, 0, int{Map::vector});
    rows_left_ = matrix.extent.strided - origin.strided - start.strided;
  }

  template <Rank rank>
  TG_DEVICE void advance() {
    static_assert(rank == Rank::contiguous);
    pointer_ += Map::contiguous / strip_columns * strip_bytes_;
  }

  [[nodiscard]] TG_DEVICE Fragment load() const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) {
      if (run_pitch_ == interleaved_run && bytes_inside(i) == Map::vector) {
        fragment[i] = isa::load_global<Vector>(address(i, 0));
        continue;
      }
      TG_UNROLL
      for (int run = 0; run < runs; ++run) {
        const int bytes = bytes_inside(i, run);
        if (bytes > 0)
          fragment[i][run] =
              isa::load_global<std::uint32_t>(address(i, run)) & ~0U >> 8 * (interleaved_run - bytes);
      }
    }
    return fragment;
  }

  template <class Target>
  TG_DEVICE void copy_async(const Target& target, isa::SharedAddress stage) const {
    if (run_pitch_ == interleaved_run) {
      TG_UNROLL
      for (int i = 0; i < Map::accesses; ++i)
        isa::cp_async<Map::vector>(target.address(stage, i), address(i, 0), bytes_inside(i));
      return;
    }
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) {
      TG_UNROLL
      for (int run = 0; run < runs; ++run)
        isa::cp_async<interleaved_run>(target.address(stage, i) + run * interleaved_run, address(i, run),
                                       bytes_inside(i, run));
    }
  }

  // OperandFeed's shortcut is never worth its test here.
  [[nodiscard]] TG_DEVICE bool is_interior() const { return false; }
  [[nodiscard]] TG_DEVICE Fragment load_unchecked() const { return load(); }

 private:
  [[nodiscard]] TG_DEVICE const std::byte* address(int access, int run) const {
    return pointer_ + Map::delta(access).strided * strip_columns + run * run_pitch_;
  }

  [[nodiscard]] TG_DEVICE int bytes_inside(int access) const {
    return Map::delta(access).strided < rows_left_ ? bytes_inside_ : 0;
  }

  [[nodiscard]] TG_DEVICE int bytes_inside(int access, int run) const {
    return std::clamp(bytes_inside(access) - run * interleaved_run, 0, int{interleaved_run});
  }

  const std::byte* pointer_ = nullptr;
  std::int64_t strip_bytes_;
  int run_pitch_;
  int bytes_inside_ = 0;  // of each of this thread's vectors
  int rows_left_ = 0;     // from this thread's first row to the edge
};

}  // namespace tgblas
