// What the instruction tests share. It needs no test framework, because GPU machines may have none.
#pragma once

#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "isa.hpp"
#include "registry.hpp"

namespace tgblas::isa::test {

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values)
      : count_(values.size()), data_(static_cast<T*>(allocate_on_device(count_ * sizeof(T)))) {
    copy_bytes(data_, values.data(), count_ * sizeof(T));
  }
  explicit DeviceArray(std::size_t count) : DeviceArray(std::vector<T>(count)) {}
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { free_on_device(data_); }

  [[nodiscard]] T* data() const { return data_; }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(count_);
    copy_bytes(values.data(), data_, count_ * sizeof(T));
    return values;
  }

 private:
  std::size_t count_;
  T* data_;
};

inline void expect_success(const MaybeError& error) {
  if (error) throw std::runtime_error(error->message);
}

template <class T>
void expect_equal(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (expected.empty() || actual.size() != expected.size())
    throw std::runtime_error("wrong number of results");
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    throw std::runtime_error("result " + std::to_string(i) + " is " + std::to_string(actual[i]) + ", not " +
                             std::to_string(expected[i]));
  }
}

template <auto kernel, class Arguments>
void run(const LaunchShape& shape, const Arguments& arguments) {
  expect_success(allow_shared_bytes(entry_of<kernel>(), shape.shared_bytes));
  expect_success(launch(entry_of<kernel>(), shape, &arguments, nullptr));
}

// The parameter of most kernels here.
template <class T>
struct InOut {
  const T* in = nullptr;
  T* out = nullptr;
};

// Runs a kernel on `input`, and compares all its output.
template <auto kernel, class T>
void expect_output(const LaunchShape& shape, const std::vector<T>& input, const std::vector<T>& expected) {
  const DeviceArray<T> in(input);
  const DeviceArray<T> out(expected.size());
  run<kernel>(shape, InOut<T>{in.data(), out.data()});
  expect_equal(out.read(), expected);
}

// {value(0), ..., value(count - 1)}
template <class T, class Value>
std::vector<T> tabulate(int count, Value value) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

// Whole numbers from -limit to limit, whose sums of products need no rounding.
inline std::vector<int> random_integers(int count, int limit, unsigned seed) {
  std::mt19937 random(seed);
  return tabulate<int>(count, [&](int) { return static_cast<int>(random() % (2 * limit + 1)) - limit; });
}

// A whole number as an element of any type.
template <class T>
T element(int value) {
  if constexpr (std::is_same_v<T, Half>) {
    return to_half(static_cast<float>(value));
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    return to_bfloat16(static_cast<float>(value));
  } else {
    return static_cast<T>(value);
  }
}

// Where a swizzle of `span` bytes puts the byte at `offset` from a 1024-byte boundary: in row r of
// 128 bytes, chunk c trades places with chunk c XOR (r modulo the chunks of a span).
constexpr int swizzled_offset(int offset, int span) {
  const int row = offset / 128;
  const int chunk = offset % 128 / 16;
  return row * 128 + (chunk ^ (row % (span / 16))) * 16 + offset % 16;
}

// A block copies whole 16-byte chunks to or from the start of its shared memory.
TG_DEVICE void copy_to_shared(const void* source, int bytes, int threads) {
  for (int offset = thread_index() * 16; offset < bytes; offset += threads * 16) {
    store_shared(shared_base() + offset, load_global<Words<16>>(static_cast<const char*>(source) + offset));
  }
}

TG_DEVICE void copy_from_shared(void* target, int bytes, int threads) {
  for (int offset = thread_index() * 16; offset < bytes; offset += threads * 16) {
    store_global(static_cast<char*>(target) + offset, load_shared<Words<16>>(shared_base() + offset));
  }
}

}  // namespace tgblas::isa::test
