// The time of a tiny plan, in cycles. These kernels are limited by memory, or by the instructions that they
// issue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

// The packed rows. Work is in cycles of an SM.
struct PackedCosts {
  float launch = 3240;
  float launch_with_pointers = 2650;  // more
  float bytes_per_cycle = 21.5;       // for each SM
  float written_byte = 0.135;         // costs this much more than one that is read
  float per_portion = 61.2;
  float per_pointer_entry = 20;  // at least, as it may take copies of its own

  // To issue one tile's instructions.
  float per_tile = 5.79;
  float narrow_sum = 0.0365;  // of inputs up to 16 bits, for each part of a complex one
  float narrow_line = 0.259;  // a row of A or B, in a step along K
  float byte_product = 0.000886;
  float wide_sum = 0.0339;
  float wide_line = 0.0624;
  float widened = 0.035;  // more, for each float that becomes a double or comes from one
  float double_product = 0.00726;

  // For each pass of a warp over shared memory.
  float load_pass = 1.32;
  float store_pass = 1.99;
  float conflict = 0.289;  // times that, for one that a bank conflict adds

  float not_overlapped = 0.487;  // of the work that is not the limit
  float lone_warp = 9.76;        // works this much slower than an SM can
  float lone_mover = 9.98;
};

struct TinyCosts {
  PackedCosts packed;

  float launch = 3950;
  float launch_with_pointers = 2960;  // more
  float bytes_per_cycle = 26.8;       // for each SM

  // Of a block, to move its portion.
  float per_block = 180;
  float per_byte = 0.0131;
  float per_block_with_pointers = 374;
  float per_byte_with_pointers = 0.0254;

  // The rest are for a round, in which every worker of a block computes one tile.
  float thread_round = 8.63;
  float thread_sum = 8.05;
  float thread_product = 1.38;
  float thread_load = 1.13;  // the instructions
  float element = 4.61;      // shared memory's time, unless the loads are vectors
  float half_element = 6.12;
  float wide_element = 4.97;  // for each 8 bytes
  float collisions = 3.02;    // times that, when a warp reads several entries at once

  float warp_place = 88.2;  // once for each place in an entry that a warp works at
  float half_sum = 0.162;
  float half_line = 1.4;
  float gathered_line = 3.53;
  float double_sum = 0.233;
  float double_product = 0.0227;
  float double_line = 0.281;
  float widened_line = 0.182;

  float not_overlapped = 0.396;  // of moving and issuing, where the other is the limit
  float first_wave = 0.517;      // more, for the blocks that start together and so do the same at once
  float lone_warp = 7.2;         // issues this much slower than a scheduler can
};

double bytes_moved(const Problem& problem);

double packed_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const PackedCosts& costs);

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs);

}  // namespace tgblas
