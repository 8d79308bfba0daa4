// Every form of mma.sync against a plain matrix product. Each form lists its own fragment map.
#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

// Lane after lane, each with its elements in order.
struct Fragments {
  const void* a = nullptr;
  const void* b = nullptr;
  void* sums = nullptr;
};

// Moves a lane's registers, whatever their type, a word at a time.
template <class Array>
TG_DEVICE Array load_fragment(const void* lanes) {
  constexpr int count = bytes_of<Array> / 4;
  Registers<count> words{};
  TG_UNROLL
  for (int i = 0; i < count; ++i) {
    words[i] =
        load_global<std::uint32_t>(static_cast<const std::uint32_t*>(lanes) + thread_index() * count + i);
  }
  return std::bit_cast<Array>(words);
}

template <class Array>
TG_DEVICE void store_fragment(void* lanes, const Array& fragment) {
  using Element = typename Array::value_type;
  constexpr int count = bytes_of<Array> / bytes_of<Element>;
  TG_UNROLL
  for (int i = 0; i < count; ++i)
    store_global(static_cast<Element*>(lanes) + thread_index() * count + i, fragment[i]);
}

template <int m, int k, class Input, class Sum>
TG_KERNEL(32, 1)
void multiply(const TG_GRID_CONSTANT Fragments args) {
  auto sums = load_fragment<SumRegisters<Sum, m / 4>>(args.sums);
  mma<m, k, Input, Sum>(sums, load_fragment<OperandRegisters<Input, m, k>>(args.a),
                        load_fragment<OperandRegisters<Input, 8, k>>(args.b));
  store_fragment(args.sums, sums);
}

template <Major major_a, Major major_b, class Sum>
TG_KERNEL(32, 1)
void multiply_quad_pairs(const TG_GRID_CONSTANT Fragments args) {
  auto sums = load_fragment<SumRegisters<Sum, 8>>(args.sums);
  mma_quad_pairs<major_a, major_b, Sum>(sums, load_fragment<Registers<2>>(args.a),
                                        load_fragment<Registers<2>>(args.b));
  store_fragment(args.sums, sums);
}

// For each element of each lane, its place in the matrix. A and B are both rows by K.
using Places = std::vector<RowColumn>;

template <class Place>
Places places(int per_lane, Place place) {
  return tabulate<RowColumn>(warp_size * per_lane, [&](int i) { return place(i / per_lane, i % per_lane); });
}

// Lane 4 g + t holds runs of `run` elements, each at (g, t * run) past one of the corners.
Places runs(int run, const Places& corners) {
  return places(run * static_cast<int>(corners.size()), [&](int lane, int i) {
    return RowColumn{corners[i / run].row + lane / 4, corners[i / run].column + lane % 4 * run + i % run};
  });
}

template <auto kernel, class Input, class Sum>
void expect_product(int k, const Places& in_a, const Places& in_b, const Places& in_c) {
  constexpr int side = 32;
  const int limit = sizeof(Input) == 1 ? 127 : 8;
  const std::vector<int> a = random_integers(side * side, limit, 1);
  const std::vector<int> b = random_integers(side * side, limit, 2);
  const std::vector<int> c = random_integers(side * side, 100, 3);
  const auto deal = [&](auto type, const std::vector<int>& matrix, const Places& to) {
    using T = decltype(type);
    return tabulate<T>(static_cast<int>(to.size()),
                       [&](int i) { return element<T>(matrix[to[i].row * side + to[i].column]); });
  };
  const DeviceArray<Input> a_lanes(deal(Input{}, a, in_a));
  const DeviceArray<Input> b_lanes(deal(Input{}, b, in_b));
  const DeviceArray<Sum> c_lanes(deal(Sum{}, c, in_c));
  run<kernel>({}, Fragments{a_lanes.data(), b_lanes.data(), c_lanes.data()});

  const std::vector<Sum> sums = c_lanes.read();
  std::vector<double> actual;
  std::vector<double> expected;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const auto [row, column] = in_c[i];
    int sum = c[row * side + column];
    for (int step = 0; step < k; ++step) sum += a[row * side + step] * b[column * side + step];
    expected.push_back(sum);
    if constexpr (std::is_same_v<Sum, Half>) {
      actual.push_back(to_float(sums[i]));
    } else {
      actual.push_back(sums[i]);
    }
  }
  expect_equal(actual, expected);
}

template <int m, int k, class Input, class Sum>
void expect_mma(int run, const Places& a_corners, const Places& b_corners) {
  expect_product<multiply<m, k, Input, Sum>, Input, Sum>(
      k, runs(run, a_corners), runs(run, b_corners),
      runs(2, m == 16 ? Places{{0, 0}, {8, 0}} : Places{{0, 0}}));
}

template <class Sum>
void test_m16n8k8() {
  expect_mma<16, 8, Half, Sum>(2, {{0, 0}, {8, 0}}, {{0, 0}});
}

template <class Input, class Sum>
void test_m16n8k16() {
  expect_mma<16, 16, Input, Sum>(2, {{0, 0}, {8, 0}, {0, 8}, {8, 8}}, {{0, 0}, {0, 8}});
}

void test_tf32() { expect_mma<16, 8, float, float>(1, {{0, 0}, {8, 0}, {0, 4}, {8, 4}}, {{0, 0}, {0, 4}}); }
void test_m8n8k16() { expect_mma<8, 16, std::int8_t, std::int32_t>(4, {{0, 0}}, {{0, 0}}); }
void test_m16n8k32() {
  expect_mma<16, 32, std::int8_t, std::int32_t>(4, {{0, 0}, {8, 0}, {0, 16}, {8, 16}}, {{0, 0}, {0, 16}});
}
void test_f64() { expect_mma<8, 4, double, double>(1, {{0, 0}}, {{0, 0}}); }
void test_m16n8k4_f64() { expect_mma<16, 4, double, double>(1, {{0, 0}, {8, 0}}, {{0, 0}}); }

void test_m16n8k8_f64() {
  expect_mma<16, 8, double, double>(1, {{0, 0}, {8, 0}, {0, 4}, {8, 4}}, {{0, 0}, {0, 4}});
}

void test_m16n8k16_f64() {
  expect_mma<16, 16, double, double>(1, {{0, 0}, {8, 0}, {0, 4}, {8, 4}, {0, 8}, {8, 8}, {0, 12}, {8, 12}},
                                     {{0, 0}, {0, 4}, {0, 8}, {0, 12}});
}

// With every element of an operand the same, every sum is `expected`.
template <int m, int k, class Input, class Sum>
void expect_uniform(Input a, Input b, Sum c, Sum expected) {
  const DeviceArray<Input> a_lanes(std::vector<Input>(m * k, a));
  const DeviceArray<Input> b_lanes(std::vector<Input>(8 * k, b));
  const DeviceArray<Sum> c_lanes(std::vector<Sum>(m * 8, c));
  run<multiply<m, k, Input, Sum>>({}, Fragments{a_lanes.data(), b_lanes.data(), c_lanes.data()});
  expect_equal(c_lanes.read(), std::vector<Sum>(m * 8, expected));
}

void test_tf32_truncates() { expect_uniform<16, 8, float, float>(0x1.007ffep0F, 1, 0, 8 * 0x1.004p0F); }
void test_i32_wraps() {
  expect_uniform<16, 32, std::int8_t, std::int32_t>(-128, -128, INT32_MAX, INT32_MIN + 32 * 128 * 128 - 1);
}

// The four products are the diagonal blocks of one 32 x 32 product.
template <Major major_a, Major major_b, class Sum>
void expect_quad_pairs() {
  const auto block = [](int lane) { return lane % 16 / 4 * 8; };
  const auto first_row = [&](int lane) { return block(lane) + (lane < 16 ? 0 : 4); };
  const auto operand = [&](Major major) {
    return places(4, [&](int lane, int i) {
      return major == Major::crosswise ? RowColumn{first_row(lane) + lane % 4, i}
                                       : RowColumn{first_row(lane) + i, lane % 4};
    });
  };
  const Places float_sums{{0, 0}, {0, 1}, {2, 0}, {2, 1}, {0, 4}, {0, 5}, {2, 4}, {2, 5}};
  const Places sums = places(8, [&](int lane, int i) {
    if (std::is_same_v<Sum, Half>) return RowColumn{first_row(lane) + lane % 4, block(lane) + i};
    return RowColumn{first_row(lane) + lane % 2 + float_sums[i].row,
                     block(lane) + lane % 4 / 2 * 2 + float_sums[i].column};
  });
  expect_product<multiply_quad_pairs<major_a, major_b, Sum>, Half, Sum>(4, operand(major_a), operand(major_b),
                                                                        sums);
}

template <class Sum>
void test_quad_pairs() {
  expect_quad_pairs<Major::crosswise, Major::crosswise, Sum>();
  expect_quad_pairs<Major::crosswise, Major::congruous, Sum>();
  expect_quad_pairs<Major::congruous, Major::crosswise, Sum>();
  expect_quad_pairs<Major::congruous, Major::congruous, Sum>();
}

}  // namespace

InstructionTests mma_tests() {
  return {{"mma_quad_pairs f16 > f32", 70, test_quad_pairs<float>},
          {"mma_quad_pairs f16 > f16", 70, test_quad_pairs<Half>},
          {"mma m16n8k8 f16 > f32", 75, test_m16n8k8<float>},
          {"mma m16n8k8 f16 > f16", 75, test_m16n8k8<Half>},
          {"mma m8n8k16 i8", 75, test_m8n8k16},
          {"mma m16n8k16 f16 > f32", 80, test_m16n8k16<Half, float>},
          {"mma m16n8k16 f16 > f16", 80, test_m16n8k16<Half, Half>},
          {"mma m16n8k16 bf16", 80, test_m16n8k16<BFloat16, float>},
          {"mma m16n8k8 tf32", 80, test_tf32},
          {"mma m16n8k8 tf32 truncates", 80, test_tf32_truncates},
          {"mma m16n8k32 i8", 80, test_m16n8k32},
          {"mma m16n8k32 i8 wraps around", 80, test_i32_wraps},
          {"mma m8n8k4 f64", 80, test_f64},
          {"mma m16n8k4 f64", 90, test_m16n8k4_f64},
          {"mma m16n8k8 f64", 90, test_m16n8k8_f64},
          {"mma m16n8k16 f64", 90, test_m16n8k16_f64}};
}

}  // namespace tgblas::isa::test
