// A launch goes through the tiles of C once for each layer: an entry of a batch, or a split of K.
// These give a block its layer's matrices.
#pragma once

#include "kernels/common/arguments.hpp"

namespace tgblas {

TG_DEVICE std::byte* data_of(std::byte* data, std::int64_t bytes, const Layers& layers, int layer) {
  if (!layers.pointer_arrays) return data + layer * bytes;
  return isa::load_global<std::byte*>(data + layer * sizeof(std::byte*)) + bytes;
}

// Whether a block must read global memory to learn what to load. If not, it works out its addresses
// while the kernel before it still runs.
TG_DEVICE bool looks_up_arguments(const PlainArguments& gemm) {
  return gemm.scale.is_on_device() || gemm.layers.pointer_arrays;
}

TG_DEVICE int k_tiles_of(const PlainArguments& arguments, int layer) {
  return layer == arguments.order.layers - 1 ? arguments.layers.last_k_tiles : arguments.k_tiles;
}

// A part of K looks like a matrix that ends with the part.
template <Major major, int element_bytes>
TG_DEVICE GlobalMatrix part_of_k(GlobalMatrix matrix, int first_k, int most_k) {
  int& depth = major == Major::congruous ? matrix.extent.strided : matrix.extent.contiguous;
  depth = std::min(depth - first_k, most_k);
  matrix.data += first_k * (major == Major::congruous ? matrix.pitch_bytes : element_bytes);
  return matrix;
}

template <Major major, int element_bytes>
TG_DEVICE GlobalMatrix operand_of(GlobalMatrix matrix, std::int64_t bytes, const Layers& layers, int layer) {
  matrix.data = data_of(matrix.data, bytes, layers, layer);
  if (layers.split_k == 0) return matrix;
  return part_of_k<major, element_bytes>(matrix, layer * layers.split_k, layers.split_k);
}

TG_DEVICE OutputMatrix output_of(const PlainArguments& arguments, int layer) {
  OutputMatrix c = arguments.c;
  c.data = data_of(c.data, arguments.layers.c_bytes, arguments.layers, layer);
  return c;
}

}  // namespace tgblas
