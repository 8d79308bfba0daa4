// wgmma: four warps multiply operands that stay in shared memory, asynchronously. sm_90a.
#pragma once

#include "kernel.hpp"
#include "wgmma_operands.hpp"

// clang-format off
// One instruction. `add` is the number of the input that says whether to accumulate.
#define TG_WGMMA(type, width, types, kind, add, operands, ...)                                    \
  if constexpr (n == width && std::is_same_v<Input, type>) {                                      \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, %" #add ", 0;"                               \
                 "wgmma.mma_async.sync.aligned.m64n" #width types " {" TG_SLOTS_##width "}, " operands "; }" \
                 : TG_SUMS_##width(kind) : __VA_ARGS__);                                          \
  }

// The numbers after the width are those of the asm statement's inputs, which follow the sums.
#define TG_WGMMA_16_BIT_OF(type, types, width, i0, i1, i2, i3, i4)                                \
  TG_WGMMA(type, width, types, "+f", i2, "%" #i0 ", %" #i1 ", add, 1, 1, %" #i3 ", %" #i4,        \
           "l"(a), "l"(b), "r"(int{accumulate}), "n"(transpose_a), "n"(transpose_b))
#define TG_WGMMA_16_BIT(...)                                                                      \
  TG_WGMMA_16_BIT_OF(Half, "k16.f32.f16.f16", __VA_ARGS__)                                        \
  TG_WGMMA_16_BIT_OF(BFloat16, "k16.f32.bf16.bf16", __VA_ARGS__)

#define TG_WGMMA_CROSSWISE_OF(width, add, operands, ...)                                          \
  TG_WGMMA(float, width, "k8.f32.tf32.tf32", "+f", add, operands ", 1, 1", __VA_ARGS__)           \
  TG_WGMMA(std::int8_t, width, "k32.s32.s8.s8", "+r", add, operands, __VA_ARGS__)
#define TG_WGMMA_CROSSWISE(width, i0, i1, i2)                                                     \
  TG_WGMMA_CROSSWISE_OF(width, i2, "%" #i0 ", %" #i1 ", add", "l"(a), "l"(b), "r"(int{accumulate}))
#define TG_WGMMA_FROM_REGISTERS(width, i0, i1, i2, i3, i4, i5)                                    \
  TG_WGMMA_CROSSWISE_OF(width, i5, "{%" #i0 ", %" #i1 ", %" #i2 ", %" #i3 "}, %" #i4 ", add",     \
                        "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(int{accumulate}))
// clang-format on

namespace tgblas::isa {

// Starts d = A B, or d += A B, for 64 rows of A and n of B, 32 bytes deep, given by matrix descriptors.
// Congruous is what PTX calls MN-major, and only 16-bit types have it. Input float means tf32, truncated.
// `d` is off limits until wgmma_wait() has covered the group. Only its first n / 2 sums take part.
template <int n, class Input, Major major_a, Major major_b, std::size_t count>
TG_DEVICE void wgmma(std::array<Widened<Input>, count>& d, std::uint64_t a, std::uint64_t b,
                     bool accumulate) {
  constexpr int transpose_a = major_a == Major::congruous ? 1 : 0;
  constexpr int transpose_b = major_b == Major::congruous ? 1 : 0;
  static_assert(n <= 256 && n / 2 <= count &&
                (sizeof(Input) == 2 ? n % 16 == 0 : n % 64 == 0 && transpose_a + transpose_b == 0));
  // clang-format off
  TG_WGMMA_16_BIT(16, 8, 9, 10, 11, 12)
  TG_WGMMA_16_BIT(32, 16, 17, 18, 19, 20)
  TG_WGMMA_16_BIT(48, 24, 25, 26, 27, 28)
  TG_WGMMA_16_BIT(64, 32, 33, 34, 35, 36)
  TG_WGMMA_16_BIT(80, 40, 41, 42, 43, 44)
  TG_WGMMA_16_BIT(96, 48, 49, 50, 51, 52)
  TG_WGMMA_16_BIT(112, 56, 57, 58, 59, 60)
  TG_WGMMA_16_BIT(128, 64, 65, 66, 67, 68)
  TG_WGMMA_16_BIT(144, 72, 73, 74, 75, 76)
  TG_WGMMA_16_BIT(160, 80, 81, 82, 83, 84)
  TG_WGMMA_16_BIT(176, 88, 89, 90, 91, 92)
  TG_WGMMA_16_BIT(192, 96, 97, 98, 99, 100)
  TG_WGMMA_16_BIT(208, 104, 105, 106, 107, 108)
  TG_WGMMA_16_BIT(224, 112, 113, 114, 115, 116)
  TG_WGMMA_16_BIT(240, 120, 121, 122, 123, 124)
  TG_WGMMA_16_BIT(256, 128, 129, 130, 131, 132)
  TG_WGMMA_CROSSWISE(64, 32, 33, 34)
  TG_WGMMA_CROSSWISE(128, 64, 65, 66)
  TG_WGMMA_CROSSWISE(192, 96, 97, 98)
  TG_WGMMA_CROSSWISE(256, 128, 129, 130)
  // clang-format on
}

// The same for tf32 or int8, with a crosswise B. Each warp holds its 16 rows of A as for mma.sync, and
// those registers are off limits too.
template <int n, class Input>
TG_DEVICE void wgmma(std::array<Widened<Input>, n / 2>& d, const Registers<4>& a, std::uint64_t b,
                     bool accumulate) {
  static_assert(n <= 256 && n % 64 == 0 && sizeof(Input) != 2);
  // clang-format off
  TG_WGMMA_FROM_REGISTERS(64, 32, 33, 34, 35, 36, 37)
  TG_WGMMA_FROM_REGISTERS(128, 64, 65, 66, 67, 68, 69)
  TG_WGMMA_FROM_REGISTERS(192, 96, 97, 98, 99, 100, 101)
  TG_WGMMA_FROM_REGISTERS(256, 128, 129, 130, 131, 132, 133)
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
template <class T, std::size_t count>
TG_DEVICE void pin_sums(std::array<T, count>& d) {
  TG_UNROLL
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<T, float>) {
      asm volatile("" : "+f"(d[i])::"memory");
    } else {
      asm volatile("" : "+r"(d[i])::"memory");
    }
  }
}

}  // namespace tgblas::isa

#undef TG_WGMMA
#undef TG_WGMMA_16_BIT_OF
#undef TG_WGMMA_16_BIT
#undef TG_WGMMA_CROSSWISE_OF
#undef TG_WGMMA_CROSSWISE
#undef TG_WGMMA_FROM_REGISTERS
