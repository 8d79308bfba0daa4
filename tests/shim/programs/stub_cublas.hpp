// What a test can learn from the stand-in for cuBLAS.
#pragma once

#include <array>
#include <cstdint>

// Every argument of the last call after the handle. cublasSgemm records those of cublasGemmEx.
using StubArguments = std::array<std::intptr_t, 18>;

// A stub's handle points to one of these.
struct StubHandle {
  int major = 0;
  int gemms = 0;
  StubArguments arguments{};
  void* workspace = nullptr;
  int heuristics = 0;
};

template <class... Arguments>
StubArguments as_words(Arguments... arguments) {
  return {(std::intptr_t)arguments...};  // NOLINT(google-readability-casting): integers and pointers alike
}
