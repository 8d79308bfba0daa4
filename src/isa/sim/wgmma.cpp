// Each warp computes its own 16 rows, and reads those rows of A and all of B. It is a reader from
// the instruction to the wait. For that long its sums are held here, and the registers hold poison.
#include "wgmma.hpp"

#include <algorithm>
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
constexpr int depth_bytes = 32;
constexpr int widest = 256;

struct LaneOperands {
  WgmmaOperands common;
  void* sums = nullptr;
  const Registers<4>* a = nullptr;
};

int first_row_of(const Warp& warp) {
  return warp.lanes.front().index % warpgroup_size / warp_size * warp_rows;
}

// Where sum `i` of a lane lies in the warp's rows.
std::uint32_t& held_sum(HeldSums& held, int lane, int i) {
  return held.columns[i / 4 * 8 + lane % 4 * 2 + i % 2][lane / 4 + i / 2 % 2 * 8];
}

void take_sums(Warp& warp, HeldSums& held, int n) {
  if (!warp.wgmma_fenced)
    fail(warp.lanes.front(), "missing wgmma_fence before the first wgmma on these sums");
  held.columns.resize(n);
  for (int lane = 0; lane < warp_size; ++lane) {
    auto* registers = static_cast<std::byte*>(operands_of<LaneOperands>(warp, lane).sums);
    held.registers[lane] = registers;
    for (int i = 0; i < n / 2; ++i) std::memcpy(&held_sum(held, lane, i), registers + 4 * i, 4);
    std::memset(registers, poison_byte, n / 2 * sizeof(float));
  }
}

void return_sums(Warp& warp, HeldSums& held) {
  const int count = static_cast<int>(held.columns.size()) / 2;
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int i = 0; i < count; ++i) {
      std::byte* sum = static_cast<std::byte*>(held.registers[lane]) + 4 * i;
      std::uint32_t bits = 0;
      std::memcpy(&bits, sum, 4);
      if (bits != poison_byte * 0x01010101U) {
        fail(warp.lanes[lane], "missing wait: sum ", i, " was written while a wgmma on it was pending");
      }
      std::memcpy(sum, &held_sum(held, lane, i), 4);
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
template <class Input, class Put>
void finish_reading(const Warp& warp, std::uint64_t bits, Major major, int first_row, int rows, Put put) {
  constexpr int count = chunk_bytes / bytes_of<Input>;
  const Thread& thread = warp.lanes.front();
  Descriptor(bits, major).for_each_chunk(first_row, rows, [&](SharedAddress address, int row, int k) {
    const auto values = operand_values<Input, count>(
        thread.block->shared->finish_read(address, {thread.warp_actor, thread.cluster->now}));
    if (major == Major::crosswise) {
      for (int i = 0; i < count; ++i) put(row, k / 8 * count + i, values[i]);
    } else {
      for (int i = 0; i < count; ++i) put(row + i, k, values[i]);
    }
  });
}

// The same from registers, which go down by 8 rows first, then along K.
template <class Input, class Put>
void finish_reading(const Warp& warp, const std::vector<HeldOperand>& held, Put put) {
  constexpr int run = 4 / bytes_of<Input>;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (*held[lane].registers != held[lane].values)
      fail(warp.lanes[lane], "missing wait: A's registers were written while a wgmma on them was pending");
    const auto values = operand_values<Input, 4 * run>(held[lane].values.data());
    for (int i = 0; i < 4 * run; ++i)
      put(lane / 4 + i / run % 2 * 8, (i / run / 2 * 4 + lane % 4) * run + i % run, values[i]);
  }
}

void start(Warp& warp) {
  const auto [operands, sums, a_registers] = operands_of<LaneOperands>(warp, 0);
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
  std::vector<HeldOperand> a;
  if (a_registers == nullptr) {
    start_reading(warp, operands.a, operands.major_a, first_row_of(warp), warp_rows);
  } else {
    a.reserve(warp_size);
    for (int lane = 0; lane < warp_size; ++lane) {
      const Registers<4>* registers = operands_of<LaneOperands>(warp, lane).a;
      a.push_back({registers, *registers});
    }
    warp.load_ends.push_back(warp.lanes.front().cluster->now++);
  }
  start_reading(warp, operands.b, operands.major_b, 0, operands.n);
  warp.wgmmas.add({operands, sums, a});
}

template <class Input>
void multiply(const Warp& warp, const Wgmma& wgmma, HeldSums& held) {
  using Value = ValueOf<Input>;
  constexpr int depth = depth_bytes / bytes_of<Input>;
  const WgmmaOperands& operands = wgmma.operands;
  Matrix<Value, warp_rows, depth> a;
  Matrix<Value, depth, widest> b;
  const auto put_in_a = [&](int row, int k, Value value) { a[k][row] = value; };
  if (wgmma.a.empty()) {
    finish_reading<Input>(warp, operands.a, operands.major_a, first_row_of(warp), warp_rows, put_in_a);
  } else {
    finish_reading<Input>(warp, wgmma.a, put_in_a);
  }
  finish_reading<Input>(warp, operands.b, operands.major_b, 0, operands.n,
                        [&](int column, int k, Value value) { b[column][k] = value; });

  for (int column = 0; column < operands.n; ++column) {
    auto& bits = held.columns.at(column);
    std::array<Value, warp_rows> sums{};
    if (operands.accumulate) std::memcpy(sums.data(), bits.data(), sizeof sums);
    add_product(sums, a, b[column]);
    std::memcpy(bits.data(), sums.data(), sizeof sums);
  }
}

void finish(Warp& warp, const Wgmma& wgmma) {
  HeldSums& held = warp.held_sums.at(wgmma.sums);
  const DataType input = wgmma.operands.input;
  if (input == DataType::f16) multiply<Half>(warp, wgmma, held);
  if (input == DataType::bf16) multiply<BFloat16>(warp, wgmma, held);
  if (input == DataType::f32) multiply<float>(warp, wgmma, held);
  if (input == DataType::i8) multiply<std::int8_t>(warp, wgmma, held);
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

void sim::start_wgmma(const WgmmaOperands& operands, void* sums, const Registers<4>* a_registers) {
  LaneOperands lane{operands, sums, a_registers};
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
