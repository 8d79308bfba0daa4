// What sets the skinny and the small rows apart: K in parts, within a cluster and through the workspace.
// tests/kernels/test_table.cpp runs them at the edges of their tiles.
#include <catch2/catch_test_macros.hpp>
#include <set>

#include "../kernels/exact_gemm.hpp"
#include "control.hpp"
#include "kernels/skinny/geometry.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

template <class Visit>
void for_skinny_rows(Visit visit) {
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.form != Form::skinny && kernel.config.form != Form::small) continue;
    ++rows;
    const isa::sim::ScopedSettings chip(
        {.arch = kernel.config.arch, .seed = static_cast<std::uint64_t>(kernel.index)});
    visit(kernel);
  }
  CHECK(rows > 0);
}

// Only sm_90 has clusters, so the other rows get one block in their place.
void check_exact(const Kernel& kernel, const ExactCase& shape, int cluster, int splits, int stages = 2) {
  if (kernel.config.arch < 90) cluster = 1;
  INFO(kernel.name << " in clusters of " << cluster << ", " << splits << " splits: " << describe(shape));
  ExactGemm gemm(kernel.config, shape);
  REQUIRE(accepts(kernel, gemm.problem()));
  const auto tiles = static_cast<int>(tile_count(kernel, gemm.problem()));
  CHECK(gemm.run(kernel, {.cluster = {1, 1, cluster},
                          .blocks = tiles * cluster * splits,
                          .splits = splits,
                          .stages = stages}) == "exact");
  // Copies in pieces leave gaps between the lanes' addresses, so only whole ones are counted.
  if (splits == 1 && shape.operand_alignment == 16 &&
      (shape.size.m | shape.size.n | shape.size.k) % 16 == 0) {
    CHECK(isa::sim::last_bank_conflicts().loads == 0);
    CHECK(isa::sim::last_bank_conflicts().stores == 0);
  }
}

}  // namespace

// Between them the rows meet every size of cluster, with parts of unequal length and a short last tile.
TEST_CASE("every skinny row is exact with K split in a cluster", "[parts]") {
  for_skinny_rows([](const Kernel& kernel) {
    const auto [m, n, k] = kernel.config.tile;
    const int cluster = 2 + kernel.index % 7;
    check_exact(kernel, {.size = {m, n, cluster * k}}, cluster, 1);
    check_exact(kernel,
                {.size = {m + 1, n - 3, 7 * k + 3},
                 .alpha = -2,
                 .beta = 3,
                 .device_scalars = true,
                 .output_alignment = 1},
                3, 1);
    // Some blocks have no share of so small a C.
    check_exact(kernel, {.size = {3, 1, (cluster + 1) * k - 1}, .wide_output = true}, cluster, 1, 1);
    check_exact(kernel, {.size = {5, 9, 2 * k}, .alpha = 0, .beta = 2, .device_scalars = true}, 2, 1);
  });
}

TEST_CASE("every skinny row is exact with K split in a cluster and in the workspace", "[parts]") {
  for_skinny_rows([](const Kernel& kernel) {
    const int k = kernel.config.tile.k;
    check_exact(kernel, {.size = {17, 5, 8 * k + 1}, .alpha = 2, .beta = -1, .output_alignment = 1}, 2, 3);
  });
}

// So many that each warp of the second kernel goes round more than once.
TEST_CASE("hundreds of splits add up exactly, in every type of sum", "[parts]") {
  std::set<DataType> types;
  for_skinny_rows([&](const Kernel& kernel) {
    constexpr int splits = 203;
    if (types.insert(kernel.config.sum).second)
      check_exact(kernel, {.size = {3, 2, splits * kernel.config.tile.k}, .wide_output = true}, 1, splits);
  });
}

TEST_CASE("the complex skinny rows conjugate either operand", "[parts]") {
  for_skinny_rows([](const Kernel& kernel) {
    if (!is_complex(kernel.config.input)) return;
    for (const bool first : {false, true}) {
      check_exact(kernel,
                  {.size = {18, 19, 2 * kernel.config.tile.k + 1},
                   .beta = 1,
                   .alpha_imaginary = 3,
                   .beta_imaginary = -2,
                   .conjugate_a = first,
                   .conjugate_b = !first},
                  3, 1);
    }
  });
}

TEST_CASE("more blocks than tiles cut the tiles of a crosswise long operand short", "[parts]") {
  for_skinny_rows([](const Kernel& kernel) {
    const GemmConfig config = compiled(kernel.config);
    if (!cuts_tiles(config)) return;
    const int rows = 2 * config.tile.m - 3;  // in two whole tiles, or three short ones
    const int width = config.tile.n - 1;
    const int k = 3 * config.tile.k;
    for (const int cluster : {1, 3}) {
      INFO(kernel.name << " in clusters of " << cluster);
      // A sum that was stored twice would have beta applied twice.
      ExactGemm gemm(kernel.config,
                     {.size = is_transposed(kernel.config) ? Shape{width, rows, k} : Shape{rows, width, k},
                      .beta = 2,
                      .batch = 2});
      CHECK(gemm.run(kernel, {.cluster = {1, 1, cluster}, .blocks = 2 * 3 * cluster, .stages = 2}) ==
            "exact");
    }
  });
}

TEST_CASE("a batch splits K in a cluster", "[batches]") {
  for_skinny_rows([](const Kernel& kernel) {
    const int k = kernel.config.tile.k;
    check_exact(kernel, {.size = {18, 4, 2 * k + 8}, .batch = 3}, 2, 1);
    if (kernel.config.needs_alignment) return;
    check_exact(
        kernel,
        {.size = {9, 7, 2 * k + 3}, .beta = 2, .operand_alignment = 1, .batch = 3, .pointer_arrays = true}, 2,
        1);
  });
}

}  // namespace tgblas::test
