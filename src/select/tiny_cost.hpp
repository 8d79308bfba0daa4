// The time of a tiny plan, in cycles. These kernels are limited by memory, or by the instructions that they
// issue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

// The packed rows. Work is in cycles of an SM.
struct PackedCosts {
  float launch = 3550;
  float launch_with_pointers = 1480;  // more
  float bytes_per_cycle = 21.7;       // for each SM
  float written_byte = 0.288;         // costs this much more than one that is read
  float per_portion = 33.7;
  float per_pointer_entry = 7.16;  // as it may take copies of its own
  float per_ragged_entry = 21.7;   // in place of that, if those have ends that fill no chunk

  // To issue one tile's instructions.
  float per_tile = 2.3;
  float narrow_sum = 0.061;   // of inputs up to 16 bits, for each part of a complex one
  float narrow_line = 0.527;  // a row of A or B, in a step along K
  float byte_product = 0.000222;
  float wide_sum = 0.0635;
  float wide_line = 0.062;
  float widened = 0.0305;  // more, for each float that becomes a double or comes from one
  float double_product = 0.00657;

  // For each pass of a warp over shared memory.
  float load_pass = 1.43;
  float store_pass = 0.0749;    // beyond what it takes to issue
  float load_conflict = 0.947;  // for one that a bank conflict adds
  float store_conflict = 0.838;

  float not_overlapped = 0.205;  // of the work that is not the limit
  float lone_warp = 4.53;        // works this much slower than an SM can
  float lone_pass = 3.05;        // and waits this much longer for a pass
  float lone_mover = 12;
  float first_portion = 0.546;  // of the time to move each block's first portion shows besides
};

struct TinyCosts {
  PackedCosts packed;

  float launch = 4720;
  float launch_with_pointers = 1250;  // more
  float bytes_per_cycle = 25.5;       // for each SM

  // Of a block, to move its portion.
  float per_block = 262;
  float per_byte = 0.017;
  float short_operand = 1.83;  // times that, for its copy in each piece of a long entry
  float per_block_with_pointers = 375;
  float per_byte_with_pointers = 0.0366;

  // The rest are for a round, in which every worker of a block computes one tile.
  float thread_round = 1.79;
  float thread_sum = 3.03;
  float thread_product = 1.27;
  float thread_load = 1.06;  // the instructions
  float element = 5.2;       // shared memory's time, unless the loads are vectors
  float half_element = 6.57;
  float wide_element = 7.1;  // for each 8 bytes
  float collisions = 1.69;   // times that, when a warp reads several entries at once

  float warp_place = 87;  // once for each place in an entry that a warp works at
  float half_sum = 0.133;
  float half_line = 1.11;
  float gathered_sum = 0.0687;
  float gathered_line = 3.15;
  float double_sum = 0.22;
  float double_product = 0.0145;
  float double_line = 0.235;
  float widened_line = 0.114;
  float load_conflict = 1.37;  // for each pass that a gathering warp's bank conflicts add
  float store_conflict = 0.686;

  float not_overlapped = 0.239;  // of moving and issuing, where the other is the limit
  float first_wave = 0.444;      // more, for the blocks that start together and so do the same at once
  float lone_warp = 3.85;        // issues this much slower than a scheduler can
};

double bytes_moved(const Problem& problem);

double packed_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const PackedCosts& costs);

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs);

}  // namespace tgblas
