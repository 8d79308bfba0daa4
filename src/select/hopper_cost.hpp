// How long a tiled or gathering hopper plan will take, in cycles. A call asks about dozens of plans,
// so all that depends only on the problem is worked out once. hopper_row_cost.hpp does the rest.
#pragma once

#include "kernels/hopper/edges.hpp"
#include "select/row_kinds.hpp"

namespace tgblas {

struct HopperCosts {
  float launch = 554;
  float per_sm = 3.04;        // that gets a block
  float per_tile = 1280;      // draining the tensor cores, and finding the next tile
  float per_column = 1.13;    // of a tile, to round its sums
  float narrowed_tile = 266;  // more, for the jumps to a width that is not the widest
  float per_stage = 54.5;
  float per_first_element = 0.0568;  // the first stage's loads, which nothing hides
  float multiply_adds_per_cycle = 2090;
  float narrow_stage = 1.11;   // times a stage of 64 columns, which reads the most shared memory for each
  float square_stage = 1.08;   // with one consumer
  float swapped_stage = 1.03;  // in the tile that is compiled as its transpose
  float stage_of_80 = 1.08;    // times a stage of a tile that is 80 wide
  float heat = 0.16;           // slows the multiply-adds down in a long call, by lowering the clock

  float tma_cycles_per_byte = 0.00074;  // that one SM asks for
  float l2_cycles_per_byte = 0.00013;   // that all ask for, in clusters of two
  float saturating_sms = 109;    // from so many on, the limit is the link between L2 and a full group of SMs
  float lone_l2 = 1.3;           // times L2's time, without clusters
  float four_l2 = 0.568;         // and in clusters of four
  float least_unmerged = 0.318;  // see unmerged() in hopper_row_cost.cpp
  float pair_merging = 0.063;
  float four_merging = 0.00442;
  float lone_merging = 0.326;
  float one_consumer_multicast = 1.34;  // times a multicast byte, in a tile with one consumer
  float slow_multicast = 0.602;         // and of lines that take more effort
  float received_cycles_per_byte = 0.00169;
  float dram_bytes_per_cycle = 2690;
  float idle_sm = 0.00471;          // makes that slower by this much
  float second_read = 0.125;        // of an operand's bytes come from DRAM again if two clusters need them
  float simultaneous_read = 0.133;  // and if they do at the same time
  float write = 0.594;              // a byte of C, against a byte read
  float uneven_write = 1.09;        // times that, from tiles whose height is no power of two
  float off_sector_write = 2.09;    // if TMA writes columns that are not on 32-byte boundaries
  float turned_off_sector_write = 3.93;
  float scattered_write = 1.36;
  float tall_scattered_write = 1.83;  // if a column is cut between bands, so that L2 holds sectors in part

  // For each column of a tile to leave. Only the last way cannot hide behind the next tile.
  float sent_by_tma = 0.143;
  float scattered = 7.82;
  float scattered_per_row = 0.0275;
  float tall_scattering = 1.18;  // times those two, if a column is cut between bands
  float staged = 3.23;
  float staged_by_elements = 34.4;
  float sent_per_row = 0.0634;   // more, for each row of the tile
  float turned_slices = 0.0578;  // for each element of a turned tile, in place of those
  float turned_sums = 0.0618;
  float turned_staged = 0.581;
  float last_tile = 1.35;  // of that shows after the last tile

  // What makes TMA slower.
  float off_cache_line = 1.53;  // lines that are not on 128-byte boundaries
  float off_sector = 2.62;      // nor on 32-byte ones
  float short_lines = 2.22;     // of 64 bytes or fewer
  float ragged_panels = 1.8;    // whole panels, of tiles whose width is no multiple of theirs
  float hot_spot = 2.66;        // a small matrix that every SM asks the same few banks of L2 for
  float cut_panel = 1.14;       // for each row that a congruous operand's last line lacks
  float zero_fill = 0.352;      // more for each row outside the matrix
  float short_stage = 0.882;    // of the time for the zeros past K is saved where TMA need not write them
  float both_multicast = 1.13;
  float both_slow_multicast = 1.63;  // where some of the lines take more effort
  float four_in_step = 0.0528;       // more, for a stage in a cluster of four
  float hot_four = 0.06;             // more again in a long call on an H200, and none at half that length

  // Of two things that run side by side and take equally long, this much of the second shows.
  float loading_clash = 0.0464;
  float stage_clash = 0.408;
  float memory_clash = 0.224;
  float epilogue_clash = 0.52;

  float last_wave_rebate = 0.0299;  // A part-filled last wave gets the other SMs' power and bandwidth.
  float hot_rebate = 0.0257;        // more, in a long call

  float gathering_launch = 2740;
  float streaming_stage = 27.5;         // where TMA brings both operands
  float gathering_pointers = 483;       // to load a tile's pointers
  float gathering_scatter = 0.131;      // of the time to scatter a tile holds up the warps that gather
  float gathering_first_wave = 0.0812;  // of its time in DRAM shows besides
  float gathering_stage = 271;
  float copied_round = 255;      // in which each of four warps takes a band
  float realigned_round = 93.6;  // more
  float realigned_band = 98.5;   // takes from wgmma's turns at shared memory

  // To add up the splits of K. The fit hardly tells these two apart, so they lean toward less scratch.
  float second_launch = 2020;
  float partial_bytes_per_cycle = 862;
};

class HopperModel {
 public:
  HopperModel(const Problem& problem, const DeviceFacts& device, const HopperCosts& costs);

  // By how many steps each kernel's tile can be narrowed with no more waves, or no fewer splits of K.
  [[nodiscard]] Lanes best_narrowing(const KernelLanes& kernels, int sm_count, bool may_split) const;

  // Whether the smallest tiles cover C in one wave, and K is too short to split. Large ones then have no
  // chance.
  [[nodiscard]] bool is_brief(int sm_count) const;

  // Clusters of four were never much faster for a short K, for a few tiles, or for more than a few entries.
  [[nodiscard]] bool suits_fours() const;

  // Whether turned rows get their fast epilogue, without which they have no chance.
  [[nodiscard]] bool suits_turning() const { return suits_turning_; }

  // About the least that a tiled row can take in clusters of this size, from far less work than asking about
  // each. Infinite if the row drifts and K cannot be split `splits_against_drift` ways.
  [[nodiscard]] Lanes hope(const KernelLanes& kernels, Lanes narrowing, int cluster_size, int sm_count,
                           bool may_split, int splits_against_drift) const;

 private:
  friend class HopperRowModel;

  struct Side {
    float rows;
    float effort;  // for TMA to load a byte, against one of an aligned line
    bool congruous;
    bool has_map;
    bool misaligned;
    bool edge_moves;

    template <class Real>
    [[nodiscard]] Real received_rows(Real tile_rows) const {
      return least(rows, congruous ? in_whole(tile_rows, panel_columns) : tile_rows);
    }

    // Rows, weighted by their effort. It is HopperRowModel::load_of() without the edges, in every lane.
    [[nodiscard]] Lanes hoped_load(Lanes tile_rows, const HopperCosts& costs) const {
      const Lanes received = received_rows(tile_rows);
      return received * (received > tile_rows ? most(effort, costs.ragged_panels) : effort);
    }
  };

  HopperModel(const Problem& problem, const DeviceFacts& device, const HopperCosts& costs,
              MovableEdges edges);

  [[nodiscard]] Side side_of(const Problem& problem, const Operand& operand, std::int64_t rows,
                             bool edge_moves) const;
  [[nodiscard]] float smallest_tiles() const {
    return batch_ * round_up(a_.rows / 64) * round_up(b_.rows / 64);
  }
  [[nodiscard]] bool has_maps() const { return a_.has_map && b_.has_map; }

  // Of a tile before it is turned.
  template <class Real>
  [[nodiscard]] Real narrowness_of(Real m, Real n) const {
    const Real whole_rows = m > 64 ? costs_->narrow_stage : costs_->square_stage;
    const Real wider = n == 80 ? costs_->stage_of_80 : 1.0F;
    return n != 64 ? wider : in_whole(m, 64) != m ? costs_->swapped_stage : whole_rows;
  }

  template <class Real>
  [[nodiscard]] Real adding(Real splits) const {
    const float each = a_.rows * b_.rows * 4 / costs_->partial_bytes_per_cycle;
    return splits > 1 ? costs_->second_launch + splits * each : 0.0F;
  }

  const HopperCosts* costs_;
  int element_bytes_;  // The costs are those of 16 bits, and wgmma takes as long for any 32 bytes along K.
  Side a_;
  Side b_;
  float k_;
  float short_share_;  // of the loads, that is left where the last stage is short
  float batch_;
  float output_bytes_;
  float heat_;
  float cycles_per_multiply_add_;
  float rebate_;
  float hot_four_;     // times a stage in a cluster of four
  float tie_breaker_;  // times a stage in a cluster, or of a turned tile
  float elaborate_cycles_;
  float dram_cycles_per_byte_;
  float enough_sms_;  // to keep DRAM busy
  float least_dram_;  // in cycles

  bool pointer_arrays_;
  bool drift_would_show_;
  bool c_by_tma_;
  bool c_on_sectors_;
  bool suits_turning_;
};

}  // namespace tgblas
