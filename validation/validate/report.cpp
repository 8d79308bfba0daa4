#include "validate/report.hpp"

#include <algorithm>
#include <iomanip>
#include <utility>

#include "support/text.hpp"

namespace tgblas::validation {
namespace {

std::string figure(double value, bool measured) {
  if (!measured) return "-";
  return value == 0 ? "0" : concat(std::scientific, std::setprecision(1), value);
}

void print_line(std::ostream& out, const std::string& kind, const std::string& cases,
                const std::string& difference, const std::string& error, const std::string& cublas_error,
                const std::string& verdict) {
  out << std::left << std::setw(16) << kind << std::right << std::setw(6) << cases << std::setw(12)
      << difference << std::setw(14) << error << std::setw(14) << cublas_error << "  " << verdict << '\n';
}

}  // namespace

Report::Kind& Report::count_in_kind(const Case& gemm) {
  const auto found = std::ranges::find(kinds_, gemm.kind, &Kind::name);
  Kind& kind = found != kinds_.end() ? *found : kinds_.emplace_back(Kind{.name = gemm.kind});
  ++kind.cases;
  return kind;
}

void Report::add_passed(const Case& gemm, const Passed& passed) {
  ++passed_;
  kernels_run_.insert(gemm.kernel);
  Kind& kind = count_in_kind(gemm);
  // A call without outputs launches nothing, and leaves the name of an earlier kernel.
  if (!passed.kernel.empty() && gemm.m() * gemm.n() * gemm.batch() > 0 &&
      gemm.entry_point.routine != Routine::transform)
    ++families_[family_of(passed.kernel)];
  kind.error = std::max(kind.error, passed.error);
  switch (passed.comparison) {
    case Comparison::none:
      break;
    case Comparison::not_asked:
      notes_["cuBLAS could fault, so only the reference judged"].push_back(gemm.name());
      break;
    case Comparison::refused:
      notes_[concat("cuBLAS refused ", gemm.entry_point.is_lt() ? "an Lt call" : gemm.types.name, " with ",
                    passed.refusal, ", so only the reference judged")]
          .push_back(gemm.name());
      break;
    case Comparison::cublas_wrong:
      ++compared_;
      notes_["cuBLAS broke the bounds that tgblas kept, and is left out of the table for"].push_back(
          gemm.name());
      break;
    case Comparison::compared:
      ++compared_;
      ++kind.compared;
      kind.difference = std::max(kind.difference, passed.difference);
      kind.cublas_error = std::max(kind.cublas_error, passed.cublas_error);
  }
}

void Report::add_failed(const Case& gemm) {
  ++failed_;
  ++count_in_kind(gemm).failed;
  kernels_run_.insert(gemm.kernel);
  kernels_failed_.insert(gemm.kernel);
}

void Report::add_skipped(const Case& gemm, const std::string& cause) {
  ++count_in_kind(gemm).skipped;
  notes_[cause].push_back(gemm.name());
}

void Report::add_scenario(const scenarios::Outcome& outcome) {
  if (kinds_.empty() || kinds_.back().name != "scenarios") {
    kinds_.push_back({.name = "scenarios", .has_figures = false});
  }
  Kind& kind = kinds_.back();
  ++kind.cases;
  switch (outcome.verdict) {
    case scenarios::Verdict::passed:
      ++passed_;
      break;
    case scenarios::Verdict::failed:
      ++failed_;
      ++kind.failed;
      break;
    case scenarios::Verdict::skipped:
      ++kind.skipped;
      notes_[outcome.cause + ", which ruled out"].push_back(outcome.name);
  }
}

void Report::print(std::ostream& out) const {
  out << '\n';
  print_line(out, "kind", "cases", "difference", "tgblas error", "cuBLAS error", "verdict");
  for (const Kind& kind : kinds_) {
    const bool any_passed = kind.cases > kind.failed + kind.skipped;
    std::string verdict = kind.failed > 0 ? concat("FAIL (", kind.failed, ")")
                          : any_passed    ? "pass"
                                          : "not run";
    if (kind.skipped > 0) verdict += concat(", ", kind.skipped, " skipped");
    print_line(out, kind.name, concat(kind.cases), figure(kind.difference, kind.compared > 0),
               figure(kind.error, any_passed && kind.has_figures),
               figure(kind.cublas_error, kind.compared > 0), verdict);
  }
  out << "Figures are the worst of the cases that passed, relative to the largest element of the "
         "reference.\n";
  for (const auto& [what, names] : notes_) {
    out << "Note: " << what << ' ' << count_of(names.size(), "case") << ", such as " << names.front() << '\n';
  }
}

void Report::print_families(std::ostream& out) const {
  const char* lead = "Kernels chosen: ";
  for (const auto& [family, cases] : families_) out << std::exchange(lead, ", ") << family << ' ' << cases;
  if (!families_.empty()) out << '\n';
}

void Report::print_kernel_rows(std::ostream& out, std::size_t table_size) const {
  out << kernels_run_.size() << " of the table's " << table_size << " rows ran";
  if (!kernels_failed_.empty()) out << ", and " << kernels_failed_.size() << " failed:";
  for (const std::string& kernel : kernels_failed_) out << ' ' << kernel;
  out << '\n';
}

}  // namespace tgblas::validation
