// Prints the benchmark's results: by case, by suite, and for the whole workload.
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

// Every timed case, as often as its count says.
struct Workload {
  double calls = 0;
  double untimed_calls = 0;
  double seconds = 0;
  double cublas_seconds = 0;

  double speed() const { return cublas_seconds / seconds; }
};

Workload workload_of(const std::vector<Result>& results);
void print_workload(std::ostream& out, const Workload& workload);

const char* name_of(Status status);
double teraflops(const Result& result);

}  // namespace tgblas::validation
