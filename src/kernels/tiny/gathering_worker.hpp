// A warp of the tiny family, which sums a tile on the tensor cores from elements at any alignment.
// All that depends on a lane or an edge is worked out once, for all the entries that the warp will see.
#pragma once

#include "iterator/image_gather_iterator.hpp"
#include "kernels/config.hpp"
#include "kernels/tiny/entry_walk.hpp"
#include "kernels/tiny/products.hpp"

namespace tgblas {

template <GemmConfig config>
class TinyGatheringWorker {
  using Product = ProductOf<TypeOf<config.input>>;
  using Filter = Product::Filter;
  static constexpr int rows = config.tile.m / gathered_rows;
  static constexpr int columns = config.tile.n / gathered_rows;
  static constexpr int step = lanes_per_row * Product::count;
  static constexpr int sums_per_lane = 2 * rows * columns;
  static constexpr bool pairs_steps = Product::count == 1 && !is_complex(config.input);
  static_assert(step == config.tile.k && columns % 2 == 0 && sums_per_lane <= 32);

  using Sums = std::array<std::array<typename Product::Sums, rows>, columns / 2>;

 public:
  static TG_DEVICE int index() { return isa::broadcast(isa::thread_index() / warp_size); }

  template <class Walk, class Output>
  static TG_DEVICE void work(RowColumn tile, const Walk& entries, const ImageOperand& a,
                             const ImageOperand& b, const Output& c) {
    const int lane = isa::thread_index() % warp_size;
    const RowColumn origin{tile.row * config.tile.m, tile.column * config.tile.n};
    const Output own = c.from({origin.row + lane % 4 * 2, origin.column + lane / 4});
    const TinyGatheringWorker worker(origin, lane, a, b, own.extent);
    entries.for_each([&](EntryAddresses at) {
      const Sums sums =
          worker.multiply(isa::broadcast(static_cast<int>(at.a)), isa::broadcast(static_cast<int>(at.b)));
      own.with_epilogue(at.c, [&](const auto& epilogue) { worker.store(sums, epilogue); });
    });
  }

 private:
  TG_DEVICE TinyGatheringWorker(RowColumn origin, int lane, const ImageOperand& a, const ImageOperand& b,
                                RowColumn extent)
      : a_(a),
        b_(b),
        of_a_(a, origin.row, lane),
        of_b_(b, origin.column, lane),
        first_depth_(isa::broadcast((a.depth - 1) % step + 1)),
        first_filter_(
            Product::filter((first_depth_ + lanes_per_row - 1 - lane % lanes_per_row) / lanes_per_row)),
        conjugate_{a.conjugate != b.conjugate, b.conjugate} {
    TG_UNROLL
    for (int& word : first_filter_) word = isa::pinned(word);
    std::uint32_t inside = 0;
    TG_UNROLL
    for (int i = 0; i < sums_per_lane; ++i)
      inside |= place_of(i).row < extent.row && place_of(i).column < extent.column ? 1U << i : 0;
    inside_ = isa::pinned(static_cast<int>(inside));
  }

  // From the lane's first sum.
  static constexpr RowColumn place_of(int sum) {
    return {sum / 2 % rows * gathered_rows + sum % 2, sum / (2 * rows) * gathered_rows};
  }

  // The first step keeps only what the whole ones leave over, so the loop tests no edge.
  [[nodiscard]] TG_DEVICE Sums multiply(isa::SharedAddress a, isa::SharedAddress b) const {
    Sums sums{};
    if (a_.depth == 0) return sums;
    add_step(sums, a, b, first_filter_);
    a += first_depth_ * a_.k_bytes;
    b += first_depth_ * b_.k_bytes;
    const auto add_whole_step = [&] {
      add_step(sums, a, b, Product::filter(Product::count));
      a += step * a_.k_bytes;
      b += step * b_.k_bytes;
    };
    int left = a_.depth - first_depth_;
    // Short steps go in pairs, so that one's loads overlap the other's products.
    TG_NO_UNROLL
    for (; pairs_steps && left > step; left -= 2 * step) {
      add_whole_step();
      add_whole_step();
    }
    TG_NO_UNROLL
    for (; left > 0; left -= step) add_whole_step();
    return sums;
  }

  TG_DEVICE void add_step(Sums& sums, isa::SharedAddress a, isa::SharedAddress b, Filter filter) const {
    std::array<typename Product::Fragment, rows> of_a;
    TG_UNROLL
    for (int i = 0; i < rows; ++i) of_a[i] = Product::pack(of_a_.load(a, i), filter);
    TG_UNROLL
    for (int j = 0; j < columns / 2; ++j) {
      const std::array<typename Product::Fragment, 2> of_b{Product::pack(of_b_.load(b, 2 * j), filter),
                                                           Product::pack(of_b_.load(b, 2 * j + 1), filter)};
      TG_UNROLL
      for (int i = 0; i < rows; ++i) Product::multiply(sums[j][i], of_b, of_a[i], conjugate_);
    }
  }

  template <class Epilogue>
  TG_DEVICE void store(const Sums& sums, const Epilogue& epilogue) const {
    TG_UNROLL
    for (int i = 0; i < sums_per_lane; ++i) {
      const int column = i / (2 * rows);
      const auto sum = widened_to<typename Epilogue::Value>(
          Product::sum(sums[column / 2][i / 2 % rows], column % 2 * 2 + i % 2, conjugate_));
      if ((inside_ >> i & 1) != 0) epilogue.put(place_of(i), epilogue.scaled(place_of(i), sum));
    }
  }

  const ImageOperand& a_;
  const ImageOperand& b_;
  ImageGatherIterator<typename Product::Element, rows, Product::count> of_a_;
  ImageGatherIterator<typename Product::Element, columns, Product::count> of_b_;
  int first_depth_;
  Filter first_filter_;
  Conjugations conjugate_;
  std::uint32_t inside_ = 0;  // a bit for each of the lane's sums
};

constexpr GemmConfig gathering_config(DataType input, DataType sum, RowColumn tile, int blocks_per_sm) {
  const int depth = size_of(input) > 2 ? 4 : 16;
  return {.family = Family::tiny,
          .arch = 90,
          .input = input,
          .sum = sum,
          .instruction = {16, 8, depth},
          .tile = {tile.row, tile.column, depth},
          .warps = {},
          .stages = 1,
          .blocks_per_sm = blocks_per_sm};
}

}  // namespace tgblas
