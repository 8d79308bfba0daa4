#include "violation.hpp"

#include <algorithm>
#include <stdexcept>

namespace tgblas::isa::sim {
namespace {

std::string describe_wait(const Thread& thread) {
  if (thread.waits_on == 0) return thread.waits_at;
  const Mbarrier& barrier = thread.block->mbarriers.at(thread.waits_on);
  return text(thread.waits_at, " on ", Hex{thread.waits_on}, ", which lacks ", barrier.missing_arrivals,
              " arrivals and ", barrier.missing_bytes, " bytes");
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Hex number) {
  return stream << "0x" << std::hex << number.value << std::dec;
}

std::string describe(const Cluster& cluster, Actor actor) {
  if (actor < cluster.threads.size()) {
    const Thread& thread = cluster.threads[actor];
    return text("block ", thread.block->index, ", thread ", thread.index);
  }
  for (const Block& block : cluster.blocks) {
    for (const Warp& warp : block.warps) {
      const Thread& first = warp.lanes.front();
      if (first.warp_actor == actor) return text("block ", block.index, ", warp ", first.index / warp_size);
    }
    for (const auto& [address, barrier] : block.mbarriers) {
      if (barrier.actor == actor) return text("block ", block.index, ", mbarrier ", Hex{address});
    }
  }
  return text("actor ", actor);
}

void throw_violation(const Thread& culprit, const std::string& what) {
  throw std::runtime_error(describe(*culprit.cluster, culprit.actor) + ": " + what);
}

std::string describe_deadlock(const Cluster& cluster) {
  std::string report;
  for (const Block& block : cluster.blocks) {
    for (auto first = block.threads.begin(); first != block.threads.end();) {
      const auto end = std::find_if(first, block.threads.end(), [&](const Thread& thread) {
        return thread.exited != first->exited || thread.waits_at != first->waits_at ||
               thread.waits_on != first->waits_on;
      });
      if (!first->exited) {
        report += text(report.empty() ? "deadlock: " : "; ", "block ", block.index, ", threads ",
                       first->index, " to ", (end - 1)->index, " wait at ", describe_wait(*first));
      }
      first = end;
    }
  }
  return report;
}

}  // namespace tgblas::isa::sim
