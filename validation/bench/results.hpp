// Prints the benchmark's results: by case, by suite, and as CSV.
#pragma once

#include <ostream>
#include <vector>

#include "bench/case_file.hpp"
#include "bench/measure.hpp"

namespace tgblas::validation {

struct Result {
  BenchCase bench_case;
  Measurement measurement;
};

void print_heading(std::ostream& out);
void print_result(std::ostream& out, const Result& result);

// Only timed cases count towards a suite's figures.
void print_suites(std::ostream& out, const std::vector<Result>& results);

// What these write can be read as a case file.
void write_csv_header(std::ostream& out);
void write_csv_row(std::ostream& out, const Result& result);

}  // namespace tgblas::validation
