// Plain loads and stores, and cp.async.
#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

using Bytes = InOut<std::uint8_t>;

std::uint8_t byte_at(int offset) { return static_cast<std::uint8_t>(1 + offset % 251); }

template <class T>
TG_KERNEL(32, 1)
void reverse_through_shared(const TG_GRID_CONSTANT Bytes args) {
  const int own = thread_index() * bytes_of<T>;
  const int opposite = (31 - thread_index()) * bytes_of<T>;
  store_shared(shared_base() + own, load_global<T>(args.in + own));
  sync_block();
  store_global(args.out + own, load_shared<T>(shared_base() + opposite));
}

template <class T>
void test_load_and_store() {
  constexpr int size = bytes_of<T>;
  expect_output<reverse_through_shared<T>>(
      {.shared_bytes = 32 * size}, tabulate<std::uint8_t>(32 * size, byte_at),
      tabulate<std::uint8_t>(32 * size, [](int i) { return byte_at((31 - i / size) * size + i % size); }));
}

TG_KERNEL(32, 1) void write_base(const TG_GRID_CONSTANT InOut<SharedAddress> args) {
  if (thread_index() == 0) store_global(args.out, 1 + shared_base() % 1024);
}

void test_shared_base() { expect_output<write_base, SharedAddress>({.shared_bytes = 16}, {0}, {1}); }

// Lane i takes i modulo (bytes + 1) bytes from its source, over a target that is not zero.
template <int bytes>
TG_KERNEL(32, 1)
void copy_partly(const TG_GRID_CONSTANT Bytes args) {
  copy_to_shared(args.in, 32 * bytes, 32);
  sync_block();
  const int source_bytes = thread_index() % (bytes + 1);
  const void* source = args.in + (31 - thread_index()) * bytes;
  if (source_bytes == 0) source = reinterpret_cast<const void*>(std::uintptr_t{16});
  cp_async<bytes>(shared_base() + thread_index() * bytes, source, source_bytes);
  cp_async_commit();
  cp_async_wait<0>();
  sync_block();
  copy_from_shared(args.out, 32 * bytes, 32);
}

template <int bytes>
void test_cp_async() {
  const auto expected = tabulate<std::uint8_t>(32 * bytes, [](int i) {
    const int lane = i / bytes;
    return i % bytes < lane % (bytes + 1) ? byte_at((31 - lane) * bytes + i % bytes) : 0;
  });
  expect_output<copy_partly<bytes>>({.shared_bytes = 32 * bytes}, tabulate<std::uint8_t>(32 * bytes, byte_at),
                                    expected);
}

// The groups are a copy, nothing, and a copy. The empty one counts.
TG_KERNEL(32, 1) void copy_in_groups(const TG_GRID_CONSTANT Bytes args) {
  const int first = thread_index() * 16;
  const int second = 512 + first;
  cp_async<16>(shared_base() + first, args.in + first, 16);
  cp_async_commit();
  cp_async_commit();
  cp_async_kept(shared_base() + second, args.in + second);
  cp_async_commit();
  cp_async_wait<2>();
  store_global(args.out + first, load_shared<Words<16>>(shared_base() + first));
  cp_async_wait<0>();
  store_global(args.out + second, load_shared<Words<16>>(shared_base() + second));
}

void test_groups() {
  const auto data = tabulate<std::uint8_t>(1024, byte_at);
  expect_output<copy_in_groups>({.shared_bytes = 1024}, data, data);
}

TG_KERNEL(32, 1) void copy_widely(const TG_GRID_CONSTANT Bytes args) {
  store_global(args.out + thread_index() * 16, load_global_widely(args.in + thread_index() * 16));
}

void test_load_widely() {
  const auto data = tabulate<std::uint8_t>(512, byte_at);
  expect_output<copy_widely>({}, data, data);
}

}  // namespace

InstructionTests memory_tests() {
  return {{"shared_base", 70, test_shared_base},
          {"load and store, 1 byte", 70, test_load_and_store<std::uint8_t>},
          {"load and store, 2 bytes", 70, test_load_and_store<Half>},
          {"load and store, 4 bytes", 70, test_load_and_store<Words<4>>},
          {"load and store, 8 bytes", 70, test_load_and_store<Words<8>>},
          {"load and store, 16 bytes", 70, test_load_and_store<Words<16>>},
          {"load_global_widely", 70, test_load_widely},
          {"cp_async, 4 bytes", 80, test_cp_async<4>},
          {"cp_async, 8 bytes", 80, test_cp_async<8>},
          {"cp_async, 16 bytes", 80, test_cp_async<16>},
          {"cp_async_kept, cp_async_commit, cp_async_wait", 80, test_groups}};
}

}  // namespace tgblas::isa::test
