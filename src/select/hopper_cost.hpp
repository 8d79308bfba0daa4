// How long a tiled or gathering hopper plan will take, in cycles. A call asks about dozens of plans,
// so all that depends only on the problem is worked out once. hopper_row_cost.hpp does the rest.
#pragma once

#include "kernels/hopper/edges.hpp"
#include "select/row_kinds.hpp"

namespace tgblas {

struct HopperCosts {
  float launch = 1070;
  float cluster_launch = 13;
  float per_tile = 957;        // draining the tensor cores, and finding the next tile
  float shared_b_tile = 27.5;  // more, in a cluster that shares B
  float shared_a_tile = 16.1;
  float per_column = 1.39;    // of a tile, to round its sums
  float narrowed_tile = 340;  // more, for the jumps to a width that is not the widest
  float per_stage = 78.6;
  float per_first_element = 0.0556;  // the first stage's loads, which nothing hides
  float multiply_adds_per_cycle = 2170;
  float narrow_stage = 1.13;  // times a stage of 64 columns, which reads the most shared memory for each
  float square_stage = 1.06;  // with one consumer
  float swapped_stage = 1.1;  // in the tile that is compiled as its transpose
  float heat = 0.0717;        // slows the multiply-adds down in a long call, by lowering the clock

  float tma_cycles_per_byte = 0.000753;  // that one SM asks for
  float l2_cycles_per_byte = 0.0000841;  // that all ask for
  float received_cycles_per_byte = 0.00229;
  float dram_bytes_per_cycle = 2600;
  float idle_sm = 0.00372;          // makes that slower by this much
  float second_read = 0.181;        // of an operand's bytes come from DRAM again if two clusters need them
  float simultaneous_read = 0.353;  // and if they do at the same time
  float write = 0.646;              // a byte of C, against a byte read
  float uneven_write = 1.11;        // times that, from tiles whose height is no power of two
  float scattered_write = 1.76;

  // For each column of a tile to leave. Only the last way cannot hide behind the next tile.
  float sent_by_tma = 0.364;
  float scattered = 13.6;
  float staged = 2.96;
  float staged_by_elements = 36.1;
  float sent_per_row = 0.0635;   // more, for each row of the tile
  float turned_slices = 0.0859;  // for each element of a turned tile, in place of those
  float turned_sums = 0.0579;
  float turned_staged = 0.379;
  float last_tile = 1.42;  // of that shows after the last tile

  // What makes TMA slower.
  float off_cache_line = 1.55;  // lines that are not on 128-byte boundaries
  float off_sector = 2.37;      // nor on 32-byte ones
  float short_lines = 2.25;     // of 64 bytes or fewer
  float ragged_panels = 1.74;   // whole panels, of tiles whose width is no multiple of theirs
  float hot_spot = 4.31;        // a small matrix that every SM asks the same few banks of L2 for
  float cut_panel = 1.82;       // of a congruous operand that is lower than its tile
  float zero_fill = 0.355;      // more for each row outside the matrix
  float both_multicast = 1.03;
  float four_in_step = 0.00778;  // more, for a stage in a cluster of four
  float crowded = 1.11;  // short lines off the sectors, which every SM asks for in step unless K is split

  // Of two things that run side by side and take equally long, this much of the second shows.
  float stage_clash = 0.277;
  float memory_clash = 0.283;
  float epilogue_clash = 0.561;

  float last_wave_rebate = 0.0451;  // A part-filled last wave gets the other SMs' power and bandwidth.
  float hot_rebate = 0.0763;        // more, in a long call

  float gathering_launch = 2320;
  float streaming_tile = 434;  // where TMA brings both operands
  float streaming_stage = 92.3;
  float gathering_tile = 816;
  float gathering_stage = 530;
  float copied_round = 95.7;     // in which each of four warps takes a band
  float realigned_round = 55.1;  // more
  float realigned_band = 130;    // takes from wgmma's turns at shared memory

  // To add up the splits of K. The fit hardly tells these two apart, so they lean toward less scratch.
  float second_launch = 2720;
  float partial_bytes_per_cycle = 1230;

  float flat_split = 1.01;  // times the whole, where the tile that splits has one consumer and short stages
};

class HopperModel {
 public:
  HopperModel(const Problem& problem, const HopperCosts& costs);

  // By how many steps each kernel's tile can be narrowed with no more waves, or no fewer splits of K.
  [[nodiscard]] Lanes best_narrowing(const KernelLanes& kernels, int sm_count, bool may_split) const;

  // Whether the smallest tiles cover C in one wave, and K is too short to split. Large ones then have no
  // chance.
  [[nodiscard]] bool is_brief(int sm_count) const;

  // Whether turned rows get their fast epilogue, without which they have no chance.
  [[nodiscard]] bool suits_turning() const { return suits_turning_; }

  // About the least that any schedule of a tiled row can take, from far less work than asking about each.
  // Infinite if the row drifts and K cannot be split `splits_against_drift` ways.
  [[nodiscard]] Lanes hope(const KernelLanes& kernels, Lanes narrowing, int sm_count, bool may_split,
                           int splits_against_drift) const;

 private:
  friend class HopperRowModel;

  struct Side {
    float rows;
    float effort;  // for TMA to load a byte, against one of an aligned line
    bool congruous;
    bool has_map;
    bool misaligned;
    bool edge_moves;
    bool crowded;

    template <class Real>
    [[nodiscard]] Real received_rows(Real tile_rows) const {
      return least(rows, congruous ? in_whole(tile_rows, panel_columns) : tile_rows);
    }
  };

  HopperModel(const Problem& problem, const HopperCosts& costs, MovableEdges edges);

  [[nodiscard]] Side side_of(const Problem& problem, const Operand& operand, std::int64_t rows,
                             bool edge_moves) const;
  [[nodiscard]] bool has_maps() const { return a_.has_map && b_.has_map; }

  template <class Real>
  [[nodiscard]] Real narrowness_of(Real m, Real n) const {
    const Real whole_rows = m > 64 ? costs_->narrow_stage : costs_->square_stage;
    return n != 64 ? 1.0F : in_whole(m, 64) != m ? costs_->swapped_stage : whole_rows;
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
  float batch_;
  float output_bytes_;
  float cycles_per_multiply_add_;
  float rebate_;
  float elaborate_cycles_;
  float least_dram_;  // in cycles

  bool drift_would_show_;
  bool c_by_tma_;
  bool suits_turning_;
};

}  // namespace tgblas
