// The hopper family's rows, for either 16-bit type.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/hopper/launch.hpp"

namespace tgblas {

// The rows of each kernel for NN, NT, TN and TT. Those of one kernel stay together.
template <GemmConfig... configs>
std::span<const KernelRow> variants_for_all_ops() {
  using enum Major;
  static const auto rows = [] {
    std::array<KernelRow, 4 * (count_of_variants(configs) + ...)> all{};
    auto end = all.begin();
    const auto add = [&](const auto&... some) { ((end = std::ranges::copy(some, end).out), ...); };
    add(Hopper::variants<with_majors(configs, congruous, crosswise)>()...);
    add(Hopper::variants<with_majors(configs, congruous, congruous)>()...);
    add(Hopper::variants<with_majors(configs, crosswise, crosswise)>()...);
    add(Hopper::variants<with_majors(configs, crosswise, congruous)>()...);
    return all;
  }();
  return rows;
}

template <DataType input>
std::span<const KernelRow> wide_rows() {
  // clang-format off
  return variants_for_all_ops<
      //                   tile        stages
      hopper_config(input, {128, 256,  64}, 4),
      hopper_config(input, {192, 160,  64}, 4),
      hopper_config(input, {192, 128,  64}, 5),
      hopper_config(input, {128, 192,  64}, 5),
      hopper_config(input, {128, 128,  64}, 6)>();
  // clang-format on
}

// In a unit of their own, so that they compile beside the others.
template <DataType input>
std::span<const KernelRow> narrow_rows() {
  // clang-format off
  return variants_for_all_ops<
      //                   tile        stages
      hopper_config(input, {192,  64,  64}, 6),
      hopper_config(input, {128,  64,  64}, 8),
      hopper_config(input, { 96,  64, 128}, 5),
      hopper_config(input, { 64, 256,  64}, 5),
      hopper_config(input, { 64, 192,  64}, 6),
      hopper_config(input, { 64, 128,  64}, 8),
      hopper_config(input, { 64,  96, 128}, 5),
      hopper_config(input, { 64,  64, 128}, 6)>();
  // clang-format on
}

// For tf32 and int8, of which wgmma reads only crosswise tiles. It can take A from registers, and TT
// swaps the operands for that. NT has no rows: a repacking plan transposes one operand first.
template <GemmConfig... configs>
std::span<const KernelRow> rows_with_a_crosswise_operand() {
  using enum Major;
  static const std::array rows{Hopper::row<with_majors(configs, crosswise, crosswise)>()...,
                               Hopper::row<with_majors(configs, congruous, crosswise)>()...,
                               Hopper::row<transposed(with_majors(configs, congruous, crosswise))>()...};
  return rows;
}

constexpr GemmConfig gathering_config(DataType input, Shape tile, int stages) {
  GemmConfig config = hopper_config(input, tile, stages);
  config.form = Form::gathering;
  config.needs_alignment = false;
  return config;
}

template <DataType input>
std::span<const KernelRow> gathering_rows() {
  // clang-format off
  return variants_for_all_ops<
      //                      tile        stages
      gathering_config(input, {128, 192, 64}, 4),
      gathering_config(input, {128, 128, 64}, 5),
      gathering_config(input, {128,  64, 64}, 7),
      gathering_config(input, { 64, 256, 64}, 4),
      gathering_config(input, { 64,  64, 64}, 12)>();
  // clang-format on
}

}  // namespace tgblas
