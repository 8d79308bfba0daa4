// Reads a benchmark's cases. docs/validation.md describes the format, which later releases must keep reading.
#pragma once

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

// Both throw std::runtime_error with the file, the line and the cause.
std::vector<BenchCase> parse_cases(std::string_view bytes, const std::string& file_name);
std::vector<BenchCase> read_case_file(const std::string& path);

}  // namespace tgblas::validation
