// The time of a tiny plan, in cycles. These kernels are limited by memory, or by the instructions that they issue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct TinyCosts {
  float launch = 3890;
  float launch_with_pointers = 2040;  // more
  float bytes_per_cycle = 35.4;       // for each SM

  // Of a block, to move its portion.
  float per_block = 352;
  float per_byte = 0.00803;
  float per_block_with_pointers = 480;
  float per_byte_with_pointers = 0.0198;

  // The rest are for a round, in which every worker of a block computes one tile.
  float thread_round = 20.3;
  float thread_sum = 11;
  float thread_product = 1.65;
  float thread_load = 1.71;  // the instructions
  float element = 3.98;      // shared memory's time, unless the loads are vectors
  float half_element = 6.5;
  float wide_element = 4.06;  // for each 8 bytes
  float collisions = 2.44;    // times that, when a warp reads several entries at once

  float warp_place = 169;  // once for each place in an entry that a warp works at
  float half_sum = 0.34;
  float half_line = 1.44;
  float gathered_line = 3.4;
  float double_sum = 0.24;
  float double_product = 0.0255;
  float double_line = 0.131;
  float widened_line = 0.359;

  float not_overlapped = 0.219;  // of moving and issuing, where the other is the limit
  float first_wave = 0.996;       // more, for the blocks that start together and so do the same at once
  float lone_warp = 6.68;        // issues this much slower than a scheduler can
};

double bytes_moved(const Problem& problem);

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs);

}  // namespace tgblas
