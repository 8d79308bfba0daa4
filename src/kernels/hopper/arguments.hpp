// What a hopper kernel receives.
#pragma once

#include "kernels/common/arguments.hpp"
#include "kernels/hopper/short_stage.hpp"
#include "kernels/hopper/tile_walk.hpp"
#include "kernels/hopper/variants.hpp"

namespace tgblas {

struct HopperArguments {
  isa::TensorMap a{};
  isa::TensorMap b{};
  isa::TensorMap c{};
  isa::TensorMap input{};  // of the epilogue; see input_slices.hpp
  isa::TensorMap aux{};    // where a fusing row stores it
  bool has_a_map = false;  // Only a gathering kernel can do without these two.
  bool has_b_map = false;
  bool has_c_map = false;
  bool has_input_map = false;
  bool overlaps_epilogue = false;  // if beta is 0, or there is an input map
  bool turned = false;             // see variants.hpp
  isa::Eviction eviction{};        // of what TMA stores
  bool has_short_stage = false;    // see short_stage.hpp
  int width = 0;                   // see variants.hpp
  int log2_input_pace = 0;         // in stages for each slice
  ClusterShape cluster;
  RowColumn last_origin;  // of any tile; see edges.hpp
  TileShare share_of_a{};
  TileShare share_of_b{};
  int loaded_bytes = 0;  // of each stage
  GemmArguments gemm;
  ShortStage short_stage{};
};

template <GemmConfig config>
constexpr int width_of(const HopperArguments& arguments) {
  return has_variants(config) ? arguments.width : config.tile.n;
}

// Two more maps would slow every launch. A call with a short stage has no use for these.
inline constexpr auto short_map_of_a = &HopperArguments::input;
inline constexpr auto short_map_of_b = &HopperArguments::aux;

template <GemmConfig config>
constexpr bool has_short_stage(const HopperArguments& arguments) {
  return can_shorten(config) && arguments.has_short_stage;
}

}  // namespace tgblas
