// Lane 4 r + p holds elements 2 p and 2 p + 1 of line r of each matrix. Transposed, it holds
// element r of lines 2 p and 2 p + 1.
#include "matrix_move.hpp"

#include <cstring>

#include "machine/banks.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

namespace sim {
namespace {

struct Move {
  SharedAddress line;
  Registers<4> registers;
};

// Indexed by the lane that names the line.
using Lines = std::array<std::array<std::uint16_t, 8>, warp_size>;

template <bool transpose>
std::uint16_t& element_of(Lines& lines, int lane, int matrix, int half) {
  const int group = lane / 4;
  const int position = lane % 4 * 2 + half;
  return transpose ? lines[8 * matrix + position][group] : lines[8 * matrix + group][position];
}

int conflicts_of(Warp& warp) {
  std::array<SharedAddress, warp_size> addresses{};
  for (int lane = 0; lane < warp_size; ++lane) addresses[lane] = operands_of<Move>(warp, lane).line;
  return count_conflicts(addresses, ~0U, chunk_bytes);
}

// The warp is the reader: once any lane has its registers, all the lines have been read.
template <bool transpose>
void load_lines(Warp& warp) {
  Cluster& cluster = *warp.lanes.front().cluster;
  Lines lines;
  for (const Thread& thread : warp.lanes) {
    const SharedAccess access{Via::ldmatrix,
                              operands_of<Move>(warp, thread.lane()).line,
                              chunk_bytes,
                              {thread.warp_actor, cluster.now}};
    std::memcpy(lines[thread.lane()].data(), thread.block->shared->read(thread, access), chunk_bytes);
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int matrix = 0; matrix < 4; ++matrix) {
      operands_of<Move>(warp, lane).registers[matrix] =
          element_of<transpose>(lines, lane, matrix, 0) |
          std::uint32_t{element_of<transpose>(lines, lane, matrix, 1)} << 16;
    }
  }
  cluster.grid->conflicts.loads += conflicts_of(warp);
}

// The lane that names a line is its writer, so each lane needs its own fence and barrier.
template <bool transpose>
void store_lines(Warp& warp) {
  Cluster& cluster = *warp.lanes.front().cluster;
  Lines lines;
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int matrix = 0; matrix < 4; ++matrix) {
      const std::uint32_t pair = operands_of<Move>(warp, lane).registers[matrix];
      element_of<transpose>(lines, lane, matrix, 0) = static_cast<std::uint16_t>(pair);
      element_of<transpose>(lines, lane, matrix, 1) = static_cast<std::uint16_t>(pair >> 16);
    }
  }
  for (const Thread& thread : warp.lanes) {
    const SharedAccess access{
        Via::stmatrix, operands_of<Move>(warp, thread.lane()).line, chunk_bytes, {thread.actor, cluster.now}};
    std::memcpy(thread.block->shared->write(thread, access), lines[thread.lane()].data(), chunk_bytes);
  }
  cluster.grid->conflicts.stores += conflicts_of(warp);
}

}  // namespace
}  // namespace sim

Registers<4> sim::load_matrices(SharedAddress line, bool transpose) {
  require_arch(this_thread(), 75, "ldmatrix");
  Move move{line, {}};
  gather_warp("ldmatrix", &move, transpose ? load_lines<true> : load_lines<false>);
  return move.registers;
}

void stmatrix(SharedAddress line, const Registers<4>& r) {
  require_arch(sim::this_thread(), 90, "stmatrix");
  sim::Move move{line, r};
  sim::gather_warp("stmatrix", &move, sim::store_lines<false>);
}

void stmatrix_transposed(SharedAddress line, const Registers<4>& r) {
  require_arch(sim::this_thread(), 90, "stmatrix");
  sim::Move move{line, r};
  sim::gather_warp("stmatrix", &move, sim::store_lines<true>);
}

}  // namespace tgblas::isa
