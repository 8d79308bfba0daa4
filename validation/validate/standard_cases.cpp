// Each kind of case varies one thing, over all the types.
#include <algorithm>
#include <cmath>
#include <random>

#include "validate/cases.hpp"

namespace tgblas::validation {
namespace {

constexpr Values nan_values{Pattern::poison};

void add_ops(CaseList& list) {
  list.start_kind("ops");
  for (const Types& types : types::served) {
    for (const char* ops : CaseList::all_ops) {
      list.add(Case(types, ops, 64, 64, 80));
      list.add(Case(types, ops, 43, 29, 35).on_integers());
    }
    list.add(Case(types, "CC", 16, 24, 32).on_integers());
    if (!types.complex) continue;
    for (const char* ops : CaseList::complex_ops) list.add(with_any_scalars(Case(types, ops, 24, 20, 28)));
  }
}

void add_routines(CaseList& list) {
  list.start_kind("routines");
  for (const Types& types : {types::f16acc16, types::f32, types::tf32, types::f64, types::c32, types::c64}) {
    const Case gemm = with_any_scalars(Case(types, list.next_ops(), 64, 64, 24)).through(Routine::typed);
    list.add(gemm);
    list.add(
        Case(types, list.next_ops(), 21, 35, 13).through(Routine::typed).with_device_scalars().on_integers());
    if (types.compute != Compute::tf32) list.add(gemm.pedantically());
  }
  list.start_kind("pedantic");
  for (const Types& types : types::served) {
    if (types.compute == Compute::tf32) continue;
    list.add(with_any_scalars(Case(types, list.next_ops(), 64, 64, 32)).pedantically());
    for (const char* ops : CaseList::all_ops)
      list.add(Case(types, ops, 19, 23, 13).on_integers().pedantically());
  }
}

void add_thin_shapes(CaseList& list) {
  list.start_kind("thin");
  for (const Types& types : types::served) {
    list.add(Case(types, list.next_ops(), 1, 1, 1));
    list.add(Case(types, list.next_ops(), 1, 40, 48).aligned());
    list.add(Case(types, list.next_ops(), 40, 1, 48).aligned());
    list.add(Case(types, list.next_ops(), 24, 40, 1).aligned());
    list.add(Case(types, list.next_ops(), 0, 8, 8));
    list.add(Case(types, list.next_ops(), 8, 0, 8));
    list.add(Case(types, list.next_ops(), 4096, 3, 1024).aligned());
    list.add(Case(types, list.next_ops(), 5, 4096, 1024).aligned());
    list.add(Case(types, list.next_ops(), 72, 56, 16384).on_integers());
  }
}

void add_paddings(CaseList& list) {
  list.start_kind("paddings");
  for (const Types& types : types::served) {
    // A store of whole vectors would spill into the padding after an odd m.
    for (const char* ops : CaseList::all_ops) list.add(Case(types, ops, 37, 27, 21).aligned().on_integers());
    list.add(with_any_scalars(Case(types, list.next_ops(), 37, 27, 21).aligned()));
    list.add(Case(types, list.next_ops(), 32, 48, 32).with_padding(16, 32, 8));
    list.add(Case(types, list.next_ops(), 32, 48, 32).with_padding(1, 3, 5));
    list.add(Case(types, list.next_ops(), 333, 271, 205).aligned().on_integers().scaled(1, 1));
    list.add(Case(types, list.next_ops(), 320, 272, 208).with_padding(2, 4, 6));
  }
}

void add_offsets(CaseList& list) {
  list.start_kind("offsets");
  for (const Types& types : types::served) {
    for (const std::int64_t side : {32, 400}) {
      const auto gemm = [&] { return Case(types, list.next_ops(), side, side + 16, side).on_integers(); };
      list.add(gemm().with_offsets(1, 0, 0));
      list.add(gemm().with_offsets(0, 1, 0));
      list.add(gemm().with_offsets(2, 4, 2));
      // Aligned inputs take the fastest kernels, whose stores must then cope with C.
      list.add(gemm().with_offsets(0, 0, 1));
      list.add(gemm().with_offsets(16, 16, 0).with_padding(0, 0, 1).scaled(-1, 2));
    }
  }
}

void add_scalars(CaseList& list) {
  list.start_kind("scalars");
  for (const Types& types : types::served) {
    for (const bool on_device : {false, true}) {
      const auto gemm = [&](std::int64_t k) {
        return Case(types, list.next_ops(), 24, 19, k).aligned().with_device_scalars(on_device);
      };
      list.add(with_any_scalars(gemm(16)));
      list.add(gemm(16).scaled(-2, on_device ? 0.0 : -0.0));
      list.add(gemm(16).scaled(1, on_device ? -0.0 : 1.0));
      list.add(gemm(16).on_values(nan_values, nan_values).scaled(0, 2));
      list.add(gemm(16).on_values(nan_values, nan_values).scaled(0, on_device ? 1 : 0));
      list.add(gemm(0).on_integers().scaled(1, on_device ? 0 : 2));
      list.add(gemm(0).on_integers().scaled(types.sum == Element::i32 ? 5 : NAN, on_device ? 2 : 0));
      if (types.complex) {
        // A real part of 0 or 1 must not pass for the whole scalar.
        list.add(gemm(16).on_integers().scaled(0, 0).with_imaginary_scalars(2, -1));
        list.add(gemm(16).on_integers().scaled(0, 1).with_imaginary_scalars(0, 1));
      }

      const Case several_tiles = Case(types, list.next_ops(), 528, 400, 144).with_device_scalars(on_device);
      list.add(with_any_scalars(several_tiles));
      list.add(several_tiles.on_values(nan_values, nan_values).scaled(0, on_device ? 0 : 1));
    }
  }
}

void add_repeats(CaseList& list, Size size) {
  list.start_kind("same-bits");
  for (const Types& types : types::served) {
    for (const Repeat how : {Repeat::directly, Repeat::graph_first}) {
      if (how == Repeat::graph_first && size != Size::full) continue;
      list.add(with_any_scalars(Case(types, list.next_ops(), 40, 24, 100)).repeated(how));
      list.add(Case(types, list.next_ops(), 48, 32, 8192).with_device_scalars().repeated(how));
      list.add(Case(types, list.next_ops(), 2304, 2560, 1024).repeated(how));
    }
  }
}

// The selector decides by size, so sizes spread evenly over the magnitudes reach many of its choices.
void add_random_shapes(CaseList& list) {
  list.start_kind("random");
  std::mt19937 random(1);  // the standard fixes this sequence, and leaves its distributions open
  const auto side = [&](int doublings) {
    const std::int64_t low = std::int64_t{32} << (random() % doublings);
    return low + static_cast<std::int64_t>(random() % low);
  };
  for (int round = 0; round < 16; ++round) {
    for (const Types& types : types::served) {
      const std::int64_t m = side(8);
      const std::int64_t n = side(8);
      const std::int64_t k = side(6);
      Case gemm(types, list.next_ops(), m, n, k);
      if (random() % 4 != 0) gemm = gemm.aligned();
      if (random() % 2 != 0) gemm = gemm.on_integers();
      list.add(random() % 3 != 0 ? gemm : gemm.scaled(2, -1));
    }
  }
}

void add_large_shapes(CaseList& list) {
  list.start_kind("large");
  for (const Types& types : types::served) {
    for (const char* ops : CaseList::all_ops) list.add(Case(types, ops, 4112, 3856, 2064).on_integers());
    list.add(Case(types, list.next_ops(), 4096, 4096, 4096));
    list.add(with_any_scalars(Case(types, list.next_ops(), 3001, 2999, 1001).aligned()));
    list.add(Case(types, list.next_ops(), 2049, 2047, 2051).on_integers());
  }
  for (const Types& types : {types::f16, types::bf16}) {
    list.add(Case(types, list.next_ops(), 8192, 8192, 8192));
    list.add(Case(types, "TN", 50257, 1024, 768).on_integers());
    list.add(Case(types, "NN", 768, 1024, 50257));
    list.add(Case(types, "TN", 28672, 256, 4096).on_integers().scaled(1, 1));
  }
}

// A kernel works on whole tiles, and few tiles are smaller than 64 by 64.
bool is_small(const Case& gemm) {
  const auto tiled = [](std::int64_t side) { return (side + 63) / 64 * 64; };
  std::int64_t outputs = 0;
  for (const Case& group : gemm.groups()) outputs += tiled(group.m()) * tiled(group.n()) * group.batch();
  const std::int64_t longest_ld = std::max({gemm.a.ld, gemm.b.ld, gemm.c.ld});
  const std::int64_t longest_stride =
      std::max({std::abs(gemm.a.stride()), std::abs(gemm.b.stride()), std::abs(gemm.c.stride())});
  // One type keeps the calls that need more than one launch.
  const bool many_groups =
      gemm.groups().size() > 32 && gemm.groups().size() < 100 && gemm.types.name == "f32";
  return (outputs <= 1 << 17 || many_groups) && outputs * gemm.k() <= 1 << 23 && longest_ld <= 1 << 12 &&
         longest_stride <= 1 << 24;
}

}  // namespace

std::vector<Case> standard_cases(const std::vector<KernelTableRow>& table, Size size) {
  CaseList list;
  add_first_call(list);
  add_ops(list);
  add_routines(list);
  add_thin_shapes(list);
  add_paddings(list);
  add_offsets(list);
  add_scalars(list);
  add_tile_edges(list, table, size);
  add_repeats(list, size);
  add_known_breakers(list);
  if (size == Size::full) add_random_shapes(list);
  add_large_shapes(list);
  add_huge_cases(list);
  add_workspaces(list);
  add_compute_types(list);
  add_batches(list);
  add_entry_points(list, false);
  add_gemv(list);
  add_emulation(list, size);
  add_invariance(list, size);
  // A fault in cuBLAS ends the run, so what is least ordinary for it comes last.
  add_awkward_cases(list, size);
  add_batch_breakers(list);
  add_entry_points(list, true);
  add_groups(list);
  add_statuses(list);
  add_lt_cases(list, size);

  std::vector<Case> cases = list.cases();
  if (size != Size::full) std::erase_if(cases, [](const Case& gemm) { return !is_small(gemm); });
  return cases;
}

}  // namespace tgblas::validation
