// The simulator catches accesses that are misaligned, out of bounds or too early.
#include <cmath>

#include "twins.hpp"

namespace tgblas::isa::test {
namespace {

constexpr LaunchShape small{.shared_bytes = 512};
constexpr LaunchShape with_tile{.threads = warpgroup_size, .shared_bytes = Tile::bytes + 256};

// One thread loads a box, and waits for it.
void load_box(int offset, const TensorMap& map, PitchLinear at) {
  if (thread_index() != 0) return;
  const SharedAddress barrier = shared(0);
  mbarrier_init(barrier, 1);
  mbarrier_arrive_expecting(barrier, Tile::bytes);
  tma_load(shared(offset), map, at, barrier);
  mbarrier_wait(barrier, 0);
}

}  // namespace

TEST_CASE("an access to shared memory is aligned to its size") {
  const Tile tile;
  check_twins("misaligned load_shared of 16 bytes at shared address 0x408", small,
              [](bool wrong) { load_shared<Words<16>>(shared(wrong ? 8 : 16)); });
  check_twins("misaligned store_shared of 2 bytes", small,
              [](bool wrong) { store_shared(shared(4 * thread_index() + (wrong ? 1 : 2)), Half{}); });
  check_twins("thread 6: misaligned ldmatrix", small,
              [](bool wrong) { ldmatrix<false>(shared(wrong && thread_index() == 6 ? 8 : 0)); });
  check_twins("misaligned cp_async of 8 bytes at shared", small, [&](bool wrong) {
    cp_async<8>(shared(16 * thread_index() + (wrong ? 4 : 8)), tile.data.data(), 8);
  });
  check_twins("misaligned mbarrier_init", small, [](bool wrong) {
    if (thread_index() == 0) mbarrier_init(shared(wrong ? 4 : 8), 1);
  });
}

TEST_CASE("an access to shared memory stays within the block's") {
  check_twins("thread 31: out-of-bounds store_shared of 16 bytes at shared address 0x600", small,
              [](bool wrong) { store_shared(shared(16 * thread_index() + (wrong ? 16 : 0)), Words<16>{}); });
  check_twins("out-of-bounds load_shared of 4 bytes at shared address 0x0", small,
              [](bool wrong) { load_shared<int>(wrong ? 0 : shared_base()); });
}

TEST_CASE("shared memory that was never written reads as NaN, in every block") {
  const sim::ScopedSettings settings({});
  int nans = 0;
  CHECK(complaint({.blocks = 2, .shared_bytes = 128}, [&] {
          nans += std::isnan(load_shared<float>(shared(4 * thread_index()))) ? 1 : 0;
          store_shared(shared(4 * thread_index()), 0.0F);
        }).empty());
  CHECK(nans == 64);
}

TEST_CASE("an access to global memory is aligned to its size") {
  Tile tile;
  Half* data = tile.data.data();
  check_twins("misaligned load_global of 8 bytes", small,
              [&](bool wrong) { load_global<double>(data + (wrong ? 2 : 4)); });
  check_twins("misaligned store_global of 4 bytes", small,
              [&](bool wrong) { store_global(data + (wrong ? 1 : 2), 0); });
  check_twins("misaligned cp_async of 16 bytes at global", small,
              [&](bool wrong) { cp_async<16>(shared(16 * thread_index()), data + (wrong ? 4 : 8), 2); });
}

TEST_CASE("an access to global memory stays within the declared ranges") {
  Tile input;
  Tile output;
  const Half* in = input.data.data();
  const sim::ScopedGlobalRanges ranges(
      {{in, Tile::bytes - 2, false}, {output.data.data(), Tile::bytes, true}});
  const Half* last_chunk = in + input.data.size() - 8;
  check_twins("out-of-bounds load_global", small,
              [&](bool wrong) { load_global<Words<4>>(last_chunk + (wrong ? 6 : 4)); });
  check_twins("out-of-bounds store_global", small,
              [&](bool wrong) { store_global((wrong ? input : output).data.data(), 0); });
  check_twins("out-of-bounds cp_async", small, [&](bool wrong) {
    cp_async<16>(shared(16 * thread_index()), last_chunk - (wrong ? 0 : 8), 14);
  });
  check_twins("out-of-bounds tma_load", with_tile,
              [&](bool wrong) { load_box(128, input.map, {0, wrong ? 0 : -1}); });
}

TEST_CASE("a null pointer is out of bounds without any declared range") {
  const int value = 0;
  check_twins("out-of-bounds load_global of 4 bytes at global address 0x0", small,
              [&](bool wrong) { load_global<int>(wrong ? nullptr : &value); });
}

TEST_CASE("a dependent launch touches global memory only after wait_for_prior_grid") {
  const Tile tile;
  LaunchShape dependent = with_tile;
  dependent.dependent = true;
  check_twins("thread 50: load_global .* before wait_for_prior_grid", dependent, [&](bool wrong) {
    if (!wrong || thread_index() != 50) wait_for_prior_grid();
    load_global<int>(tile.data.data());
  });
  check_twins("tma_load .* before wait_for_prior_grid", dependent, [&](bool wrong) {
    prefetch_tensor_map(tile.map);
    tma_prefetch(tile.map, {0, 0}, 0);
    if (!wrong) wait_for_prior_grid();
    load_box(128, tile.map, {0, 0});
  });
}

TEST_CASE("a box of TMA is aligned, fits, and has an encoded map") {
  Tile tile;
  const TensorMap blank{};
  check_twins("not a multiple of 128", with_tile,
              [&](bool wrong) { load_box(wrong ? 64 : 128, tile.map, {0, 0}); });
  check_twins("element 4 is not on a 16-byte boundary", with_tile,
              [&](bool wrong) { load_box(128, tile.map, {wrong ? 4 : 8, 0}); });
  check_twins("out-of-bounds tma_load", with_tile,
              [&](bool wrong) { load_box(wrong ? 384 : 256, tile.map, {0, 0}); });
  check_twins("never encoded", with_tile,
              [&](bool wrong) { load_box(128, wrong ? blank : tile.map, {0, 0}); });
  check_twins("negative coordinate", with_tile, [&](bool wrong) {
    if (thread_index() != 0) return;
    tma_store(tile.map, {0, wrong ? -1 : 1}, shared(0));
    tma_store_commit();
    tma_store_wait<0>();
  });
}

TEST_CASE("a descriptor of wgmma is swizzled and stays within shared memory") {
  const auto multiply = [](std::uint64_t stride, std::uint64_t mode) {
    const std::uint64_t descriptor = shared_base() / 16 | stride / 16 << 32 | mode << 62;
    std::array<float, 8> sums{};
    wgmma_fence();
    wgmma<16, Half, Major::crosswise, Major::crosswise>(sums, descriptor, descriptor, false);
    wgmma_commit();
    wgmma_wait<0>();
  };
  check_twins("out-of-bounds wgmma", with_tile, [&](bool wrong) { multiply(wrong ? 2048 : 1024, 1); });
  check_twins("has no swizzle", with_tile, [&](bool wrong) { multiply(1024, wrong ? 0 : 1); });
}

}  // namespace tgblas::isa::test
