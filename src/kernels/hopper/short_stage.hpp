// The zeros that TMA writes past the end of K cost as much as data, and with a short K they are most of the
// loads. If each tile's last stage always falls on the same stages of the ring, the consumers write those
// zeros once, and TMA brings a smaller box. Its lines lie where the whole box's would.
#pragma once

#include "kernels/config.hpp"

namespace tgblas {

struct ShortBox {
  int lines = 0;  // that each sharer loads
  int depth = 0;  // along K, of all their boxes together
};

struct ShortStage {
  int loaded_bytes = 0;
  ShortBox a;
  ShortBox b;
};

inline constexpr int whole_depth = 64;  // of a stage that can be short
inline constexpr int longest_shortened_k = 2 * whole_depth;

constexpr bool can_shorten(const GemmConfig& config) {
  return config.form == Form::tiled && size_of(config.input) == 2 && config.tile.k == whole_depth;
}

// In fewer, writing the zeros costs more than it saves.
inline constexpr int fewest_waves_to_shorten = 3;

// How much of K the last stage takes, or 0 if it must be whole. The caller must see to it that K is not
// split, and that no input of the epilogue passes through the stages.
constexpr int short_depth(const GemmConfig& config, std::int64_t k) {
  constexpr int chunk = 8;  // elements
  if (!can_shorten(config) || k > (config.stages % 2 == 0 ? longest_shortened_k : whole_depth)) return 0;
  return ceil_div(static_cast<int>(k), chunk) * chunk % config.tile.k;
}

}  // namespace tgblas
