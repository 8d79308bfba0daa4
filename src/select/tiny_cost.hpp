// The time of a tiny plan, in cycles. These kernels are limited by memory, or by the instructions that they
// issue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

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
};

double bytes_moved(const Problem& problem);

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs);

}  // namespace tgblas
