#include "select/row_kinds.hpp"

#include <array>
#include <vector>

namespace tgblas {
namespace {

constexpr Kind kind_of(const GemmConfig& config) {
  if (config.family == Family::tiny) return Kind::tiny;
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

using Lists = std::array<std::vector<const Kernel*>,
                         list_index(Kind::grouped, DataType::c64, Major::crosswise, Major::crosswise) + 1>;

Lists sort_into_lists() {
  Lists lists;
  for (const Kernel& kernel : kernel_table()) {
    const GemmConfig& config = kernel.config;
    lists.at(list_index(kind_of(config), config.input, config.a, config.b)).push_back(&kernel);
  }
  return lists;
}

}  // namespace

std::span<const Kernel* const> rows_of(Kind kind, const Problem& problem) {
  static const auto& lists = *new Lists(sort_into_lists());
  return lists[list_index(kind, problem.input, problem.a.major, problem.b.major)];
}

}  // namespace tgblas
