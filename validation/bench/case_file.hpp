// Reads a benchmark's cases. docs/case-files.md describes the format, which later releases must keep reading.
#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "gemm/case.hpp"

namespace tgblas::validation {

struct BenchCase {
  std::string suite;
  std::string name;
  Case gemm;
  std::int64_t count = 1;  // how often the workload makes this call
};

inline bool is_tiny_batch(const Case& gemm) {
  return gemm.batch() > 1 && std::max({gemm.m(), gemm.n(), gemm.k()}) <= 32;
}

// The call that a row of a case file means. `gemm` is a single call.
Case as_benchmarked(Case gemm, std::int64_t batch, bool pointer_arrays);

// Both throw std::runtime_error with the file, the line and the cause.
std::vector<BenchCase> parse_cases(std::string_view bytes, const std::string& file_name);
std::vector<BenchCase> read_case_file(const std::string& path);

// One case on a command line: "types=f16,ops=TN,m=8,n=8,k=8". parse_call throws UsageError.
BenchCase parse_call(const std::string& text);
std::string call_text(const BenchCase& bench_case);

using Columns = std::vector<std::string_view>;

// The columns past the usual ones in which some case differs from the default.
Columns details_needed(const std::vector<BenchCase>& cases);

void write_case_file(std::ostream& out, const std::vector<BenchCase>& cases);

// A case's fields from `suite` to `batch`, and its field `pointer_arrays`.
std::string csv_fields(const BenchCase& bench_case);
const char* pointer_arrays_field(const Case& gemm);

}  // namespace tgblas::validation
