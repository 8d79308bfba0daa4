// Reads a benchmark's cases. docs/validation.md describes the format, which later releases must keep reading.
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
};

inline bool is_tiny_batch(const Case& gemm) {
  return gemm.batch() > 1 && std::max({gemm.m(), gemm.n(), gemm.k()}) <= 32;
}

// The call that a row of a case file means. `gemm` is a single call with tight leading dimensions.
Case as_benchmarked(Case gemm, std::int64_t batch, bool pointer_arrays);

// Both throw std::runtime_error with the file, the line and the cause.
std::vector<BenchCase> parse_cases(std::string_view bytes, const std::string& file_name);
std::vector<BenchCase> read_case_file(const std::string& path);

void write_case_file(std::ostream& out, const std::vector<BenchCase>& cases);

// A case's fields from `suite` to `batch`, and its field `pointer_arrays`.
std::string csv_fields(const BenchCase& bench_case);
const char* pointer_arrays_field(const Case& gemm);

}  // namespace tgblas::validation
