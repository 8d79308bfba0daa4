// Any fusion that is not elaborate, for one strip of C, in vectors as wide as the alignment allows.
#pragma once

#include "epilogue/activation.hpp"
#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "iterator/global_patch_iterator.hpp"

namespace tgblas {

// A vector that runs down a column, and its bias.
template <class Value>
using ColumnVector = GridPatch<16 / bytes_of<Value>, 1, 1, 0>;
template <class Value>
using BiasRequest = RowRequest<Value, ColumnVector<Value>>;
template <class Value>
using VectorBias = typename BiasRequest<Value>::Values;

template <class Output, OutputOrder order, class Map, class Value, class Fragment>
TG_DEVICE void store_scaled(const FusedOutput& output, const Scale<Value>& scale,
                            const VectorBias<Value>& bias, Fragment sums, RowColumn origin, int thread) {
  using Strip = AccumulatorTileIterator<Output, order, Map>;
  const Strip c(output.c, origin, thread);
  Fragment old{};
  if (scale.reads_c()) old = (output.fusion->has_source ? Strip(output.source(), origin, thread) : c).load();
  using Vectors = GridPatch<Map::vector, Map::accesses, 1, 0>;
  for_each_in<Vectors>([&](int i, int j) { sums[j][i] = scale(sums[j][i], old[j][i], bias[i]); });
  if constexpr (std::is_floating_point_v<Value>) {
    if (output.fusion->activation == Activation::relu)
      for_each_in<Vectors>([&](int i, int j) { sums[j][i] = relu(sums[j][i]); });
  }
  c.store(sums);
}

}  // namespace tgblas
