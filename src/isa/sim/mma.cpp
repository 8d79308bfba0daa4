// The fragment maps are those of the PTX manual's sections "Matrix Fragments for mma".
#include "mma.hpp"

#include "machine/arithmetic.hpp"
#include "machine/scheduler.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa::sim {
namespace {

struct Fragments {
  void* d = nullptr;
  const void* a = nullptr;
  const void* b = nullptr;
  Major major_a{};  // only quad pairs have a choice
  Major major_b{};
};

// Adds a lane's results to its sums. Halves are rounded once for each instruction.
template <class Sum, class Value, std::size_t count>
void add_to_sums(void* registers, const std::array<Value, count>& products) {
  using Stored = std::conditional_t<std::is_same_v<Sum, Half>, Half, Value>;
  auto sums = value_at<std::array<Stored, count>>(registers);
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<Sum, Half>) {
      sums[i] = to_half(operand_value(sums[i]) + products[i]);
    } else {
      sums[i] += products[i];
    }
  }
  std::memcpy(registers, sums.data(), sizeof sums);
}

// Every form but Volta's has one map. Four lanes share a row of A, or a column of B, and each holds
// a run of it: a register's worth, or one double. A's runs go down by 8 rows first, then along K.
template <int m, int k, class Input, class Sum>
void multiply_warp(Warp& warp) {
  using Value = ValueOf<Input>;
  constexpr int run = sizeof(Input) < 4 ? 4 / bytes_of<Input> : 1;
  constexpr int row_blocks = m / 8;
  Matrix<Value, m, k> a;
  Matrix<Value, k, 8> b;
  for (int lane = 0; lane < warp_size; ++lane) {
    const Fragments& fragments = operands_of<Fragments>(warp, lane);
    const auto depth = [&](int run_along_k, int i) { return (run_along_k * 4 + lane % 4) * run + i % run; };
    const auto from_a = operand_values<Input, m * k / warp_size>(fragments.a);
    const auto from_b = operand_values<Input, 8 * k / warp_size>(fragments.b);
    for (int i = 0; i < m * k / warp_size; ++i) {
      a[depth(i / run / row_blocks, i)][lane / 4 + i / run % row_blocks * 8] = from_a[i];
    }
    for (int i = 0; i < 8 * k / warp_size; ++i) b[lane / 4][depth(i / run, i)] = from_b[i];
  }

  Matrix<Value, m, 8> c{};
  for (int column = 0; column < 8; ++column) add_product(c[column], a, b[column]);

  for (int lane = 0; lane < warp_size; ++lane) {
    std::array<Value, m / 4> products;
    for (int i = 0; i < m / 4; ++i) products[i] = c[lane % 4 * 2 + i % 2][lane / 4 + i / 2 * 8];
    add_to_sums<Sum>(operands_of<Fragments>(warp, lane).d, products);
  }
}

// The upper quad of a pair has rows 4 to 7 of A and of C, and columns 4 to 7 of B.
template <class Sum>
void multiply_quad_pair(Warp& warp, int pair) {
  const auto fragments_of = [&](int upper, int member) -> Fragments& {
    return operands_of<Fragments>(warp, 4 * pair + 16 * upper + member);
  };
  Matrix<float, 8, 4> a;
  Matrix<float, 4, 8> b;
  for (int upper = 0; upper < 2; ++upper) {
    for (int member = 0; member < 4; ++member) {
      const Fragments& fragments = fragments_of(upper, member);
      const auto from_a = operand_values<Half, 4>(fragments.a);
      const auto from_b = operand_values<Half, 4>(fragments.b);
      for (int i = 0; i < 4; ++i) {
        (fragments.major_a == Major::crosswise ? a[i][4 * upper + member] : a[member][4 * upper + i]) =
            from_a[i];
        (fragments.major_b == Major::crosswise ? b[4 * upper + member][i] : b[4 * upper + i][member]) =
            from_b[i];
      }
    }
  }

  Matrix<float, 8, 8> c{};
  for (int column = 0; column < 8; ++column) add_product(c[column], a, b[column]);

  for (int upper = 0; upper < 2; ++upper) {
    for (int member = 0; member < 4; ++member) {
      std::array<float, 8> products{};
      for (int i = 0; i < 8; ++i) {
        products[i] = std::is_same_v<Sum, Half>
                          ? c[i][4 * upper + member]
                          : c[(i & 4) + (member & 2) + (i & 1)][4 * upper + (member & 1) + (i & 2)];
      }
      add_to_sums<Sum>(fragments_of(upper, member).d, products);
    }
  }
}

}  // namespace

template <int m, int k, class Input, class Sum>
void multiply_fragments(void* d, const void* a, const void* b) {
  constexpr bool on_turing = (std::is_same_v<Input, Half> && k == 8) || (sizeof(Input) == 1 && k == 16);
  constexpr bool from_hopper = m == 16 && sizeof(Input) == 8;
  require_arch(this_thread(), on_turing ? 75 : from_hopper ? 90 : 80, "this form of mma");
  Fragments fragments{d, a, b};
  gather_warp("mma", &fragments, multiply_warp<m, k, Input, Sum>);
}

template <class Sum>
void multiply_quad_pairs(Major major_a, Major major_b, void* d, const void* a, const void* b) {
  Fragments fragments{d, a, b, major_a, major_b};
  gather_warp("mma_quad_pairs", &fragments, [](Warp& warp) {
    for (int pair = 0; pair < 4; ++pair) multiply_quad_pair<Sum>(warp, pair);
  });
}

template void multiply_fragments<16, 8, Half, float>(void*, const void*, const void*);
template void multiply_fragments<16, 8, Half, Half>(void*, const void*, const void*);
template void multiply_fragments<8, 16, std::int8_t, std::int32_t>(void*, const void*, const void*);
template void multiply_fragments<16, 16, Half, float>(void*, const void*, const void*);
template void multiply_fragments<16, 16, Half, Half>(void*, const void*, const void*);
template void multiply_fragments<16, 16, BFloat16, float>(void*, const void*, const void*);
template void multiply_fragments<16, 8, float, float>(void*, const void*, const void*);
template void multiply_fragments<16, 32, std::int8_t, std::int32_t>(void*, const void*, const void*);
template void multiply_fragments<8, 4, double, double>(void*, const void*, const void*);
template void multiply_fragments<16, 4, double, double>(void*, const void*, const void*);
template void multiply_fragments<16, 8, double, double>(void*, const void*, const void*);
template void multiply_fragments<16, 16, double, double>(void*, const void*, const void*);
template void multiply_quad_pairs<float>(Major, Major, void*, const void*, const void*);
template void multiply_quad_pairs<Half>(Major, Major, void*, const void*, const void*);

}  // namespace tgblas::isa::sim
