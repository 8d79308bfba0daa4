// Every entry point and type combination, batches, groups, gemv and statuses.
#include <set>

#include "check/statuses.hpp"
#include "validate/cases.hpp"

namespace tgblas::validation {
namespace {

constexpr Values nan_values{Pattern::poison};
constexpr std::array batch_forms{Form::strided, Form::arrays};

Case scaled_exactly(const Case& gemm) {
  return gemm.on_integers().scaled(2, -1).with_imaginary_scalars(-1, 2);
}

// Every size, leading dimension and stride differs, so two arguments that change places show.
Case call_through(CaseList& list, const Types& types, EntryPoint entry_point) {
  const auto gemm = [&](std::int64_t m) {
    return Case(types, list.next_ops(types), m, 20, 24).with_ld(48, 64, 80);
  };
  if (entry_point.form == Form::grouped) {
    return Case::grouped({scaled_exactly(gemm(32).batched(2)), gemm(16).on_integers().batched(3)})
        .through(entry_point);
  }
  Case call = gemm(32);
  if (entry_point.routine == Routine::gemv) {
    call = Case::gemv(types, list.next_ops(types)[0], 24, 40).with_padding(0, 8, 0).with_increments(2, 4);
  }
  if (entry_point.form != Form::single) call = call.batched(3).with_gaps(16, 32, 48);
  return scaled_exactly(call).through(entry_point).with_device_scalars(entry_point.wide);
}

// Sizes, ops, scalars and counts differ from group to group. Some groups have no work.
std::vector<Case> mixed_groups(CaseList& list, const Types& types, int count, bool with_empty) {
  std::vector<Case> groups;
  for (int i = 0; i < count; ++i) {
    const int kind = with_empty ? i % 7 : -1;
    const Case gemm(types, list.next_ops(), kind == 2 ? 0 : 5 + i * 29 % 70, kind == 5 ? 0 : 3 + i * 17 % 40,
                    kind == 3 ? 0 : 1 + i * 13 % 50);
    groups.push_back(
        gemm.aligned().on_integers().scaled(1 + i % 2, i % 3 - 1).batched(kind == 0 ? 0 : 1 + i % 3));
  }
  return groups;
}

}  // namespace

void add_entry_points(CaseList& list, bool grouped) {
  list.start_kind("entry-points");
  for (const Types& types : types::served) {
    for (const EntryPoint entry_point : entry_points_for(types)) {
      if ((entry_point.form == Form::grouped) == grouped) list.add(call_through(list, types, entry_point));
    }
  }
}

// Small integers are exact in whatever narrower type a mode allows.
void add_compute_types(CaseList& list) {
  list.start_kind("compute-types");
  for (const Types& types : types::served) {
    for (const Mode mode : {Mode::pedantic, Mode::tf32_math, Mode::fast_tf32, Mode::fast_16f, Mode::fast_16bf,
                            Mode::emulated}) {
      const bool exists = types.compute == Compute::f32 ||
                          (mode == Mode::emulated && types.compute == Compute::f64) ||
                          (mode == Mode::pedantic && types.compute != Compute::tf32);
      if (!exists) continue;
      const Case gemm = scaled_exactly(Case(types, list.next_ops(types), 32, 16, 48)).in_mode(mode);
      list.add(gemm);
      list.add(gemm.batched(2));
    }
  }
  const Case tf32 = Case(types::tf32, "TN", 64, 64, 64).in_mode(Mode::tf32_math);
  list.add(tf32);
  for (const Form form : batch_forms) list.add(tf32.batched(2, form));
}

void add_batches(CaseList& list) {
  list.start_kind("batches");
  for (const Types& types : types::served) {
    const auto gemm = [&](std::int64_t m, std::int64_t n, std::int64_t k) {
      return Case(types, list.next_ops(types), m, n, k);
    };
    for (const Form form : batch_forms) {
      list.add(with_any_scalars(gemm(48, 32, 32)).batched(3, form));
      list.add(scaled_exactly(gemm(19, 23, 13)).batched(3, form).with_device_scalars());
      list.add(gemm(16, 16, 16).on_integers().batched(1, form));
      list.add(gemm(16, 16, 16).on_values(nan_values, nan_values).scaled(0, 2).batched(2, form));
      list.add(scaled_exactly(gemm(16, 16, 0)).aligned().batched(2, form));
      list.add(gemm(8, 8, 8).aligned().on_integers().batched(1001, form));
      list.add(scaled_exactly(gemm(300, 280, 200)).aligned().batched(37, form));
      list.add(gemm(197, 197, 64).batched(24, form).repeated(Repeat::graph_first));
    }
  }

  list.start_kind("strides");
  for (const Types& types : types::served) {
    for (const std::int64_t side : {16, 272}) {
      const auto gemm = [&] {
        return Case(types, list.next_ops(types), side, side, side).on_integers().batched(3);
      };
      const std::int64_t stride = side * side;
      list.add(gemm().with_strides(0, stride, stride));
      list.add(gemm().with_strides(stride, 0, stride));
      list.add(gemm().with_strides(-stride, stride, stride));
      list.add(scaled_exactly(gemm()).with_strides(stride, -stride, -stride));
      list.add(gemm().with_gaps(1, 3, 5));
      list.add(gemm().with_gaps(0, 0, 1));
      list.add(scaled_exactly(gemm()).interleaved());
      list.add(gemm().batched(3, Form::arrays).with_gaps(1, 1, 1));
    }
  }
}

void add_groups(CaseList& list) {
  list.start_kind("groups");
  for (const bool with_empty : {false, true}) {
    for (const Types& types : types::served) {
      if (!symbol_of({.form = Form::grouped}, types)) continue;
      for (const int count : {1, 8, 33, 150})
        list.add(Case::grouped(mixed_groups(list, types, count, with_empty)));
      if (with_empty) continue;

      // One pair of ops, so that these groups cannot be spread over several launches by their ops.
      std::vector<Case> alike;
      for (int i = 1; i <= 70; ++i)
        alike.push_back(Case(types, "TN", i, 9, 8).aligned().on_integers().batched(1));
      list.add(Case::grouped(alike));

      const auto gemm = [&](std::int64_t m, std::int64_t n, std::int64_t k) {
        return Case(types, list.next_ops(), m, n, k);
      };
      list.add(Case::grouped({scaled_exactly(gemm(33, 17, 21)).batched(3),
                              gemm(32, 32, 32).on_integers().batched(4).with_gaps(1, 1, 1),
                              gemm(9, 9, 9).on_values(nan_values, nan_values).scaled(0, 2).batched(2)}));
      list.add(Case::grouped({with_any_scalars(gemm(1000, 304, 512)).batched(3),
                              gemm(16, 16, 16).batched(700), gemm(136, 2048, 264).batched(2)})
                   .repeated(Repeat::graph_first));
    }
  }
}

void add_gemv(CaseList& list) {
  list.start_kind("gemv");
  for (const Types& types : types::served) {
    for (const EntryPoint entry_point : entry_points_for(types)) {
      if (entry_point.routine != Routine::gemv || entry_point.wide) continue;
      const auto add = [&](const Case& gemv) {
        list.add((entry_point.form == Form::single ? gemv : gemv.batched(3)).through(entry_point));
      };
      for (const char op : {'N', 'T', 'C'}) {
        const Case small = scaled_exactly(Case::gemv(types, op, 40, 24));
        add(small);
        add(small.with_increments(-1, 3));
        add(small.with_increments(2, -1).with_device_scalars());
        add(Case::gemv(types, op, 19, 33).on_integers().with_increments(-3, -2));
        add(with_any_scalars(Case::gemv(types, op, 2504, 1000)));
      }
    }
  }
}

// Each function once, with the first types that it takes.
void add_statuses(CaseList& list) {
  list.start_kind("statuses");
  std::set<std::string> seen;
  for (const Types& types : types::served) {
    for (const EntryPoint entry_point : entry_points_for(types)) {
      if (!seen.insert(symbol_of(entry_point, types).value()).second) continue;
      Case call = entry_point.routine == Routine::gemv ? Case::gemv(types, 'N', 16, 16)
                                                       : Case(types, "NN", 16, 16, 16);
      call = call.on_integers().scaled(1, 2).batched(entry_point.form == Form::single ? 1 : 2);
      if (entry_point.form == Form::grouped) call = Case::grouped({call, call});
      call = call.through(entry_point);
      for (const std::string_view edge : edges_for(call)) {
        call.edge = edge;
        list.add(call);
      }
    }
  }
}

}  // namespace tgblas::validation
