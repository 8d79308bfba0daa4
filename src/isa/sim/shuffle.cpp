#include "shuffle.hpp"

#include "machine/scheduler.hpp"

namespace tgblas::isa {

std::uint32_t shuffle_xor(std::uint32_t value, int lanes) {
  struct Operands {
    std::uint32_t given;
    int lanes;
    std::uint32_t taken;
  } operands{value, lanes, 0};
  sim::gather_warp("shuffle_xor", &operands, [](sim::Warp& warp) {
    for (int lane = 0; lane < warp_size; ++lane) {
      auto& own = operands_of<Operands>(warp, lane);
      own.taken = operands_of<Operands>(warp, (lane ^ own.lanes) % warp_size).given;
    }
  });
  return operands.taken;
}

std::uint32_t ballot(bool vote) {
  std::uint32_t bits = vote ? 1 : 0;
  sim::gather_warp("ballot", &bits, [](sim::Warp& warp) {
    std::uint32_t all = 0;
    for (int lane = 0; lane < warp_size; ++lane) all |= operands_of<std::uint32_t>(warp, lane) << lane;
    for (int lane = 0; lane < warp_size; ++lane) operands_of<std::uint32_t>(warp, lane) = all;
  });
  return bits;
}

}  // namespace tgblas::isa
