// wgmma against a plain matrix product: both majors, the three swizzles, and every width.
#include <utility>

#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

constexpr int depth = 32;  // two instructions
constexpr int b_offset = 8192;
constexpr int image_bytes = b_offset + 256 * 128;

// A tile is cut into panels one swizzle wide, which follow each other in shared memory.
struct Tile {
  int offset = 0;
  int rows = 0;
  Major major{};
  int span = 0;

  [[nodiscard]] int panel_bytes() const { return (major == Major::crosswise ? rows : depth) * span; }

  [[nodiscard]] int unswizzled(int row, int k) const {
    const auto [contiguous, strided] = pitch_linear(major, row, k);
    return offset + 2 * contiguous / span * panel_bytes() + strided * span + 2 * contiguous % span;
  }

  // Lacks shared_base(), which the kernel adds.
  [[nodiscard]] std::uint64_t descriptor(int k) const {
    const std::uint64_t mode = span == 128 ? 1 : span == 64 ? 2 : 3;
    const std::uint64_t start = unswizzled(0, k) / 16;
    const std::uint64_t leading = major == Major::crosswise ? 1 : panel_bytes() / 16;
    const std::uint64_t stride = 8 * span / 16;
    return start | leading << 16 | stride << 32 | mode << 62;
  }
};

struct Product {
  const void* image = nullptr;
  std::array<std::uint64_t, 2> a{};
  std::array<std::uint64_t, 2> b{};
  float* sums = nullptr;
};

// The first instruction overwrites sums that are not zero, and the second adds to them.
template <int n, class Input, Major major_a, Major major_b>
TG_KERNEL(warpgroup_size, 1)
void multiply(const TG_GRID_CONSTANT Product args) {
  copy_to_shared(args.image, image_bytes, warpgroup_size);
  fence_for_tma();
  sync_block();

  std::array<float, n / 2> sums{};
  TG_UNROLL
  for (int i = 0; i < n / 2; ++i) sums[i] = 1000;
  const std::uint64_t base = shared_base() / 16 % (1U << 14);
  pin_sums(sums);
  TG_UNROLL
  for (int step = 0; step < 2; ++step) {
    wgmma_fence();
    wgmma<n, Input, major_a, major_b>(sums, args.a[step] + base, args.b[step] + base, step > 0);
    wgmma_commit();
    wgmma_wait<1>();
  }
  wgmma_wait<0>();
  pin_sums(sums);
  TG_UNROLL
  for (int i = 0; i < n / 2; ++i) store_global(args.sums + thread_index() * (n / 2) + i, sums[i]);
}

// Thread after thread. A warp has 16 rows, and four sums of a thread lie in each 8 columns.
std::vector<float> dealt_product(const std::vector<int>& a, const std::vector<int>& b, int n) {
  std::vector<float> sums(64 * n);
  for (int row = 0; row < 64; ++row) {
    for (int column = 0; column < n; ++column) {
      int sum = 0;
      for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[column * depth + k];
      const int thread = row / 16 * warp_size + row % 8 * 4 + column % 8 / 2;
      sums[thread * (n / 2) + column / 8 * 4 + row % 16 / 8 * 2 + column % 2] = static_cast<float>(sum);
    }
  }
  return sums;
}

template <class Input>
void place(const std::vector<int>& values, const Tile& tile, std::vector<Input>& image) {
  for (int i = 0; i < tile.rows * depth; ++i) {
    image[swizzled_offset(tile.unswizzled(i / depth, i % depth), tile.span) / 2] = element<Input>(values[i]);
  }
}

template <int n, class Input, Major major_a, Major major_b>
void expect_product(int span) {
  const Tile tile_a{0, 64, major_a, span};
  const Tile tile_b{b_offset, n, major_b, span};
  const std::vector<int> a = random_integers(64 * depth, 8, 1);
  const std::vector<int> b = random_integers(n * depth, 8, 2);
  std::vector<Input> image(image_bytes / 2, element<Input>(77));
  place(a, tile_a, image);
  place(b, tile_b, image);

  const DeviceArray<Input> device_image(image);
  const DeviceArray<float> sums(64 * n);
  run<multiply<n, Input, major_a, major_b>>({.threads = warpgroup_size, .shared_bytes = image_bytes},
                                            Product{device_image.data(),
                                                    {tile_a.descriptor(0), tile_a.descriptor(16)},
                                                    {tile_b.descriptor(0), tile_b.descriptor(16)},
                                                    sums.data()});
  expect_equal(sums.read(), dealt_product(a, b, n));
}

template <Major major, int span>
void test_layout() {
  expect_product<144, Half, major, major>(span);
}

void test_mixed_majors() {
  expect_product<32, BFloat16, Major::congruous, Major::crosswise>(128);
  expect_product<32, BFloat16, Major::crosswise, Major::congruous>(64);
}

template <int... steps>
void expect_widths(std::integer_sequence<int, steps...> /*steps*/) {
  (expect_product<16 * (steps + 1), Half, Major::crosswise, Major::crosswise>(128), ...);
}

void test_widths() { expect_widths(std::make_integer_sequence<int, 16>{}); }

}  // namespace

InstructionTests wgmma_tests() {
  return {{"wgmma crosswise, 32-byte swizzle", 90, test_layout<Major::crosswise, 32>},
          {"wgmma crosswise, 64-byte swizzle", 90, test_layout<Major::crosswise, 64>},
          {"wgmma crosswise, 128-byte swizzle", 90, test_layout<Major::crosswise, 128>},
          {"wgmma congruous, 32-byte swizzle", 90, test_layout<Major::congruous, 32>},
          {"wgmma congruous, 64-byte swizzle", 90, test_layout<Major::congruous, 64>},
          {"wgmma congruous, 128-byte swizzle", 90, test_layout<Major::congruous, 128>},
          {"wgmma bf16, mixed majors", 90, test_mixed_majors},
          {"wgmma of every width", 90, test_widths}};
}

}  // namespace tgblas::isa::test
