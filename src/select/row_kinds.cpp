#include "select/row_kinds.hpp"

#include <array>
#include <vector>

#include "kernels/hopper/variants.hpp"

namespace tgblas {
namespace {

constexpr Kind kind_of(const GemmConfig& config) {
  if (config.family == Family::tiny) return uses_tensor_cores(config) ? Kind::tiny : Kind::tiny_simt;
  if (config.form == Form::emulating) return Kind::emulating;
  if (config.form == Form::small) return Kind::small;
  if (config.form == Form::direct) return Kind::direct;
  if (config.form == Form::gemv) return Kind::gemv;
  if (config.form == Form::skinny)
    return config.family == Family::hopper ? Kind::skinny_hopper : Kind::skinny_lockstep;
  if (config.family == Family::hopper) return config.form == Form::tiled ? Kind::hopper : Kind::gathering;
  return config.grouped ? Kind::grouped : Kind::lockstep;
}

constexpr std::size_t list_index(Kind kind, DataType input, Major a, Major b) {
  const auto number = [](auto value) { return static_cast<std::size_t>(value); };
  return ((number(input) * 2 + number(a)) * 2 + number(b)) * (number(Kind::grouped) + 1) + number(kind);
}

struct List {
  std::vector<const Kernel*> rows;
  std::vector<KernelLanes> kernels;
};
using Lists =
    std::array<List, list_index(Kind::grouped, DataType::c64, Major::crosswise, Major::crosswise) + 1>;

std::vector<KernelLanes> in_lanes(std::span<const Kernel* const> rows) {
  std::vector<KernelLanes> kernels;
  while (!rows.empty()) {
    if (kernels.empty() || kernels.back().count == lane_count) kernels.emplace_back();
    KernelLanes& lanes = kernels.back();
    const GemmConfig& config = rows.front()->config;
    const int widths = count_of_widths(unturned(config));
    // Spare lanes repeat the last kernel, so that none divides by zero.
    for (int lane = lanes.count++; lane < lane_count; ++lane) {
      lanes.widest.at(lane) = rows.data();
      lanes.narrower_rows[lane] = real(widths - 1);
      lanes.m[lane] = real(config.tile.m);
      lanes.n[lane] = real(config.tile.n);
      lanes.k[lane] = real(config.tile.k);
      lanes.turned[lane] = config.turned ? 1 : 0;
      lanes.drifts[lane] = may_drift(*rows.front()) ? 1 : 0;
    }
    rows = rows.subspan(widths);
  }
  return kernels;
}

Lists sort_into_lists() {
  Lists lists;
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    lists.at(list_index(kind_of(config), config.input, config.a, config.b)).rows.push_back(&kernel);
  }
  for (List& list : lists) {
    const Kind kind = list.rows.empty() ? Kind::tiny : kind_of(list.rows.front()->config);
    if (kind == Kind::hopper || kind == Kind::gathering) list.kernels = in_lanes(list.rows);
  }
  return lists;
}

const List& list_of(Kind kind, const Problem& problem) {
  static const auto& lists = *new Lists(sort_into_lists());
  return lists[list_index(kind, problem.input, problem.a.major, problem.b.major)];
}

}  // namespace

std::span<const Kernel* const> rows_of(Kind kind, const Problem& problem) {
  return list_of(kind, problem).rows;
}

std::span<const KernelLanes> kernels_of(Kind kind, const Problem& problem) {
  return list_of(kind, problem).kernels;
}

}  // namespace tgblas
