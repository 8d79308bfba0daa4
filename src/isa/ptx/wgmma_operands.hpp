// wgmma of width n names its n / 2 sums one by one. These macros spell those lists: TG_SLOTS_n in
// the instruction, and TG_SUMS_n(constraint) among the asm statement's outputs.
#pragma once

// clang-format off
#define TG_SLOTS_16 "%0, %1, %2, %3, %4, %5, %6, %7"
#define TG_SLOTS_32 TG_SLOTS_16 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define TG_SLOTS_48 TG_SLOTS_32 ", %16, %17, %18, %19, %20, %21, %22, %23"
#define TG_SLOTS_64 TG_SLOTS_48 ", %24, %25, %26, %27, %28, %29, %30, %31"
#define TG_SLOTS_80 TG_SLOTS_64 ", %32, %33, %34, %35, %36, %37, %38, %39"
#define TG_SLOTS_96 TG_SLOTS_80 ", %40, %41, %42, %43, %44, %45, %46, %47"
#define TG_SLOTS_112 TG_SLOTS_96 ", %48, %49, %50, %51, %52, %53, %54, %55"
#define TG_SLOTS_128 TG_SLOTS_112 ", %56, %57, %58, %59, %60, %61, %62, %63"
#define TG_SLOTS_144 TG_SLOTS_128 ", %64, %65, %66, %67, %68, %69, %70, %71"
#define TG_SLOTS_160 TG_SLOTS_144 ", %72, %73, %74, %75, %76, %77, %78, %79"
#define TG_SLOTS_176 TG_SLOTS_160 ", %80, %81, %82, %83, %84, %85, %86, %87"
#define TG_SLOTS_192 TG_SLOTS_176 ", %88, %89, %90, %91, %92, %93, %94, %95"
#define TG_SLOTS_208 TG_SLOTS_192 ", %96, %97, %98, %99, %100, %101, %102, %103"
#define TG_SLOTS_224 TG_SLOTS_208 ", %104, %105, %106, %107, %108, %109, %110, %111"
#define TG_SLOTS_240 TG_SLOTS_224 ", %112, %113, %114, %115, %116, %117, %118, %119"
#define TG_SLOTS_256 TG_SLOTS_240 ", %120, %121, %122, %123, %124, %125, %126, %127"

#define TG_EIGHT_SUMS(kind, i) kind(d[i]), kind(d[i + 1]), kind(d[i + 2]), kind(d[i + 3]), \
                               kind(d[i + 4]), kind(d[i + 5]), kind(d[i + 6]), kind(d[i + 7])
#define TG_SUMS_16(kind) TG_EIGHT_SUMS(kind, 0)
#define TG_SUMS_32(kind) TG_SUMS_16(kind), TG_EIGHT_SUMS(kind, 8)
#define TG_SUMS_48(kind) TG_SUMS_32(kind), TG_EIGHT_SUMS(kind, 16)
#define TG_SUMS_64(kind) TG_SUMS_48(kind), TG_EIGHT_SUMS(kind, 24)
#define TG_SUMS_80(kind) TG_SUMS_64(kind), TG_EIGHT_SUMS(kind, 32)
#define TG_SUMS_96(kind) TG_SUMS_80(kind), TG_EIGHT_SUMS(kind, 40)
#define TG_SUMS_112(kind) TG_SUMS_96(kind), TG_EIGHT_SUMS(kind, 48)
#define TG_SUMS_128(kind) TG_SUMS_112(kind), TG_EIGHT_SUMS(kind, 56)
#define TG_SUMS_144(kind) TG_SUMS_128(kind), TG_EIGHT_SUMS(kind, 64)
#define TG_SUMS_160(kind) TG_SUMS_144(kind), TG_EIGHT_SUMS(kind, 72)
#define TG_SUMS_176(kind) TG_SUMS_160(kind), TG_EIGHT_SUMS(kind, 80)
#define TG_SUMS_192(kind) TG_SUMS_176(kind), TG_EIGHT_SUMS(kind, 88)
#define TG_SUMS_208(kind) TG_SUMS_192(kind), TG_EIGHT_SUMS(kind, 96)
#define TG_SUMS_224(kind) TG_SUMS_208(kind), TG_EIGHT_SUMS(kind, 104)
#define TG_SUMS_240(kind) TG_SUMS_224(kind), TG_EIGHT_SUMS(kind, 112)
#define TG_SUMS_256(kind) TG_SUMS_240(kind), TG_EIGHT_SUMS(kind, 120)
// clang-format on
