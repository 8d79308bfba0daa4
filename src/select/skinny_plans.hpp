// The schedules of the skinny rows. docs/skinny.md gives the reasons.
#pragma once

#include <algorithm>

#include "kernels/skinny/geometry.hpp"
#include "select/candidates.hpp"

namespace tgblas {

// The tiles of K that a cluster's blocks share out. An empty K counts as one.
inline int k_tiles_of(const GemmConfig& config, const Problem& problem) {
  return problem.k > 0 ? ceil_div(static_cast<int>(problem.k), config.tile.k) : 1;
}

// cp.async moves fewer, wider pieces of a better aligned operand. So if both sides are short, the tile's long
// side may do best along the shorter one.
bool gains_from_lying_across(const GemmConfig& config, const Problem& problem);

// A quick test for the search. A row has no chance if its narrow side lies along C's long one for no gain,
// or if a skinny_hopper row of half its width would do.
inline bool skinny_has_chance(const GemmConfig& config, const Problem& problem) {
  const Shape& tile = config.tile;
  if (tile.m != tile.n && (tile.m < tile.n) != (problem.m < problem.n))
    return gains_from_lying_across(config, problem);
  const int width = std::min(tile.m, tile.n);
  if (config.family != Family::hopper) return true;
  // The tall, shallow tile is for a K that would leave half of the others empty, or for congruous operands:
  // to read less of a short one, whose lines are slow, or the whole lines of a long one.
  if (tile.k < 128) {
    const GemmConfig kernel = compiled(config);
    return problem.k <= tile.k || kernel.b == Major::congruous ||
           (kernel.a == Major::congruous && std::max(problem.m, problem.n) <= kernel.tile.m);
  }
  return width == 16 || 2 * std::min(problem.m, problem.n) > width;
}

// Whether no tiled row can beat a skinny_hopper one. Its clusters share the short operand, which pays if that
// is wide or congruous. Its blocks go on to further tiles, which pays if K is short.
inline bool skinny_is_unrivalled(const Problem& problem) {
  const Operand& short_operand = problem.m < problem.n ? problem.a : problem.b;
  const std::int64_t short_side = std::min(problem.m, problem.n);
  return short_side <= 16 && problem.k >= 512 && short_operand.major == Major::crosswise;
}

// Three at most, and none if the problem is too wide for the row.
void add_skinny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                          const DeviceFacts& device, int sm_count, std::int64_t workspace_bytes);

// The blocks that the SMs hold between them, `per_sm` in each. A cluster cannot span two groups of
// SMs, so most sizes leave a few places empty. SMs come in pairs.
constexpr int places_for(int cluster, int per_sm, const DeviceFacts& device, int sm_count) {
  if (2 * per_sm % cluster == 0) return per_sm * sm_count;
  int filled = cluster == 3 && per_sm == 1 ? device.sms_in_clusters_of_3 : device.sms_in_clusters_of_4;
  // Clusters of 5 to 7 leave about two of a group's sixteen.
  if (per_sm == 1 && cluster > 4 && cluster < largest_cluster) filled -= filled / 8;
  const int places_lost_on_each = cluster != 4 && per_sm > 1 ? 2 : 1;
  return std::max(cluster, per_sm * sm_count - (device.sm_count - filled) * places_lost_on_each);
}

}  // namespace tgblas
