// Inputs that broke other GEMM libraries. Cases about counting have ones as data. Cases about
// addressing have random integers, which also show an element taken from the wrong place.
#include "validate/cases.hpp"

namespace tgblas::validation {
namespace {

constexpr Values ones{Pattern::constant, 1};
constexpr Values nan_values{Pattern::poison};

}  // namespace

// Whatever a library sets up on its first call must not break a capture.
void add_first_call(CaseList& list) {
  list.start_kind("first-call");
  list.add(Case(types::f32, "NN", 64, 1, 65536).on_ones().repeated(Repeat::graph_first));
}

void add_known_breakers(CaseList& list) {
  list.start_kind("views");
  for (int shifted = 0; shifted < 8; ++shifted) {
    list.add(Case(types::f16, "TN", 64, 64, 64)
                 .with_offsets(shifted & 1, shifted >> 1 & 1, shifted >> 2)
                 .on_integers());
  }

  list.start_kind("odd-int8");
  list.add(Case(types::i8, "TN", 51865, 24, 1280).on_integers());
  for (const char* ops : CaseList::all_ops) list.add(Case(types::i8, ops, 16, 17, 16).on_integers());

  list.start_kind("unread-nan");
  for (const bool on_device : {false, true}) {
    for (const double zero : {0.0, -0.0}) {
      list.add(
          Case(types::f16, "NN", 129, 129, 129).on_ones().scaled(1, zero).with_device_scalars(on_device));
      list.add(Case(types::f16, "NN", 16, 16, 2048).on_ones().scaled(1, zero).with_device_scalars(on_device));
    }
  }
  list.add(Case(types::f16, "NN", 64, 64, 64)
               .on_values(nan_values, nan_values)
               .scaled(0, 2)
               .with_device_scalars());
  list.add(Case(types::f32, "NN", 4, 4, 0).on_ones().scaled(1, 2));
  list.add(Case(types::bf16, "TN", 64, 32, 33).with_ld(40, 40, 64).on_ones());

  list.start_kind("split-sums");
  // Each half of the sum is far past the range of f16.
  list.add(Case(types::f16, "NN", 16, 16, 16384).on_values(ones, {Pattern::cancelling, 64}));
  for (const std::int64_t k : {65, 1025, 8191, 16448, 65537}) {
    list.add(Case(types::f16out32, "NN", 16, 16, k).on_ones());
    list.add(Case(types::f16out32, "NN", 16, 16, k).on_ones().aligned());
  }

  list.start_kind("pipeline-tail");
  for (std::int64_t k = 1024; k <= 2048; k += 8) list.add(Case(types::f16, "TN", 4096, 1, k).on_ones());

  // Rounding makes this 1 + 2^-10, and truncating makes it 1.
  list.start_kind("tf32-rounding");
  constexpr Values between{Pattern::constant, 1 + 3 * 0x1p-12};
  for (const char* ops : CaseList::all_ops) {
    for (const Case& gemm : {Case(types::tf32, ops, 128, 128, 1024), Case(types::tf32, ops, 16, 16, 32)}) {
      list.add(gemm.on_values(between, ones));
      list.add(gemm.on_values(ones, between));
    }
  }
}

void add_huge_cases(CaseList& list) {
  // Tensor cores truncate, so one long chain of sums breaks the RMS limit where cuBLAS splits K.
  list.start_kind("long-k");
  for (const Types& types : {types::f16out32, types::f16, types::tf32}) {
    for (const std::int64_t k : {8192, 65537, 1048576}) list.add(Case(types, "TN", 64, 64, k));
    for (const std::int64_t side : {512, 1200, 2048, 2304}) list.add(Case(types, "NT", side, side, 32768));
  }

  list.start_kind("long-side");
  for (const Types& types : {types::f32, types::f16}) {
    for (const Case& gemm : {Case(types, "NN", 2, 8388609, 2), Case(types, "NN", 8388609, 2, 2)}) {
      list.add(gemm.on_integers());
      list.add(gemm.on_integers().aligned());
    }
  }

  list.start_kind("huge-ld");
  for (const Types& types : {types::f32, types::f16}) {
    list.add(Case(types, "NN", 64, 2, 30).with_ld(100000000, 30, 64).on_integers());
  }
  list.add(Case(types::f16, "NN", 64, 30, 32).with_ld(64, 100000000, 64).on_integers());
  list.add(Case(types::f16, "TN", 64, 30, 32).with_ld(32, 32, 100000000).on_integers().scaled(1, 1));

  list.start_kind("over-2-31");
  list.add(Case(types::f32, "NN", 1, 35783, 65133).on_integers());
  list.add(Case(types::f16, "NN", 32768, 65536, 1).on_integers());
  list.add(Case(types::f16, "NT", 32768, 65544, 1).on_integers());
}

}  // namespace tgblas::validation
