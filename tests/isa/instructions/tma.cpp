// TMA loads and stores, byte by byte: the three swizzles, every edge, and multicast.
#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

constexpr int pitch = 320;
constexpr int lines = 40;
constexpr int box_lines = 16;

struct Copy {
  TensorMap map{};
  PitchLinear at;
  int offset = 0;     // of the box in shared memory
  int bytes = 0;      // of the box's room
  int gap_bytes = 0;  // of those, that its lines leave alone
  int layer = 0;
  std::uint8_t* image = nullptr;  // of the box, as it lies in shared memory
  const void* roams_to = nullptr;
  Eviction eviction{};
};

constexpr int barrier_offset = 4096;
constexpr int shared_bytes = barrier_offset + 8;

struct Box {
  int span = 128;
  int element_bytes = 2;
  PitchLinear at;  // in bytes and lines
  int offset = 0;
  int line_bytes = 288;  // of the matrix; the rest of the pitch is padding
  int layer = 0;         // of three
  int layer_bytes = 0;
  bool roams = false;
  int gap = 0;  // by which its lines are shorter than the span
};

constexpr std::uint8_t untouched = 0xff;

std::vector<std::uint8_t> random_bytes(int count, unsigned seed) {
  const std::vector<int> values = random_integers(count, 100, seed);
  return tabulate<std::uint8_t>(count, [&](int i) { return values[i] + 101; });  // never zero
}

// The matrix has `lines` lines. Its array has as many more again, which must stay untouched.
std::vector<std::uint8_t> matrix_bytes() { return random_bytes(2 * lines * pitch, 1); }

Copy describe(const Box& box, const void* matrix, std::uint8_t* image) {
  Copy copy;
  copy.at = {box.at.contiguous / box.element_bytes, box.at.strided};
  copy.offset = box.offset;
  copy.bytes = box.span * box_lines;
  copy.gap_bytes = box.gap * box_lines;
  copy.layer = box.layer;
  copy.image = image;
  if (box.roams)
    copy.roams_to = static_cast<const std::byte*>(matrix) + std::ptrdiff_t{box.layer} * box.layer_bytes;
  expect_success(encode_tensor_map({.data = matrix,
                                    .pitch_bytes = pitch,
                                    .element_bytes = box.element_bytes,
                                    .extent = {box.line_bytes / box.element_bytes, lines},
                                    .box = {(box.span - box.gap) / box.element_bytes, box_lines},
                                    .swizzle_bytes = box.span,
                                    .layers = 3,
                                    .layer_bytes = box.layer_bytes,
                                    .roams = box.roams},
                                   copy.map));
  return copy;
}

// Calls visit(index in the image, index in the matrix) for each byte of the box inside the matrix.
template <class Visit>
void for_each_inside(const Box& box, Visit visit) {
  for (int i = 0; i < box.span * box_lines; ++i) {
    const int line = box.at.strided + i / box.span;
    const int byte = box.at.contiguous + i % box.span;
    if (line < 0 || line >= lines || byte < 0 || byte >= box.line_bytes) continue;
    visit(swizzled_offset(box.offset + i, box.span) - box.offset,
          box.layer * box.layer_bytes + line * pitch + byte);
  }
}

std::vector<std::uint8_t> loaded_image(const Box& box) {
  const std::vector<std::uint8_t> matrix = matrix_bytes();
  std::vector<std::uint8_t> image(box.span * box_lines);
  for_each_inside(box, [&](int in_image, int in_matrix) { image[in_image] = matrix[in_matrix]; });
  for (int i = 0; i < box.span * box_lines; ++i) {
    if (i % box.span >= box.span - box.gap)
      image[swizzled_offset(box.offset + i, box.span) - box.offset] = untouched;
  }
  return image;
}

// With `multicast`, block 1 of a cluster of four loads for blocks 0, 1 and 3.
template <bool multicast>
TG_KERNEL(32, 1)
void load_box(const TG_GRID_CONSTANT Copy args) {
  const SharedAddress box = shared_base() + args.offset;
  const SharedAddress barrier = shared_base() + barrier_offset;
  const bool leader = thread_index() == 0;
  if (leader) {
    prefetch_tensor_map(args.map);
    mbarrier_init(barrier, 1);
    mbarrier_publish();
  }
  if (args.gap_bytes > 0) {
    for (int i = thread_index(); i < args.bytes; i += 32) store_shared(box + i, std::uint8_t{untouched});
    fence_for_tma();
    sync_block();
  }
  sync_cluster();
  if (block_index() != 2) {
    if (leader && args.roams_to != nullptr) {
      if (tma_can_reach(args.roams_to)) tma_load(box, args.map, args.at, barrier, args.roams_to);
    } else if (leader && !multicast) {
      tma_load(box, args.map, args.at, barrier, args.layer);
    }
    if (leader && block_index() == 1) tma_load_multicast(box, args.map, args.at, barrier, 0b1011, args.layer);
    if (leader) mbarrier_arrive_expecting(barrier, args.bytes - args.gap_bytes);
    mbarrier_wait(barrier, 0);
    for (int i = thread_index() * 16; i < args.bytes; i += 32 * 16) {
      store_global(args.image + block_index() * args.bytes + i, load_shared<Words<16>>(box + i));
    }
  }
  sync_cluster();
}

void expect_load(const Box& box) {
  const DeviceArray<std::uint8_t> matrix(matrix_bytes());
  const DeviceArray<std::uint8_t> image(random_bytes(box.span * box_lines, 2));
  run<load_box<false>>({.shared_bytes = shared_bytes}, describe(box, matrix.data(), image.data()));
  expect_equal(image.read(), loaded_image(box));
}

void test_multicast() {
  const Box box{.at = {32, 3}, .layer = 1, .layer_bytes = 4 * pitch};
  const std::vector<std::uint8_t> one = loaded_image(box);
  const int bytes = static_cast<int>(one.size());
  const DeviceArray<std::uint8_t> matrix(matrix_bytes());
  const DeviceArray<std::uint8_t> images(4 * one.size());
  run<load_box<true>>({.blocks = 4, .shared_bytes = shared_bytes, .cluster_size = 4},
                      describe(box, matrix.data(), images.data()));
  expect_equal(images.read(),
               tabulate<std::uint8_t>(4 * bytes, [&](int i) { return i / bytes == 2 ? 0 : one[i % bytes]; }));
}

// After the wait, the source is overwritten: the store must have read it by then.
TG_KERNEL(32, 1) void store_box(const TG_GRID_CONSTANT Copy args) {
  const SharedAddress box = shared_base() + args.offset;
  for (int i = thread_index() * 16; i < args.bytes; i += 32 * 16) {
    store_shared(box + i, load_global<Words<16>>(args.image + i));
  }
  fence_for_tma();
  sync_block();
  if (thread_index() == 0) {
    if (args.roams_to != nullptr) {
      tma_store(args.map, args.at, box, args.roams_to, args.eviction);
    } else {
      tma_store(args.map, args.at, box, args.layer, args.eviction);
    }
    tma_store_commit();
    tma_store_commit();
    tma_store_wait<1>();
  }
  sync_block();
  for (int i = thread_index() * 16; i < args.bytes; i += 32 * 16) store_shared(box + i, Words<16>{});
}

void expect_store(const Box& box) {
  const std::vector<std::uint8_t> source = random_bytes(box.span * box_lines, 2);
  const DeviceArray<std::uint8_t> image(source);
  std::vector<std::uint8_t> expected = matrix_bytes();
  Box written = box;  // Unlike a load, a store moves the whole chunk that holds the edge.
  written.line_bytes = ceil_div(box.line_bytes, 16) * 16;
  for_each_inside(written, [&](int in_image, int in_matrix) { expected[in_matrix] = source[in_image]; });
  for (const Eviction eviction : {Eviction::in_turn, Eviction::first}) {
    const DeviceArray<std::uint8_t> matrix(matrix_bytes());
    Copy copy = describe(box, matrix.data(), image.data());
    copy.eviction = eviction;
    run<store_box>({.shared_bytes = shared_bytes}, copy);
    expect_equal(matrix.read(), expected);
  }
}

template <void (*expect)(const Box&), int span>
void test_swizzle() {
  for (const int element_bytes : {1, 2, 4, 8})
    expect({.span = span, .element_bytes = element_bytes, .at = {48, 5}});
}

// The swizzle follows the address, not the line of the box.
template <void (*expect)(const Box&)>
void test_offset() {
  for (const int span : {32, 64, 128}) expect({.span = span, .at = {48, 5}, .offset = 384});
}

template <void (*expect)(const Box&)>
void test_far_edges() {
  for (const PitchLinear at : {PitchLinear{240, 0}, {0, 33}, {272, 39}, {288, 0}, {0, 40}})
    expect({.at = at});
}

template <void (*expect)(const Box&)>
void test_ragged_edge() {
  expect({.at = {240, 3}, .line_bytes = 278});
}

// Apart, interleaved with the lines, and all in one place.
template <void (*expect)(const Box&)>
void test_layers() {
  for (const int layer_bytes : {lines * pitch / 2, 16, 0})
    expect({.at = {48, 5}, .layer = 2, .layer_bytes = layer_bytes});
}

void test_short_lines() {
  for (const int gap : {16, 64, 80, 112}) {
    expect_load({.at = {48, 5}, .gap = gap});
    expect_load({.at = {272, 33}, .line_bytes = 278, .gap = gap});
  }
}

void test_negative_coordinates() { expect_load({.at = {-32, -3}}); }

template <void (*expect)(const Box&)>
void test_roaming() {
  for (const PitchLinear at : {PitchLinear{160, 24}, {240, 0}, {0, 33}, {272, 39}})
    expect({.at = at, .layer = 1, .layer_bytes = 3 * pitch + 16, .roams = true});
}

// Three chunks go in, and the last two of them come out in a new place.
TG_KERNEL(32, 1) void copy_in_bulk(const TG_GRID_CONSTANT InOut<int> args) {
  if (thread_index() != 0) return;
  const SharedAddress barrier = shared_base();
  mbarrier_init(barrier, 1);
  mbarrier_publish();
  mbarrier_arrive_expecting(barrier, 48);
  bulk_load(shared_base() + 16, args.in + 4, 48, barrier);
  mbarrier_wait(barrier, 0);
  bulk_store(args.out, shared_base() + 32, 32);
  tma_store_commit();
  tma_store_wait<0>();
}

void test_bulk_copies() {
  expect_output<copy_in_bulk>({.shared_bytes = 64}, tabulate<int>(20, [](int i) { return 100 + i; }),
                              tabulate<int>(8, [](int i) { return 108 + i; }));
}

}  // namespace

InstructionTests tma_tests() {
  return {{"tma_load, 32-byte swizzle", 90, test_swizzle<expect_load, 32>},
          {"tma_load, 64-byte swizzle", 90, test_swizzle<expect_load, 64>},
          {"tma_load, 128-byte swizzle", 90, test_swizzle<expect_load, 128>},
          {"tma_load, off a 1024-byte boundary", 90, test_offset<expect_load>},
          {"tma_load, over the far edges", 90, test_far_edges<expect_load>},
          {"tma_load, over an edge within a chunk", 90, test_ragged_edge<expect_load>},
          {"tma_load, from negative coordinates", 90, test_negative_coordinates},
          {"tma_load, of lines shorter than the swizzle", 90, test_short_lines},
          {"tma_load, from a later layer", 90, test_layers<expect_load>},
          {"tma_store, to a later layer", 90, test_layers<expect_store>},
          {"tma_load, through a roaming map", 90, test_roaming<expect_load>},
          {"tma_store, through a roaming map", 90, test_roaming<expect_store>},
          {"bulk_load, bulk_store", 90, test_bulk_copies},
          {"tma_load_multicast", 90, test_multicast},
          {"tma_store, 32-byte swizzle", 90, test_swizzle<expect_store, 32>},
          {"tma_store, 64-byte swizzle", 90, test_swizzle<expect_store, 64>},
          {"tma_store, 128-byte swizzle", 90, test_swizzle<expect_store, 128>},
          {"tma_store, off a 1024-byte boundary", 90, test_offset<expect_store>},
          {"tma_store, over the far edges", 90, test_far_edges<expect_store>},
          {"tma_store, over an edge within a chunk", 90, test_ragged_edge<expect_store>}};
}

}  // namespace tgblas::isa::test
