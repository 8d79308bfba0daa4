// mma.sync: a warp adds A B to its sums, all in registers.
#pragma once

#include "memory.hpp"

// One instruction, from its name and the constraint letter and register counts of its operands.
#define TG_MMA_4_4_2(name, kind)                                                                           \
  asm volatile("mma.sync.aligned." name " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : kind(d[0]), kind(d[1]), kind(d[2]), kind(d[3])                                            \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

#define TG_MMA_QUAD_PAIRS(majors)                                                                      \
  if constexpr (std::is_same_v<Sum, Half>) {                                                           \
    asm volatile("mma.sync.aligned.m8n8k4." majors                                                     \
                 ".f16.f16.f16.f16 {%0, %1, %2, %3}, {%4, %5}, {%6, %7}, {%0, %1, %2, %3};"            \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                      \
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]));                                        \
  } else {                                                                                             \
    asm volatile("mma.sync.aligned.m8n8k4." majors                                                     \
                 ".f32.f16.f16.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9}, {%10, %11}, "           \
                 "{%0, %1, %2, %3, %4, %5, %6, %7};"                                                   \
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), \
                   "+f"(d[7])                                                                          \
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]));                                        \
  }

namespace tgblas::isa {

// Input float means tf32. Integer sums wrap around. The forms are:
//   sm_75: m16n8k8 Half > float or Half;  m8n8k16 int8
//   sm_80: m16n8k16 Half > float or Half, BFloat16 > float;  m16n8k8 tf32;  m16n8k32 int8;  m8n8k4 double
//   sm_90: m16n8k4, m16n8k8 and m16n8k16 double
template <int m, int k, class Input, class Sum>
TG_DEVICE void mma(SumRegisters<Sum, m / 4>& d, const OperandRegisters<Input, m, k>& a,
                   const OperandRegisters<Input, 8, k>& b) {
  constexpr bool half_input = std::is_same_v<Input, Half>;
  constexpr bool half_sum = std::is_same_v<Sum, Half>;
  if constexpr (m == 16 && k == 16 && half_input && half_sum) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
        : "+r"(d[0]), "+r"(d[1])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  } else if constexpr (m == 16 && k == 16 && half_input) {
    TG_MMA_4_4_2("m16n8k16.row.col.f32.f16.f16.f32", "+f");
  } else if constexpr (m == 16 && k == 16 && std::is_same_v<Input, BFloat16>) {
    TG_MMA_4_4_2("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
  } else if constexpr (m == 16 && k == 8 && std::is_same_v<Input, float>) {
    TG_MMA_4_4_2("m16n8k8.row.col.f32.tf32.tf32.f32", "+f");
  } else if constexpr (m == 16 && k == 32 && std::is_same_v<Input, std::int8_t>) {
    TG_MMA_4_4_2("m16n8k32.row.col.s32.s8.s8.s32", "+r");
  } else if constexpr (m == 16 && k == 8 && half_input && half_sum) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
                 : "+r"(d[0]), "+r"(d[1])
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]));
  } else if constexpr (m == 16 && k == 8 && half_input) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(b[0]));
  } else if constexpr (m == 8 && k == 16 && std::is_same_v<Input, std::int8_t>) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(d[0]), "+r"(d[1])
                 : "r"(a[0]), "r"(b[0]));
  } else if constexpr (m == 16 && k == 4 && std::is_same_v<Input, double>) {
    const auto rows = detail::same_bits<std::array<double, 2>>(a);
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
        : "d"(rows[0]), "d"(rows[1]), "d"(detail::same_bits<double>(b)));
  } else if constexpr (m == 16 && k == 8 && std::is_same_v<Input, double>) {
    const auto rows = detail::same_bits<std::array<double, 4>>(a);
    const auto column = detail::same_bits<std::array<double, 2>>(b);
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
        : "d"(rows[0]), "d"(rows[1]), "d"(rows[2]), "d"(rows[3]), "d"(column[0]), "d"(column[1]));
  } else if constexpr (m == 16 && k == 16 && std::is_same_v<Input, double>) {
    const auto rows = detail::same_bits<std::array<double, 8>>(a);
    const auto column = detail::same_bits<std::array<double, 4>>(b);
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
        "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};"
        : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
        : "d"(rows[0]), "d"(rows[1]), "d"(rows[2]), "d"(rows[3]), "d"(rows[4]), "d"(rows[5]), "d"(rows[6]),
          "d"(rows[7]), "d"(column[0]), "d"(column[1]), "d"(column[2]), "d"(column[3]));
  } else {
    static_assert(m == 8 && k == 4 && std::is_same_v<Input, double>, "no such mma.sync");
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(d[0]), "+d"(d[1])
                 : "d"(detail::same_bits<double>(a)), "d"(detail::same_bits<double>(b)));
  }
}

// Volta's m8n8k4 on halves: four independent products, one in each quad pair (lanes 4 q to 4 q + 3
// and 4 q + 16 to 4 q + 19). A lane holds four elements that are neighbours in memory: along K for
// a crosswise operand, along M or N for a congruous one. sm_70; a slow routine from sm_80 on.
template <Major major_a, Major major_b, class Sum>
TG_DEVICE void mma_quad_pairs(SumRegisters<Sum, 8>& d, const Registers<2>& a, const Registers<2>& b) {
  if constexpr (major_a == Major::crosswise && major_b == Major::crosswise) {
    TG_MMA_QUAD_PAIRS("row.col")
  } else if constexpr (major_a == Major::crosswise) {
    TG_MMA_QUAD_PAIRS("row.row")
  } else if constexpr (major_b == Major::crosswise) {
    TG_MMA_QUAD_PAIRS("col.col")
  } else {
    TG_MMA_QUAD_PAIRS("col.row")
  }
}

}  // namespace tgblas::isa

#undef TG_MMA_4_4_2
#undef TG_MMA_QUAD_PAIRS
