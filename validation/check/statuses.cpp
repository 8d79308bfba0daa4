#include "check/statuses.hpp"

#include <algorithm>
#include <cstdio>

#include "check/edges.hpp"
#include "support/errors.hpp"
#include "support/silence.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

bool applies(Scope scope, const Case& gemm) {
  const EntryPoint& entry_point = gemm.entry_point;
  const bool is_f16_gemm_ex = entry_point.routine == Routine::gemm_ex && gemm.types.name == "f16";
  switch (scope) {
    case Scope::gemm:
      return entry_point.routine != Routine::gemv;
    case Scope::gemv:
      return entry_point.routine == Routine::gemv;
    case Scope::batches:
      return entry_point.form != Form::single;
    case Scope::wide:
      return entry_point.wide;
    case Scope::gemm_ex:
      return is_f16_gemm_ex;
    case Scope::plain_gemm_ex:
      return is_f16_gemm_ex && entry_point == EntryPoint{};
    case Scope::strided_gemm_ex:
      return is_f16_gemm_ex && entry_point.form == Form::strided;
    case Scope::batched_gemm_ex:
      return is_f16_gemm_ex && (entry_point.form == Form::strided || entry_point.form == Form::arrays);
    default:
      return true;
  }
}

Call changed_call(Machine& machine, const Case& gemm, const Operands& operands, const Edge& edge,
                  Output output) {
  Call call = call_of(gemm, prepare(machine, gemm, operands, output));
  edge.change(call, call.groups.back());
  return call;
}

// C is judged as the result of 0 A B + 1 C.
void require_c_kept(Machine& machine, const Case& gemm, const Operands& operands, bool only_padding) {
  for (std::size_t i = 0; i < operands.groups.size(); ++i) {
    Inspection unchanged;
    unchanged.alpha = {0};
    unchanged.beta = {1};
    unchanged.c = initial_c(gemm.groups()[i], operands.groups[i].c);
    unchanged.tolerance.exact = true;
    const Tally tally = machine.inspect(unchanged);
    if (tally.padding_changed.count > 0) throw CaseFailure("padding changed");
    if (!only_padding && tally.unwritten.count + tally.ours.wrong.count > 0) {
      throw CaseFailure("a refused or empty call changed C");
    }
  }
}

}  // namespace

std::vector<std::string_view> edges_for(const Case& gemm) {
  std::vector<std::string_view> names;
  for (const Edge& edge : all_edges()) {
    if (applies(edge.scope, gemm)) names.push_back(edge.name);
  }
  return names;
}

Passed check_status(Machine& machine, const Libraries& libraries, const Case& gemm,
                    const Operands& operands) {
  const Edge& edge = *std::ranges::find(all_edges(), std::string_view(gemm.edge), &Edge::name);
  const auto name_of = [&](cublasStatus_t status) { return libraries.tgblas_for(gemm).name_of(status); };
  const Silence cublas_messages(stdout);
  const Silence tgblas_messages(stderr);

  const cublasStatus_t ours =
      libraries.status_from_tgblas(gemm, changed_call(machine, gemm, operands, edge, Output::first));
  if (ours != edge.status)
    throw CaseFailure(concat("tgblas returned ", name_of(ours), " instead of ", name_of(edge.status)));
  require_c_kept(machine, gemm, operands, edge.writes_c);

  Passed passed;
  if (!libraries.has_cublas()) return passed;
  passed.comparison = Comparison::not_asked;
  if (edge.unchecked_in_gemv && gemm.entry_point.routine == Routine::gemv) return passed;
  if (edge.better_than_cublas || !gemm.is_safe_for_cublas()) return passed;
  const cublasStatus_t theirs =
      libraries.status_from_cublas(changed_call(machine, gemm, operands, edge, Output::second));
  wait_for_cublas(machine);
  if (theirs != ours)
    throw CaseFailure(concat("tgblas returned ", name_of(ours), ", but cuBLAS ", name_of(theirs)));
  passed.comparison = Comparison::compared;
  return passed;
}

}  // namespace tgblas::validation
