// How long a tiled or gathering hopper plan will take, in cycles. A call asks about dozens of plans,
// so all that depends only on the problem is worked out once.
#pragma once

#include "kernels/row.hpp"

namespace tgblas {

// Fitted to an H200 by validation/tune, which prints them in this order.
struct HopperCosts {
  float launch = 2200;
  float cluster_launch = 220;
  float per_tile = 500;    // draining the tensor cores, and finding the next tile
  float per_column = 1.5;  // of a tile, to round its sums
  float per_stage = 57;
  float per_first_element = 0.021;  // the first stage's loads, which nothing hides
  float sm_bytes_per_cycle = 100;   // into one SM's shared memory
  float tma_bytes_per_cycle = 66;   // that one SM asks for
  float dram_bytes_per_cycle = 2470;
  float second_read = 0.2;  // of an operand's bytes come from DRAM again if two clusters need them
  float write = 1.3;        // a byte of C, against a byte read

  // For each column of a tile to leave. Only the last way cannot hide behind the next tile.
  float sent_by_tma = 10;
  float scattered = 25;
  float staged = 30;
  float last_tile = 0.8;  // of that shows after the last tile

  // What makes TMA slower.
  float off_cache_line = 1.16;  // lines that are not on 128-byte boundaries
  float off_sector = 1.7;       // nor on 32-byte ones
  float short_lines = 1.4;      // of 64 bytes or fewer
  float zero_fill = 0.43;       // more for each row outside the matrix
  float both_multicast = 1.2;

  // Of two things that run side by side and take equally long, this much of their sum shows.
  float stage_overlap = 0.55;
  float memory_overlap = 0.6;
  float epilogue_overlap = 0.6;

  float last_wave_rebate = 0.14;  // A part-filled last wave gets the other SMs' power and bandwidth.
  float second_block = 0.6;       // of a tile's waits show when another block shares the SM

  float gathering_launch = 800;
  float gathering_tile = 1200;
  float gathering_stage = 200;
  float copied_round = 300;     // in which each of four warps takes a band
  float realigned_round = 200;  // more
  float realigned_band = 70;    // takes from wgmma's turns at shared memory

  float second_launch = 2000;  // that adds up the splits of K
  float partial_bytes_per_cycle = 1500;
};

inline constexpr HopperCosts fitted_hopper_costs;

class HopperModel {
 public:
  explicit HopperModel(const Problem& problem, const HopperCosts& costs = fitted_hopper_costs);

  // `sm_count` is what the schedule's clusters can fill.
  [[nodiscard]] float cycles(const KernelRow& kernel, const Schedule& schedule, int sm_count) const;

  // About the least that any schedule of a tiled row can take, from far less work than asking about each.
  [[nodiscard]] float hope(const KernelRow& kernel, int sm_count, bool may_split) const;

 private:
  struct Side {
    float rows;
    float effort;  // for TMA to load a byte, against one of an aligned line
    bool congruous;
    bool by_tma;
    bool misaligned;
  };

  // How the tiles are dealt.
  struct Deal {
    float tiles_per_sm;
    float splits;
    float asked_rows;     // of A and B, by one block for one stage, weighted by their effort
    float operand_reads;  // from DRAM, in rows
    float start;
  };

  [[nodiscard]] Side side_of(const Problem& problem, const Operand& operand, std::int64_t rows) const;
  [[nodiscard]] float asked_rows(const Side& side, int tile_rows, float clusters, int cluster_size,
                                 float waves) const;
  [[nodiscard]] float gathered_stage(const Shape& tile, float multiply) const;
  [[nodiscard]] float cycles(const KernelRow& kernel, const Deal& deal) const;

  const HopperCosts* costs_;
  Side a_;
  Side b_;
  float k_;
  float batch_;
  float output_bytes_;
  bool drift_would_show_;
  bool c_by_tma_;
};

}  // namespace tgblas
