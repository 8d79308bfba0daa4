// wgmma against a plain matrix product: every type, both majors, the three swizzles, and every width.
#include <utility>

#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

constexpr int depth_bytes = 64;  // two instructions
constexpr int b_offset = 8192;
constexpr int image_bytes = b_offset + 256 * 128;

// A tile is cut into panels one swizzle wide, which follow each other in shared memory.
struct Tile {
  int offset = 0;
  int rows = 0;
  Major major{};
  int span = 0;
  int element_bytes = 0;

  [[nodiscard]] int depth() const { return depth_bytes / element_bytes; }

  [[nodiscard]] int panel_bytes() const { return (major == Major::crosswise ? rows : depth()) * span; }

  [[nodiscard]] int unswizzled(int row, int k) const {
    const auto [contiguous, strided] = pitch_linear(major, row, k);
    return offset + element_bytes * contiguous / span * panel_bytes() + strided * span +
           element_bytes * contiguous % span;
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
  void* sums = nullptr;
  const Words<16>* a_registers = nullptr;  // by thread, then by step
};

// The first instruction overwrites sums that are not zero, and the second adds to them.
template <int n, class Input, Major major_a, Major major_b, bool from_registers>
TG_KERNEL(warpgroup_size, 1)
void multiply(const TG_GRID_CONSTANT Product args) {
  copy_to_shared(args.image, image_bytes, warpgroup_size);
  fence_for_tma();
  sync_block();

  std::array<Registers<4>, 2> a{};
  if constexpr (from_registers) {
    TG_UNROLL
    for (int step = 0; step < 2; ++step) {
      const Words<16> words = load_global<Words<16>>(args.a_registers + 2 * thread_index() + step);
      a[step] = {words[0], words[1], words[2], words[3]};
      pin_sums(a[step]);
    }
  }
  std::array<Widened<Input>, n / 2> sums{};
  TG_UNROLL
  for (int i = 0; i < n / 2; ++i) sums[i] = 1000;
  const std::uint64_t base = shared_base() / 16 % (1U << 14);
  pin_sums(sums);
  TG_UNROLL
  for (int step = 0; step < 2; ++step) {
    wgmma_fence();
    if constexpr (from_registers) {
      wgmma<n, Input>(sums, a[step], args.b[step] + base, step > 0);
    } else {
      wgmma<n, Input, major_a, major_b>(sums, args.a[step] + base, args.b[step] + base, step > 0);
    }
    wgmma_commit();
    wgmma_wait<1>();
  }
  wgmma_wait<0>();
  pin_sums(sums);
  TG_UNROLL
  for (int i = 0; i < n / 2; ++i)
    store_global(static_cast<Widened<Input>*>(args.sums) + thread_index() * (n / 2) + i, sums[i]);
}

// Thread after thread. A warp has 16 rows, and four sums of a thread lie in each 8 columns.
template <class Sum>
std::vector<Sum> dealt_product(const std::vector<int>& a, const std::vector<int>& b, int n, int depth) {
  std::vector<Sum> sums(64 * n);
  for (int row = 0; row < 64; ++row) {
    for (int column = 0; column < n; ++column) {
      int sum = 0;
      for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[column * depth + k];
      const int thread = row / 16 * warp_size + row % 8 * 4 + column % 8 / 2;
      sums[thread * (n / 2) + column / 8 * 4 + row % 16 / 8 * 2 + column % 2] = static_cast<Sum>(sum);
    }
  }
  return sums;
}

template <class Input>
void place(const std::vector<int>& values, const Tile& tile, std::vector<Input>& image) {
  const int depth = tile.depth();
  for (int i = 0; i < tile.rows * depth; ++i) {
    image[swizzled_offset(tile.unswizzled(i / depth, i % depth), tile.span) / sizeof(Input)] =
        element<Input>(values[i]);
  }
}

// Register r of a thread holds four bytes of one row: 8 rows down if r is odd, and 16 bytes on for each two.
template <class Input>
std::vector<Input> dealt_rows(const std::vector<int>& a) {
  constexpr int size = bytes_of<Input>;
  return tabulate<Input>(64 * depth_bytes / size, [&](int i) {
    const int thread = i * size / 32;
    const int r = i * size % 32 / 4;
    const int row = thread / warp_size * 16 + thread % warp_size / 4 + r % 2 * 8;
    return a[(row * depth_bytes + r / 2 * 16 + thread % 4 * 4 + i * size % 4) / size];
  });
}

template <int n, class Input, Major major_a, Major major_b, bool from_registers = false>
void expect_product(int span) {
  const Tile tile_a{0, 64, major_a, span, bytes_of<Input>};
  const Tile tile_b{b_offset, n, major_b, span, bytes_of<Input>};
  const int depth = tile_a.depth();
  const int limit = sizeof(Input) == 1 ? 127 : 8;
  const std::vector<int> a = random_integers(64 * depth, limit, 1);
  const std::vector<int> b = random_integers(n * depth, limit, 2);
  std::vector<Input> image(image_bytes / sizeof(Input), element<Input>(77));
  place(b, tile_b, image);
  std::vector<Input> registers(1);
  if constexpr (from_registers) {
    registers = dealt_rows<Input>(a);
  } else {
    place(a, tile_a, image);
  }

  const DeviceArray<Input> device_image(image);
  const DeviceArray<Input> device_registers(registers);
  const DeviceArray<Widened<Input>> sums(64 * n);
  run<multiply<n, Input, major_a, major_b, from_registers>>(
      {.threads = warpgroup_size, .shared_bytes = image_bytes},
      Product{device_image.data(),
              {tile_a.descriptor(0), tile_a.descriptor(depth / 2)},
              {tile_b.descriptor(0), tile_b.descriptor(depth / 2)},
              sums.data(),
              reinterpret_cast<const Words<16>*>(device_registers.data())});
  expect_equal(sums.read(), dealt_product<Widened<Input>>(a, b, n, depth));
}

template <class Input, bool from_registers>
void test_crosswise_only() {
  expect_product<64, Input, Major::crosswise, Major::crosswise, from_registers>(64);
  expect_product<256, Input, Major::crosswise, Major::crosswise, from_registers>(128);
}

struct Rounding {
  TensorMap map{};
  void* rounded = nullptr;
};

TG_KERNEL(32, 1)
void load_line(const TG_GRID_CONSTANT Rounding args) {
  const SharedAddress barrier = shared_base() + 128;
  if (thread_index() == 0) {
    mbarrier_init(barrier, 1);
    mbarrier_publish();
  }
  sync_block();
  if (thread_index() == 0) {
    mbarrier_arrive_expecting(barrier, 128);
    tma_load(shared_base(), args.map, {0, 0}, barrier);
  }
  mbarrier_wait(barrier, 0);
  copy_from_shared(args.rounded, 128, warp_size);
}

// wgmma would truncate. Ties, a NaN whose payload would be cut off, the largest float and a subnormal.
void test_tensor_map_rounds() {
  std::vector<std::uint32_t> floats{0x3f801000, 0xbf803000, 0x3f801001, 0x3f800fff,
                                    0x7f800001, 0x7f7fffff, 0x00003000};
  std::vector<std::uint32_t> expected{0x3f800000, 0xbf804000, 0x3f802000, 0x3f800000,
                                      0x7fffe000, 0x7f800000, 0x00004000};
  floats.resize(32);
  expected.resize(32);
  const DeviceArray<std::uint32_t> in(floats);
  const DeviceArray<std::uint32_t> out(32);
  Rounding args{.rounded = out.data()};
  expect_success(encode_tensor_map({.data = in.data(),
                                    .pitch_bytes = 128,
                                    .element_bytes = 4,
                                    .extent = {32, 1},
                                    .box = {32, 1},
                                    .swizzle_bytes = 128,
                                    .rounds_to_tf32 = true},
                                   args.map));
  run<load_line>({.shared_bytes = 128 + 8}, args);
  expect_equal(out.read(), expected);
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
          {"wgmma of every width", 90, test_widths},
          {"wgmma tf32", 90, test_crosswise_only<float, false>},
          {"wgmma tf32, A from registers", 90, test_crosswise_only<float, true>},
          {"wgmma i8", 90, test_crosswise_only<std::int8_t, false>},
          {"wgmma i8, A from registers", 90, test_crosswise_only<std::int8_t, true>},
          {"a tensor map rounds to tf32 for wgmma", 90, test_tensor_map_rounds}};
}

}  // namespace tgblas::isa::test
