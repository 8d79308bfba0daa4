// The order of a thread's multiply-adds within one step.
//
// The register file gives two operands a cycle, one from an even register and one from an odd one, and a
// multiply-add has three. So they go in sweeps, each of which keeps one element in the operand cache while it
// runs through the other operand's, forth and back in turn.
#pragma once

#include "kernels/config.hpp"

namespace tgblas {

// Of a thread's `rows` x `columns` sums, `depth` k at a time. Which order suits which ops was measured.
template <GemmConfig config, int rows, int columns, int depth>
struct ProductOrder {
  static constexpr bool is_mixed = config.a != config.b;

  // A sweep runs through a congruous operand, whose neighbours lie in even and odd registers by turns.
  static constexpr bool sweeps_b = is_mixed && config.b == Major::congruous;

  // If there is none, it gets that by taking two k in turn.
  static constexpr bool alternates_k = config.a == Major::crosswise && config.b == Major::crosswise;

  // A large tile loads the swept operand one step ahead, and uses each load of the other up at once.
  static constexpr bool loads_ahead = is_mixed && rows * columns > 64;

  static constexpr int kept = sweeps_b ? rows : columns;
  static constexpr int length = sweeps_b ? columns : rows;
  static constexpr int sweeps = kept * depth;

  // The row, the column and the k of one product.
  static constexpr Shape at(int sweep, int turn) {
    const int along = sweep % 2 == 1 ? length - 1 - turn : turn;
    int across = sweep % kept;
    int k = sweep / kept;
    if (loads_ahead) {
      across = sweep / depth;
      k = sweep % depth;
    } else if (alternates_k) {
      across = sweep / 2 % kept;
      k = sweep / (2 * kept) * 2 + (sweep + along) % 2;
    }
    return sweeps_b ? Shape{across, along, k} : Shape{along, across, k};
  }
};

}  // namespace tgblas
