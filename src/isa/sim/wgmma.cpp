// Each warp computes its own 16 rows, and reads those rows of A and all of B. It is a reader from
// the instruction to the wait. For that long its sums are held here, and the registers hold poison.
#include "wgmma.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "machine/arithmetic.hpp"
#include "machine/descriptor.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

namespace sim {
namespace {

constexpr int warp_rows = 16;
constexpr int depth = 16;
constexpr int widest = 256;

struct LaneOperands {
  WgmmaOperands common;
  float* sums = nullptr;
};

int first_row_of(const Warp& warp) {
  return warp.lanes.front().index % warpgroup_size / warp_size * warp_rows;
}

// Where sum `i` of a lane lies in the warp's rows.
float& held_sum(HeldSums& held, int lane, int i) {
  return held.columns[i / 4 * 8 + lane % 4 * 2 + i % 2][lane / 4 + i / 2 % 2 * 8];
}

void take_sums(Warp& warp, HeldSums& held, int n) {
  if (!warp.wgmma_fenced)
    fail(warp.lanes.front(), "missing wgmma_fence before the first wgmma on these sums");
  held.columns.resize(n);
  for (int lane = 0; lane < warp_size; ++lane) {
    float* registers = operands_of<LaneOperands>(warp, lane).sums;
    held.registers[lane] = registers;
    for (int i = 0; i < n / 2; ++i) held_sum(held, lane, i) = registers[i];
    std::memset(registers, poison_byte, n / 2 * sizeof(float));
  }
}

void return_sums(Warp& warp, HeldSums& held) {
  const int count = static_cast<int>(held.columns.size()) / 2;
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int i = 0; i < count; ++i) {
      float& sum = held.registers[lane][i];
      if (std::bit_cast<std::uint32_t>(sum) != poison_byte * 0x01010101U) {
        fail(warp.lanes[lane], "missing wait: sum ", i, " was written while a wgmma on it was pending");
      }
      sum = held_sum(held, lane, i);
    }
  }
  warp.wgmma_fenced = false;
}

void start_reading(const Warp& warp, std::uint64_t bits, Major major, int first_row, int rows) {
  const Thread& thread = warp.lanes.front();
  const Descriptor descriptor(bits, major);
  if (!descriptor.is_modelled()) {
    fail(thread, "wgmma descriptor ", Hex{bits}, " has no swizzle, a base offset or a reserved bit");
  }
  descriptor.for_each_chunk(first_row, rows, [&](SharedAddress address, int /*row*/, int /*k*/) {
    thread.block->shared->read(thread, {Via::wgmma, address, chunk_bytes, {thread.warp_actor, unfinished}});
  });
}

// Calls put(row, k, value) for each element.
template <class Put>
void finish_reading(const Warp& warp, DataType input, std::uint64_t bits, Major major, int first_row,
                    int rows, Put put) {
  const Thread& thread = warp.lanes.front();
  Descriptor(bits, major).for_each_chunk(first_row, rows, [&](SharedAddress address, int row, int k) {
    const std::byte* chunk =
        thread.block->shared->finish_read(address, {thread.warp_actor, thread.cluster->now});
    const auto values =
        input == DataType::f16 ? operand_values<Half, 8>(chunk) : operand_values<BFloat16, 8>(chunk);
    if (major == Major::crosswise) {
      for (int i = 0; i < 8; ++i) put(row, k + i, values[i]);
    } else {
      for (int i = 0; i < 8; ++i) put(row + i, k, values[i]);
    }
  });
}

void start(Warp& warp) {
  const auto [operands, sums] = operands_of<LaneOperands>(warp, 0);
  for (const Thread& thread : warp.lanes) {
    if (operands_of<LaneOperands>(warp, thread.lane()).common != operands) {
      fail(thread, "divergent warp: the operands of wgmma differ from lane 0's");
    }
  }
  const auto form = static_cast<std::uint64_t>(operands.n) * 2 + (operands.accumulate ? 1 : 0);
  for (const std::uint64_t part : {operands.a, operands.b, form}) {
    warp.wgmma_digest = (warp.wgmma_digest ^ part) * 0x100000001b3;
  }

  HeldSums& held = warp.held_sums[sums];
  if (held.unfinished_wgmmas++ == 0) take_sums(warp, held, operands.n);
  start_reading(warp, operands.a, operands.major_a, first_row_of(warp), warp_rows);
  start_reading(warp, operands.b, operands.major_b, 0, operands.n);
  warp.wgmmas.add({operands, sums});
}

void finish(Warp& warp, const Wgmma& wgmma) {
  const WgmmaOperands& operands = wgmma.operands;
  Matrix<float, warp_rows, depth> a;
  Matrix<float, depth, widest> b;
  finish_reading(warp, operands.input, operands.a, operands.major_a, first_row_of(warp), warp_rows,
                 [&](int row, int k, float value) { a[k][row] = value; });
  finish_reading(warp, operands.input, operands.b, operands.major_b, 0, operands.n,
                 [&](int column, int k, float value) { b[column][k] = value; });

  HeldSums& held = warp.held_sums.at(wgmma.sums);
  for (int column = 0; column < operands.n; ++column) {
    if (!operands.accumulate) held.columns.at(column) = {};
    add_product(held.columns.at(column), a, b[column]);
  }
  if (--held.unfinished_wgmmas == 0) return_sums(warp, held);
}

void gather_in_warpgroup(const char* instruction, void* operands, void (*execute)(Warp&)) {
  const Thread& thread = this_thread();
  require_arch(thread, 90, instruction);
  if (thread.index / warpgroup_size >= thread.cluster->grid->shape.threads / warpgroup_size) {
    fail(thread, instruction, " needs a whole warpgroup");
  }
  gather_warp(instruction, operands, execute);
}

}  // namespace
}  // namespace sim

void sim::start_wgmma(const WgmmaOperands& operands, float* sums) {
  LaneOperands lane{operands, sums};
  gather_in_warpgroup("wgmma", &lane, start);
}

void wgmma_fence() {
  sim::gather_in_warpgroup("wgmma_fence", nullptr, [](sim::Warp& warp) { warp.wgmma_fenced = true; });
}

void wgmma_commit() {
  sim::gather_in_warpgroup("wgmma_commit", nullptr, [](sim::Warp& warp) { warp.wgmmas.commit(); });
}

void sim::finish_wgmmas(int pending) {
  gather_in_warpgroup("wgmma_wait", &pending, [](Warp& warp) {
    warp.wgmmas.wait(operands_of<int>(warp, 0), [&](const Wgmma& wgmma) { finish(warp, wgmma); });
  });
}

}  // namespace tgblas::isa
