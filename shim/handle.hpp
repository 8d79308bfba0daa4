// A cublasHandle_t is a real one, made by a cuBLAS of the program, or our own when there is none.
#pragma once

#include <cublas_v2.h>

#include <cstdint>
#include <cstring>

#include "shim/cublas_library.hpp"
#include "shim/status.hpp"
#include "shim/workspace.hpp"

namespace tgblas::shim {

// What a handle contributes to a GEMM.
struct HandleState {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  int sm_count_target = 0;
  Workspace workspace{};
};

// Only read back. The enums are held as int, because old headers lack them.
struct Emulation {
  int strategy = 0;
  int special_values = 0xffff;
  int mantissa_control = 0;
  int max_mantissa_bits = 0;
  int mantissa_bit_offset = 0;
  int* mantissa_bits_used = nullptr;
};

struct OwnHandle {
  // Comes first, and is no address, so the first word of a real handle cannot be mistaken for it.
  static constexpr std::uint64_t own_tag = 0xd16b'1a5d'16b1'a5d1;
  std::uint64_t tag = own_tag;

  HandleState state{};
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;  // only read back: no kernel uses atomics
  Emulation emulation{};
  int sm_count = 0;
};

// Where each of our own objects has its tag.
inline std::uint64_t first_word(const void* object) {
  std::uint64_t word = 0;
  std::memcpy(&word, object, sizeof word);
  return word;
}

// A valid handle has one of `own` and `maker`.
struct Handle {
  cublasHandle_t raw = nullptr;
  OwnHandle* own = nullptr;
  const CublasLibrary* maker = nullptr;
};

// A real handle that tgblas did not see being made is put down to the caller's cuBLAS.
Handle identify(cublasHandle_t raw, const void* caller);

// A real handle is asked each time, because not every setter that it meets passes through tgblas.
cublasStatus_t read_state(const Handle& handle, HandleState& state);

// Runs `body` on the identified handle, or refuses the call.
template <class Body>
cublasStatus_t with_handle(Entry entry, cublasHandle_t raw, const Body& body) noexcept {
  return without_exceptions(entry.routine, [&] {
    const Handle handle = identify(raw, entry.caller);
    if (handle.own != nullptr || handle.maker != nullptr) return body(handle);
    return refuse(entry.routine, CUBLAS_STATUS_NOT_INITIALIZED,
                  raw == nullptr ? "handle = null, but it must come from cublasCreate"
                                 : "handle is not one that cublasCreate made");
  });
}

}  // namespace tgblas::shim
