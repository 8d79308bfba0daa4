// wgmma: four warps multiply operands that stay in shared memory, asynchronously. sm_90a.
#pragma once

#include "kernel.hpp"
#include "wgmma_operands.hpp"

// The five numbers after the width are those of the asm statement's inputs, which follow the sums.
#define TG_WGMMA_OF(type, width, i0, i1, i2, i3, i4)                                                      \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %" #i2 ", 0; wgmma.mma_async.sync.aligned.m64n" #width \
               "k16.f32." type "." type " {" TG_SLOTS_##width "}, %" #i0 ", %" #i1 ", add, 1, 1, %" #i3   \
                                                              ", %" #i4 "; }"                             \
               : TG_SUMS_##width                                                                          \
               : "l"(a), "l"(b), "r"(int{accumulate}), "n"(transpose_a), "n"(transpose_b))

#define TG_WGMMA(width, ...)                                 \
  if constexpr (n == width && std::is_same_v<Input, Half>) { \
    TG_WGMMA_OF("f16", width, __VA_ARGS__);                  \
  } else if constexpr (n == width) {                         \
    TG_WGMMA_OF("bf16", width, __VA_ARGS__);                 \
  }

namespace tgblas::isa {

// Starts d = A B, or d += A B, for a 64 x 16 A and an n x 16 B given by matrix descriptors.
// Congruous is what PTX calls MN-major. `d` is off limits until wgmma_wait() has covered the group.
template <int n, class Input, Major major_a, Major major_b>
TG_DEVICE void wgmma(std::array<float, n / 2>& d, std::uint64_t a, std::uint64_t b, bool accumulate) {
  static_assert(n % 16 == 0 && n <= 256 && sizeof(Input) == 2);
  constexpr int transpose_a = major_a == Major::congruous ? 1 : 0;
  constexpr int transpose_b = major_b == Major::congruous ? 1 : 0;
  // clang-format off
  TG_WGMMA(16, 8, 9, 10, 11, 12)
  TG_WGMMA(32, 16, 17, 18, 19, 20)
  TG_WGMMA(48, 24, 25, 26, 27, 28)
  TG_WGMMA(64, 32, 33, 34, 35, 36)
  TG_WGMMA(80, 40, 41, 42, 43, 44)
  TG_WGMMA(96, 48, 49, 50, 51, 52)
  TG_WGMMA(112, 56, 57, 58, 59, 60)
  TG_WGMMA(128, 64, 65, 66, 67, 68)
  TG_WGMMA(144, 72, 73, 74, 75, 76)
  TG_WGMMA(160, 80, 81, 82, 83, 84)
  TG_WGMMA(176, 88, 89, 90, 91, 92)
  TG_WGMMA(192, 96, 97, 98, 99, 100)
  TG_WGMMA(208, 104, 105, 106, 107, 108)
  TG_WGMMA(224, 112, 113, 114, 115, 116)
  TG_WGMMA(240, 120, 121, 122, 123, 124)
  TG_WGMMA(256, 128, 129, 130, 131, 132)
  // clang-format on
}

// Goes before a batch of wgmma, after any other use of its sums.
TG_DEVICE void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

TG_DEVICE void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits until all but the newest `pending` of this warp's groups are done.
template <int pending>
TG_DEVICE void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

// No instruction: it keeps the compiler from moving a use of the sums across a fence or a wait.
template <std::size_t count>
TG_DEVICE void pin_sums(std::array<float, count>& d) {
  TG_UNROLL
  for (std::size_t i = 0; i < count; ++i) asm volatile("" : "+f"(d[i])::"memory");
}

}  // namespace tgblas::isa

#undef TG_WGMMA
#undef TG_WGMMA_OF
