// How long a tiled or gathering hopper plan will take, in cycles. A call asks about dozens of plans,
// so all that depends only on the problem is worked out once.
#pragma once

#include "kernels/row.hpp"

namespace tgblas {

struct HopperCosts {
  float launch = 1350;
  float cluster_launch = 13.6;
  float per_tile = 1030;       // draining the tensor cores, and finding the next tile
  float shared_b_tile = 26.4;  // more, in a cluster that shares B
  float shared_a_tile = 18.1;
  float per_column = 1.12;    // of a tile, to round its sums
  float narrowed_tile = 290;  // more, for the jumps to a width that is not the widest
  float per_stage = 95.1;
  float per_first_element = 0.0533;  // the first stage's loads, which nothing hides
  float multiply_adds_per_cycle = 2310;
  float narrow_wgmma = 1;      // of 64 columns, which reads the most shared memory for each
  float narrow_stage = 1.1;    // times the whole of such a stage, with several consumers
  float square_stage = 1.13;   // with one
  float swapped_stage = 1.09;  // in the tile that is compiled as its transpose
  float lone_consumer = 1;     // leaves gaps between short stages, which only a wait for DRAM hides
  float heat = 0.0697;         // slows those down in a long call, by lowering the clock

  float tma_cycles_per_byte = 0.000796;  // that one SM asks for
  float l2_cycles_per_byte = 0.00008;    // that all ask for
  float received_cycles_per_byte = 0.00256;
  float dram_bytes_per_cycle = 2600;
  float idle_sm = 0.007;            // makes that slower by this much
  float second_read = 0.135;        // of an operand's bytes come from DRAM again if two clusters need them
  float simultaneous_read = 0.343;  // and if they do at the same time
  float write = 0.937;              // a byte of C, against a byte read
  float uneven_write = 1.05;        // times that, from tiles whose height is no power of two
  float scattered_write = 2.76;

  // For each column of a tile to leave. Only the last way cannot hide behind the next tile.
  float sent_by_tma = 0.376;
  float scattered = 7.91;
  float staged = 3.17;
  float staged_by_elements = 51.7;
  float sent_per_row = 0.0619;   // more, for each row of the tile
  float turned_slices = 0.0868;  // for each element of a turned tile, in place of those
  float turned_sums = 0.064;
  float turned_staged = 0.332;
  float last_tile = 1.38;  // of that shows after the last tile

  // What makes TMA slower.
  float off_cache_line = 1.55;  // lines that are not on 128-byte boundaries
  float off_sector = 2.46;      // nor on 32-byte ones
  float short_lines = 2.51;     // of 64 bytes or fewer
  float ragged_panels = 1.89;   // whole panels, of tiles whose width is no multiple of theirs
  float hot_spot = 4.53;        // a small matrix that every SM asks the same few banks of L2 for
  float cut_panel = 2.37;       // of a congruous operand that is lower than its tile
  float zero_fill = 0.321;      // more for each row outside the matrix
  float both_multicast = 1.06;
  float four_in_step = 0.00975;  // more, for a stage in a cluster of four
  float crowded = 1.11;  // short lines off the sectors, which every SM asks for in step unless K is split

  // Of two things that run side by side and take equally long, this much of the second shows.
  float stage_clash = 0.239;
  float memory_clash = 0.266;
  float epilogue_clash = 0.347;

  float last_wave_rebate = 0.0637;  // A part-filled last wave gets the other SMs' power and bandwidth.
  float hot_rebate = 0.0877;        // more, in a long call

  float gathering_launch = 2020;
  float streaming_tile = 678;  // where TMA brings both operands
  float streaming_stage = 105;
  float gathering_tile = 1010;
  float gathering_stage = 657;
  float copied_round = 111;      // in which each of four warps takes a band
  float realigned_round = 59.6;  // more
  float realigned_band = 133;    // takes from wgmma's turns at shared memory

  // To add up the splits of K. The fit hardly tells these two apart, so they lean toward less scratch.
  float second_launch = 2630;
  float partial_bytes_per_cycle = 1280;

  float flat_split = 1.01;  // times the whole, where the tile that splits has one consumer and short stages
};

class HopperModel {
 public:
  HopperModel(const Problem& problem, const HopperCosts& costs);

  // `sm_count` is what the schedule's clusters can fill.
  [[nodiscard]] float cycles(const KernelRow& kernel, const Schedule& schedule, int sm_count) const;

  // By how many steps a kernel's tile can be narrowed with no more waves, or no fewer splits of K.
  [[nodiscard]] int best_narrowing(const GemmConfig& widest, int widths, int sm_count, bool may_split) const;

  // Whether the smallest tiles cover C in one wave, and K is too short to split. Large ones then have no
  // chance.
  [[nodiscard]] bool is_brief(int sm_count) const;

  // Whether turned rows get their fast epilogue, without which they have no chance.
  [[nodiscard]] bool suits_turning() const { return suits_turning_; }

  // About the least that any schedule of a tiled row can take, from far less work than asking about each.
  // Infinite if K cannot be split `fewest_splits` ways.
  [[nodiscard]] float hope(const KernelRow& kernel, int sm_count, bool may_split, int fewest_splits) const;

 private:
  struct Side {
    float rows;
    float effort;  // for TMA to load a byte, against one of an aligned line
    bool congruous;
    bool has_map;
    bool misaligned;
    bool edge_moves;
    bool crowded;
  };

  // How the tiles are dealt.
  struct Deal {
    float sms;  // that have work
    float tiles_per_sm;
    float splits;
    float asked_rows;   // of A and B, by one block for one stage, weighted by their effort
    float shared_rows;  // of A and B, that more than one cluster reads
    float pace;
    float between_tiles;
    float start;
  };

  [[nodiscard]] Side side_of(const Problem& problem, const Operand& operand, std::int64_t rows,
                             bool edge_moves) const;
  [[nodiscard]] float asked_rows(const Side& side, int tile_rows, bool whole_panels, float clusters,
                                 int cluster_size, int sharers, float waves) const;
  [[nodiscard]] static float received_rows(const Side& side, int tile_rows);
  [[nodiscard]] float adding(float splits) const;
  [[nodiscard]] float gathered_stage(const Shape& tile, float multiply) const;
  [[nodiscard]] float cycles(const KernelRow& kernel, const Deal& deal) const;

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
