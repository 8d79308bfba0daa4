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
  float launch = 3420;
  float launch_with_pointers = 2910;  // more
  float bytes_per_cycle = 27.2;       // for each SM

  // Of a block, to move its portion.
  float per_block = 221;
  float per_byte = 0.0119;
  float per_block_with_pointers = 354;
  float per_byte_with_pointers = 0.0228;

  // The rest are for a round, in which every worker of a block computes one tile.
  float thread_round = 9.01;
  float thread_sum = 11.2;
  float thread_product = 1.65;
  float thread_load = 1.06;  // the instructions
  float element = 6.14;      // shared memory's time, unless the loads are vectors
  float half_element = 5.74;
  float wide_element = 3.76;  // for each 8 bytes
  float collisions = 2.38;    // times that, when a warp reads several entries at once

  float warp_place = 162;  // once for each place in an entry that a warp works at
  float half_sum = 0.128;
  float half_line = 1.53;
  float gathered_line = 3.48;
  float double_sum = 0.194;
  float double_product = 0.0251;
  float double_line = 0.141;
  float widened_line = 0.343;

  float not_overlapped = 0.318;  // of moving and issuing, where the other is the limit
  float first_wave = 0.996;      // more, for the blocks that start together and so do the same at once
  float lone_warp = 7.2;         // issues this much slower than a scheduler can

  PackedCosts packed;
};

double bytes_moved(const Problem& problem);

double packed_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const PackedCosts& costs);

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs);

}  // namespace tgblas
