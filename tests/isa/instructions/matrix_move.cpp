// ldmatrix and stmatrix, on lines that are scattered over 512 bytes.
#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

using Elements = InOut<std::uint16_t>;
constexpr int bytes = 512;
constexpr int elements = bytes / 2;

constexpr int line_named_by(int lane) { return (lane * 5 + 3) % 32; }

// For each element of each lane's registers, the index of the element of shared memory that it is.
std::vector<std::uint16_t> register_contents(bool transpose) {
  std::vector<std::uint16_t> contents(elements);
  for (int matrix = 0; matrix < 4; ++matrix) {
    for (int row = 0; row < 8; ++row) {
      for (int column = 0; column < 8; ++column) {
        const int position = transpose ? column * 8 + row : row * 8 + column;
        contents[position / 2 * 8 + matrix * 2 + position % 2] =
            static_cast<std::uint16_t>(line_named_by(matrix * 8 + row) * 8 + column);
      }
    }
  }
  return contents;
}

std::vector<std::uint16_t> indices() {
  return tabulate<std::uint16_t>(elements, [](int i) { return i; });
}

template <bool transpose>
TG_KERNEL(32, 1)
void load_matrices(const TG_GRID_CONSTANT Elements args) {
  copy_to_shared(args.in, bytes, 32);
  sync_block();
  const Words<16> registers{ldmatrix<transpose>(shared_base() + line_named_by(thread_index()) * 16)};
  store_global(args.out + thread_index() * 8, registers);
}

template <bool transpose>
void test_ldmatrix() {
  expect_output<load_matrices<transpose>>({.shared_bytes = bytes}, indices(), register_contents(transpose));
}

template <bool transpose>
TG_KERNEL(32, 1)
void store_matrices(const TG_GRID_CONSTANT Elements args) {
  const SharedAddress line = shared_base() + line_named_by(thread_index()) * 16;
  const auto registers = load_global<Words<16>>(args.in + thread_index() * 8);
  if constexpr (transpose) {
    stmatrix_transposed(line, registers);
  } else {
    stmatrix(line, registers);
  }
  sync_block();
  copy_from_shared(args.out, bytes, 32);
}

template <bool transpose>
void test_stmatrix() {
  expect_output<store_matrices<transpose>>({.shared_bytes = bytes}, register_contents(transpose), indices());
}

}  // namespace

InstructionTests matrix_move_tests() {
  return {{"ldmatrix", 75, test_ldmatrix<false>},
          {"ldmatrix transposed", 75, test_ldmatrix<true>},
          {"stmatrix", 90, test_stmatrix<false>},
          {"stmatrix_transposed", 90, test_stmatrix<true>}};
}

}  // namespace tgblas::isa::test
