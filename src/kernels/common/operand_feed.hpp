// One thread's part in bringing an operand's tiles from global to shared memory.
#pragma once

#include "iterator/interleaved_tile_iterator.hpp"
#include "iterator/predicated_tile_iterator.hpp"
#include "iterator/regular_tile_iterator.hpp"
#include "kernels/config.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

// request() starts a tile on its way, and deliver() completes the oldest. With cp.async, several
// tiles can be in flight. Without, one waits in registers.
template <GemmConfig config, class Layout, int threads>
class OperandFeed {
  using T = TypeOf<config.input>;
  static constexpr int vector = 16 / Layout::element_bytes;  // A layout may widen the elements.
  using Map = ThreadMap<pitch_linear(Layout::major, Layout::rows, Layout::depth), threads, vector>;
  template <bool aligned>
  using GlobalIterator = std::conditional_t<config.form == Form::interleaved, InterleavedTileIterator<Map>,
                                            PredicatedTileIterator<T, Map, aligned>>;
  using Source = GlobalIterator<config.needs_alignment>;

  // Without tensor cores, every instruction that tests an edge takes the place of a multiply-add.
  static constexpr bool has_shortcut = config.family == Family::simt && config.arch < 80;

  // Such a kernel may start early, and waits at its first load for the one before it.
  static constexpr bool is_dependent = config.form == Form::skinny && config.arch >= 90;

 public:
  static constexpr bool has_cp_async = config.arch >= 80;

  // The last tile along K is the only one that may be cut short. It is requested first, here, so
  // that the main loop has no edge to test and every vector stays aligned. It also holds the end of the
  // matrix, past which not even an aligned kernel may read.
  TG_DEVICE OperandFeed(const GlobalMatrix& matrix, int first_row, int k_tiles,
                        isa::SharedAddress first_stage)
      : source_(matrix, pitch_linear(Layout::major, first_row, 0), isa::thread_index()),
        target_(isa::thread_index()),
        conjugate_(matrix.conjugate),
        takes_shortcut_(has_shortcut && isa::pinned(source_.is_interior() ? 1 : 0) != 0) {
    const PitchLinear residue = pitch_linear(Layout::major, first_row, (k_tiles - 1) * Layout::depth);
    const GlobalIterator<false> last(matrix, residue, isa::thread_index());
    if constexpr (is_dependent) {
      isa::wait_for_prior_grid();
      isa::release_next_grid();
    }
    fetch(last, first_stage);
  }

  TG_DEVICE void request(isa::SharedAddress stage) {
    if (has_shortcut && takes_shortcut_) {
      in_flight_ = source_.load_unchecked();
    } else {
      fetch(source_, stage);
    }
    source_.template advance<rank_of_k(Layout::major)>();
  }

  TG_DEVICE void deliver(isa::SharedAddress stage) const {
    if constexpr (is_complex_v<T> && !has_cp_async) {
      // Without a branch, ptxas flips the signs right after the request, and waits there for the tile.
      if (conjugate_) return target_.template store<true>(stage, in_flight_);
    }
    if constexpr (!has_cp_async) target_.store(stage, in_flight_);
  }

 private:
  template <class Iterator>
  TG_DEVICE void fetch(const Iterator& source, isa::SharedAddress stage) {
    if constexpr (has_cp_async) {
      source.copy_async(target_, stage);
    } else {
      in_flight_ = source.load();
    }
  }

  Source source_;
  RegularTileIterator<Layout, Map> target_;
  bool conjugate_;
  bool takes_shortcut_;
  typename Source::Fragment in_flight_{};
};

}  // namespace tgblas
