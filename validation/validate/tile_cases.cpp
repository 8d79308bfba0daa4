// Cases made from the kernel table, so that a new row is checked without new code.
#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <tuple>

#include "support/text.hpp"
#include "validate/tile_edges.hpp"

namespace tgblas::validation {
namespace {

// One for each output type.
std::vector<Types> types_of(const tgblas_kernel_info& row) {
  const std::string_view input = row.input_type;
  const std::string_view sum = row.sum_type;
  if (input == "f16" && sum == "f16") return {types::f16acc16};
  if (input == "i8" && sum == "f32") return {types::i8out32};
  if (is_direct(row)) return {input == "f16" ? types::f16 : types::bf16};
  if (input == "f16") return {types::f16, types::f16out32};
  if (input == "bf16") return {types::bf16, types::bf16out32};
  for (const Types& types : types::all) {
    if (types.name == input) return {types};
  }
  throw std::runtime_error(
      concat("kernel ", row.name, " has an input type, ", input, ", that this command lacks"));
}

bool is_for_groups(const tgblas_kernel_info& row) {
  return std::string_view(row.name).find("_grouped") != std::string_view::npos;
}

bool is_for_interleaved(const tgblas_kernel_info& row) {
  return std::string_view(row.name).find("_interleaved") != std::string_view::npos;
}

// A complex row also serves op C in place of T.
Case conjugating(Case gemm) {
  for (Operand* operand : {&gemm.a, &gemm.b}) {
    if (gemm.types.complex && operand->op == 'T') operand->op = 'C';
  }
  return gemm.with_imaginary_scalars(1, -2);
}

void add_batched_cases(const Add& add, const Edges& edges, Size size) {
  const Case small = edges.shape(edges.row.tile_m + 1, 9, edges.row.tile_k + 1).on_integers();
  add("batched", edges.least_aligned(small).scaled(2, -1).batched(2));
  if (edges.takes_arrays()) add("pointer-arrays", small.batched(2, Form::arrays).with_gaps(1, 1, 1));
  if (size != Size::full) return;
  add("batched", edges.several().on_integers().batched(23));
  add("batched", edges.past().on_integers().batched(5).interleaved());
  add("batched", small.batched(3).with_strides(0, small.b.stride(), small.c.stride()));
  if (edges.takes_arrays()) add("pointer-arrays", edges.several().on_integers().batched(23, Form::arrays));
  if (is_tiny(edges.row)) {
    add("batched", edges.past().on_integers().batched(5001));
    add("batched", edges.shape(31, 29, 27).on_integers().scaled(2, -1).batched(701));
    return;
  }
  add("long-k", edges.shape(edges.row.tile_m + 1, 9, 67 * edges.row.tile_k + 5)
                    .on_integers()
                    .scaled(2, -1)
                    .with_workspace(1 << 20));
}

// Every operand moves through the residues, at a pace of its own.
void add_misaligned_cases(const Add& add, const Edges& edges) {
  for (int step = 1; step < std::min(16 / edges.element_bytes(), 8); ++step) {
    const Case gemm = edges.several()
                          .on_integers()
                          .with_padding(step, 3 * step % 8, 5 * step % 8)
                          .with_offsets(7 * step % 8, step, 3 * step % 8);
    add("misaligned", step % 2 == 0 ? gemm.scaled(2, -1) : gemm.fenced());
  }
}

void add_grouped_cases(const Add& add, const Edges& edges, Size size) {
  add("grouped", Case::grouped({edges.deep().on_integers().batched(1), edges.exact().batched(0),
                                edges.least_aligned(edges.under()).on_integers().scaled(2, -1).batched(2)}));
  if (size != Size::full) return;
  add("grouped", Case::grouped({edges.past().batched(3), edges.many().on_integers().batched(1),
                                edges.several().on_integers().scaled(1, 1).batched(5)}));
}

// These rows take only up to four tiles and a k of up to 128, with no gaps between columns.
void add_packed_cases(const Add& add, const tgblas_kernel_info& row, const Types& types, Size size) {
  const auto shape = [&](int m, int n, int k) {
    return Case(types, Edges{row, types}.ops, m, n, k).on_integers();
  };
  const Case odd = shape(row.tile_m - 1, row.tile_n - 3, row.tile_k + 1).with_offsets(1, 1, 1);
  add("batched", conjugating(odd.scaled(2, -1)).batched(9));
  add("pointer-arrays", odd.batched(9, Form::arrays).with_gaps(1, 1, 1));
  add("batched", shape(2 * row.tile_m + 1, 3, 37).batched(3));
  if (size != Size::full) return;
  add("batched", shape(2 * row.tile_m - 1, 2 * row.tile_n - 3, 45).scaled(2, -1).batched(1501));
  add("pointer-arrays", shape(5, 4 * row.tile_n, 67).batched(1501, Form::arrays).with_gaps(1, 3, 5));
  add("batched", Case(types, odd.ops(), row.tile_m + 1, 7, 128).batched(1501));
  add("batched", Case(types, odd.ops(), 32, 32, 32).batched(5001));
  add("batched", odd.scaled(-1, 2).with_device_scalars().batched(20001));
  add("batched", shape(3, 2, 1).batched(200001).with_strides(0, 2, 7));
  add("pointer-arrays", shape(31, 29, 27).batched(7001, Form::arrays));
  add("pointer-arrays", shape(9, 11, 7).scaled(2, -1).batched(50001, Form::arrays).with_gaps(1, 3, 5));
  if (row.transa == row.transb)
    add("huge-stride", shape(32, 32, 32).batched(2).with_strides((std::int64_t{1} << 31) + 64, 1024, 1024));
}

// Sizes that overflow an int or a grid dimension. They are slow, so rows that differ only in their
// tile take them once, with TN and with NT.
void add_overflow_cases(const Add& add, const Edges& edges, std::set<std::string>& done) {
  const std::string family = concat(family_of(edges.row.name), edges.needs_short_m());
  const bool grouped = is_for_groups(edges.row);
  if (edges.ops[0] == edges.ops[1] ||
      !done.insert(concat(family, edges.types.name, edges.ops, grouped)).second)
    return;
  const auto add_one = [&](const char* kind, const Case& gemm) {
    add(kind, grouped ? Case::grouped({gemm.on_integers().batched(gemm.batch())}) : gemm.on_integers());
  };
  constexpr std::int64_t far = 100000000;
  const Case small = edges.shape(24, 24, 24);
  add_one("huge-ld", edges.ops == "TN" ? small.with_ld(far, 32, 32) : small.with_ld(32, far, 32));
  if (edges.ops == "TN") add_one("huge-ld", small.with_ld(32, 32, far));
  add_one("long-side", (edges.has_short_side() ? !edges.needs_short_m() : edges.ops == "TN")
                           ? edges.shape(8388609, 2, 2)
                           : edges.shape(2, 8388609, 2));
  add_one("many-entries", edges.shape(16, 16, 8).batched(65536));
  if (grouped || edges.ops == "TN") return;
  add_one("huge-stride",
          edges.shape(32, 32, 32).batched(2).with_strides((std::int64_t{1} << 31) + 64, 1024, 1024));
}

}  // namespace

void add_tile_edges(CaseList& list, const std::vector<KernelTableRow>& table, Size size) {
  list.start_kind("tile-edges");
  std::set<std::tuple<std::string_view, int, int, int>> seen;
  for (const KernelTableRow& row : table) {
    const tgblas_kernel_info& kernel = row.info;
    const Types types = types_of(kernel).front();
    const std::string_view distinct_type = size == Size::full ? types.name : "";
    if (!row.runs_here || is_for_groups(kernel) || is_for_interleaved(kernel) || is_fusing(kernel) ||
        is_tiny(kernel) || !seen.emplace(distinct_type, kernel.tile_m, kernel.tile_n, kernel.tile_k).second)
      continue;

    const auto edges = [&] { return Edges{kernel, types, list.next_ops()}; };
    list.add(edges().past().on_integers());
    if (size != Size::full) continue;
    list.add(edges().under());
    list.add(edges().exact().on_integers().scaled(2, -1));
    list.add(edges().several());
    list.add(edges().many().on_integers());
  }
}

std::vector<Case> kernel_cases(const std::vector<tgblas_kernel_info>& rows, Size size) {
  CaseList list;
  std::set<std::string> overflowed;
  for (const tgblas_kernel_info& row : rows) {
    const Add add = [&](const char* kind, Case gemm) {
      gemm.kernel = row.name;
      list.start_kind(kind);
      list.add(std::move(gemm));
    };
    if (is_for_interleaved(row)) {
      add_interleaved_cases(add, row, size);
      continue;
    }
    const std::vector<Types> outputs = types_of(row);
    if (is_packed(row)) {
      for (const Types& types : outputs) add_packed_cases(add, row, types, size);
      continue;
    }
    if (is_fusing(row)) {
      add_epilogue_cases(add, {row, outputs.front()}, size);
      continue;
    }
    if (size == Size::full) add_overflow_cases(add, {row, outputs.front()}, overflowed);
    if (is_for_groups(row)) {
      for (const Types& types : outputs) {
        if (symbol_of({.form = Form::grouped}, types)) add_grouped_cases(add, {row, types}, size);
      }
      continue;
    }
    if (size == Size::quick) {
      const Edges first{row, outputs.front()};
      const Edges last{row, outputs.back()};
      add("past-the-stages", first.deep().on_integers());
      add("least-aligned", last.least_aligned(last.under()).on_integers().scaled(2, -1));
      continue;
    }
    for (const Types& types : outputs) {
      const Edges edges{row, types};
      add("under-a-tile", edges.under());
      add("past-a-tile", conjugating(edges.past().on_integers().scaled(2, -1)));
      add("past-the-stages", edges.deep().on_integers());
      add("least-aligned",
          edges.least_aligned(edges.past()).on_integers().scaled(-1, 2).with_device_scalars());
      if (size != Size::full) continue;
      add("several-tiles", edges.several().scaled(1, 1));
      add("many-tiles", edges.many().on_integers());
    }
    const Edges edges{row, outputs.front()};
    add_batched_cases(add, edges, size);
    add_epilogue_cases(add, edges, size);
    if (size == Size::full && is_tiled_hopper(row) && edges.element_bytes() == 2) {
      for (const int k : {19, row.tile_k + 8}) add("short-k", edges.many_with(k).on_integers());
    }
    if (edges.types.compute == Compute::f32_emulated) {
      for (const Case& gemm : emulation_cases(size == Size::full ? edges.many() : edges.deep()))
        add("emulation", gemm);
    }
    if (size == Size::full && edges.takes_arrays()) add_misaligned_cases(add, edges);
  }
  return list.cases();
}

}  // namespace tgblas::validation
