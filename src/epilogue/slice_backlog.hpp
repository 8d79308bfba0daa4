// A warpgroup's finished tile, on its way to C.
#pragma once

#include "epilogue/team.hpp"
#include "iterator/regular_tile_iterator.hpp"
#include "iterator/scattering_tile_iterator.hpp"
#include "iterator/slice_iterator.hpp"
#include "iterator/with_constant.hpp"

namespace tgblas {

// It holds the tile in registers of its own, which frees the accumulators. The slices can then leave one
// by one while the tensor cores are already at work on the next tile.
//
// Each goes through one of `buffers` buffers in shared memory, and from there by TMA or, if it
// `scatters`, by the warpgroup's own stores where TMA cannot reach C. `Destination` knows which.
// In a hurry, `together` of them share a fence and a barrier.
template <class Slices, int buffers, int spare_registers, bool scatters, class Destination, int together = 1>
class SliceBacklog {
  using Layout = typename Slices::Layout;
  static_assert(buffers >= 2 * together);

 public:
  // The first ones. Those that the registers cannot hold must leave at once.
  static constexpr int held_slices = std::min(Slices::slices, spare_registers / slice_words);
  static_assert(held_slices == Slices::slices || !scatters);

  TG_DEVICE SliceBacklog(Destination c, EpilogueTeam team)
      : c_(c),
        slices_(team.thread, c.is_turned()),
        barrier_(team.barrier),
        ring_(team.staging),
        in_first_warp_(isa::broadcast(team.thread) == 0) {}

  [[nodiscard]] TG_DEVICE bool has_slices() const { return slices_left_ > 0; }

  // The last slice that is left or, if there is nothing to wait for between them, maybe all.
  TG_DEVICE void send(bool hurries) {
    if (hurries && by_tma_) return is_turned() ? send_all<true>() : send_all<false>();
    with_constant<held_slices>(--slices_left_, [&](auto slice) { stage(words_of(slice), is_turned()); });
    if (by_tma_) {
      send_by_tma(c_.map(), origin(slices_left_, is_turned()));
    } else if constexpr (scatters) {
      scatter(slices_left_);
    }
  }

  // Shared memory must outlive TMA's reads.
  TG_DEVICE void finish() {
    TG_NO_UNROLL
    while (has_slices()) send(true);
    isa::tma_store_wait<0>();
  }

 protected:
  TG_DEVICE void expect_layer(int layer) { c_.expect(layer); }

  // Slices of the tile before must all have left.
  TG_DEVICE void begin(RowColumn tile, int layer) {
    c_.select(layer);
    tile_ = tile;
    slices_left_ = std::min(slices_inside(), int{held_slices});
    by_tma_ = !scatters || c_.takes_tma();
  }

  [[nodiscard]] TG_DEVICE const Destination& c() const { return c_; }
  [[nodiscard]] TG_DEVICE const Slices& slices() const { return slices_; }
  [[nodiscard]] TG_DEVICE SliceWords& held(int slice) { return held_[slice]; }

  // To any matrix of C's size and type.
  TG_DEVICE void send_now(const isa::TensorMap& map, int slice, const SliceWords& words) {
    if (slice >= slices_inside()) return;
    stage(words, false);
    send_by_tma(map, Slices::origin(tile_, slice));
  }

 private:
  static constexpr bool is_narrow = Layout::element_bytes == 2;
  static constexpr int half_slice = Slices::columns / 2;

  [[nodiscard]] TG_DEVICE bool is_turned() const { return is_narrow && c_.is_turned(); }
  [[nodiscard]] TG_DEVICE int slices_inside() const {
    return Slices::slices_inside(tile_, c_.matrix().extent, c_.width());
  }

  // A slice in whose middle the tile ends is moved back to end there, and repeats half of the one before.
  [[nodiscard]] TG_DEVICE bool is_moved(int slice) const {
    const int middle = slice * Slices::columns + half_slice;
    return is_narrow && middle >= Destination::least_width && middle == c_.width();
  }

  [[nodiscard]] TG_DEVICE SliceWords words_of(int slice) const {
    return slice > 0 && is_moved(slice) ? Slices::between(held_[slice - 1], held_[slice]) : held_[slice];
  }

  // A turned slice is one box too, of another shape that only its map knows.
  [[nodiscard]] TG_DEVICE PitchLinear origin(int slice, bool turned) const {
    const PitchLinear at =
        Slices::origin({tile_.row, tile_.column - (is_moved(slice) ? half_slice : 0)}, slice);
    return turned ? PitchLinear{at.strided, at.contiguous} : at;
  }

  // With a short K this is most of a tile's time, and each jump or choice costs as much as a slice's stores.
  template <bool turned>
  TG_DEVICE void send_all() {
    TG_UNROLL
    for (int first = 0; first < held_slices; first += together) {
      const auto for_each_slice = [&](auto& ring, const auto& body) {
        TG_UNROLL
        for (int slice = first; slice < std::min(first + together, int{held_slices}); ++slice) {
          if (slice > first && slice >= slices_left_) break;
          body(slice);
          ring.advance();
        }
      };
      auto staged = ring_;
      for_each_slice(ring_, [&](int slice) { stage(words_of(slice), turned); });
      isa::fence_for_tma();
      meet<together>();
      if (sends()) {
        for_each_slice(staged, [&](int slice) {
          c_.template store_by_tma<Layout>(c_.map(), origin(slice, turned), staged.stage());
        });
      }
      if (first + together >= slices_left_) break;
    }
    slices_left_ = 0;
  }

  // The next `together` buffers are always free.
  TG_DEVICE void stage(const SliceWords& words, bool turned) const {
    turned ? slices_.store_turned(ring_.stage(), words) : slices_.store(ring_.stage(), words);
  }

  // After this, the `staged` buffers are written and the next ones are free. All wait, which saves a branch.
  template <int staged = 1>
  TG_DEVICE void meet() const {
    isa::tma_store_wait<buffers - together - staged>();
    isa::sync_group(barrier_, warpgroup_size);
  }

  [[nodiscard]] TG_DEVICE bool sends() const { return in_first_warp_ && isa::elect_one(); }

  TG_DEVICE void send_by_tma(const isa::TensorMap& map, PitchLinear at) {
    isa::fence_for_tma();
    meet();
    if (sends()) c_.template store_by_tma<Layout>(map, at, ring_.stage());
    ring_.advance();
  }

  TG_DEVICE void scatter(int slice) {
    meet();
    // An empty group keeps the wait's count in step with the buffers.
    if constexpr (Destination::mixes_stores) isa::tma_store_commit();
    // Or ptxas would work out the addresses ahead of the main loop, and spill them.
    const int thread = isa::pinned(isa::thread_index()) & (warpgroup_size - 1);
    const OutputMatrix c = c_.matrix();
    ScatteringTileIterator<Layout, warpgroup_size>(
        {c.data, c.ld * Layout::element_bytes, {c.extent.row, c.extent.column}}, origin(slice, false), thread)
        .store(ring_.stage());
    ring_.advance();
  }

  Destination c_;
  Slices slices_;
  int barrier_;
  StageRing<buffers, slice_bytes> ring_;
  bool in_first_warp_;
  std::array<SliceWords, held_slices> held_{};
  RowColumn tile_;
  int slices_left_ = 0;  // of those that lie inside C
  bool by_tma_ = false;
};

}  // namespace tgblas
