// A block takes one tile through shared memory, so that each matrix is walked in its own order.
#include "kernels/transform/transform.hpp"

#include <limits>

#include "iterator/ordered_tile_iterator.hpp"
#include "layout/block_order.hpp"

namespace tgblas {
namespace {

constexpr int threads = 256;

template <class Value>
using Iterator = OrderedTileIterator<Value, threads>;

struct Arguments {
  Transform transform;
  BlockOrder order;
};

template <class Value>
TG_DEVICE Value scalar_of(const Transform::Term& term, DataType type) {
  if (term.matrix.data == nullptr) return {};
  auto value = narrowed<Value>(term.host_scalar);
  if (term.device_scalar != nullptr) {
    with_type<Value>(type, [&](auto zero) {
      value = converted<Value>(isa::load_global<decltype(zero)>(term.device_scalar));
    });
  }
  return value;
}

template <class Value>
TG_KERNEL(threads, 1)
void transform_tile(const TG_GRID_CONSTANT Arguments arguments) {
  const Transform& transform = arguments.transform;
  const RowColumn tile = arguments.order.tile(isa::block_index());
  constexpr RowColumn shape = Iterator<Value>::shape;
  const RowColumn origin{tile.row * shape.row, tile.column * shape.column};
  const auto view_of = [&](const OrderedMatrix& matrix) {
    return Iterator<Value>(matrix, transform.extent, arguments.order.layer(isa::block_index()), origin,
                           isa::thread_index());
  };
  const Iterator<Value> c = view_of(transform.c);

  typename Iterator<Value>::Fragment sums{};
  const auto add = [&](const Transform::Term& term, isa::SharedAddress staging) {
    const auto scalar = scalar_of<Value>(term, transform.scalar_type);
    if (scalar == Value{}) return;
    const Iterator<Value> source = view_of(term.matrix);
    source.store_shared(staging, source.load());
    isa::sync_block();
    TG_UNROLL
    for (int i = 0; i < Iterator<Value>::accesses; ++i)
      sums[i] = isa::multiply_add(scalar, c.load_shared(staging, i), sums[i]);
  };
  add(transform.a, isa::shared_base());
  add(transform.b, isa::shared_base() + Iterator<Value>::shared_bytes);
  c.store(sums);
}

template <class Value>
MaybeError launch(const Transform& transform, isa::Stream stream) {
  constexpr RowColumn shape = Iterator<Value>::shape;
  const RowColumn tiles{ceil_div(transform.extent.row, shape.row),
                        ceil_div(transform.extent.column, shape.column)};
  if (std::int64_t{tiles.row} * tiles.column > std::numeric_limits<int>::max() / transform.batch)
    return Error{ErrorKind::not_supported, "the matrices have more than 2^31 tiles"};
  const Arguments arguments{transform,
                            {.tiles = tiles, .band = std::min(tiles.row, 32), .layers = transform.batch}};
  return isa::launch(isa::entry_of<transform_tile<Value>>(),
                     {.blocks = arguments.order.count(),
                      .threads = threads,
                      .shared_bytes = 2 * Iterator<Value>::shared_bytes},
                     &arguments, stream);
}

}  // namespace

MaybeError launch_transform(const Transform& transform, isa::Stream stream) {
  if (is_complex(transform.c.type)) return launch<Complex<double>>(transform, stream);
  // A float cannot hold every 32-bit integer.
  for (const DataType type :
       {transform.a.matrix.type, transform.b.matrix.type, transform.c.type, transform.scalar_type}) {
    if (type == DataType::f64 || type == DataType::i32) return launch<double>(transform, stream);
  }
  return launch<float>(transform, stream);
}

}  // namespace tgblas
