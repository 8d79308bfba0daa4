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

// With a long k and few outputs tgblas splits K, into as many parts as the workspace holds.
void add_workspaces(CaseList& list) {
  list.start_kind("workspaces");
  for (const Types& types : types::served) {
    // The odd sizes are just short of a whole number of partial results.
    for (const std::size_t bytes : {0, 256, 3 * 4096 - 4, 5 * 16384 - 4, 1 << 20}) {
      const auto gemm = [&](std::int64_t m, std::int64_t n, std::int64_t k) {
        return Case(types, list.next_ops(types), m, n, k).aligned().with_workspace(bytes);
      };
      list.add(gemm(32, 32, 1000).on_integers().scaled(2, -1).with_imaginary_scalars(1, 1));
      list.add(gemm(61, 67, 16383).on_integers().with_device_scalars());
      list.add(gemm(24, 8, 8200).on_integers().batched(3));
      list.add(with_any_scalars(gemm(64, 64, 8192)).repeated(Repeat::directly));
    }
  }
  for (const Types& types : {types::f16out32, types::f16, types::tf32}) {
    for (const std::int64_t k : {65537, 1048576}) list.add(Case(types, "TN", 64, 64, k).with_workspace(0));
  }
  list.add(
      Case(types::f16, "NN", 16, 16, 16384).on_values(ones, {Pattern::cancelling, 64}).with_workspace(0));
}

void add_batch_breakers(CaseList& list) {
  list.start_kind("array-entries");
  list.add(Case(types::f16, "NN", 64, 64, 64).on_integers().batched(4, Form::arrays).with_gaps(1, 1, 1));

  list.start_kind("broadcast");
  list.add(
      Case(types::bf16, "NN", 256, 96, 224).on_integers().batched(1024).with_strides(256 * 224, 0, 256 * 96));

  list.start_kind("many-entries");
  for (const Form form : {Form::strided, Form::arrays}) {
    for (const Types& types : {types::f32, types::f16, types::f64, types::i8, types::c32}) {
      list.add(Case(types, "NN", 16, 16, 8).on_integers().batched(65536, form));
    }
    list.add(Case(types::f32, "NN", 1, 225, 4).on_integers().batched(65536, form));
    list.add(Case(types::bf16, "TN", 8, 8, 8).on_integers().batched(200001, form));
  }

  list.start_kind("huge-stride");
  constexpr std::int64_t far = (std::int64_t{1} << 31) + 64;
  const Case square = Case(types::f16, "TN", 64, 64, 64).on_integers().batched(2);
  list.add(square.with_strides(far, 4096, 4096));
  list.add(square.with_strides(4096, -far, 4096));
  list.add(square.with_strides(4096, 4096, far));
  Case long_rows = Case(types::f16, "NN", 1, 1073741825, 2).on_integers().batched(2);
  long_rows.reference_only = true;  // a fault in cuBLAS here would cost the rest of the run
  list.add(long_rows);
}

}  // namespace tgblas::validation
