// Sums up a validation run, by kind of case.
#pragma once

#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "check/check.hpp"
#include "gemm/case.hpp"
#include "scenarios/runner.hpp"

namespace tgblas::validation {

class Report {
 public:
  void add_passed(const Case& gemm, const Passed& passed);
  void add_failed(const Case& gemm);
  void add_skipped(const Case& gemm, const std::string& cause);  // such as "memory was too short for"
  void add_scenario(const scenarios::Outcome& outcome);

  std::size_t passed() const { return passed_; }
  std::size_t failed() const { return failed_; }
  std::size_t compared_with_cublas() const { return compared_; }

  // The table, and notes on the cases that it does not fully cover.
  void print(std::ostream& out) const;

  // For a run in which tgblas chooses: how many of the cases that passed each family of kernels took.
  void print_families(std::ostream& out) const;

  // For a run that forces kernels.
  void print_kernel_rows(std::ostream& out, std::size_t table_size) const;

 private:
  struct Kind {
    std::string name;
    int cases = 0;
    int failed = 0;
    int skipped = 0;
    int compared = 0;
    bool has_figures = true;
    double difference = 0;
    double error = 0;
    double cublas_error = 0;
  };
  Kind& count_in_kind(const Case& gemm);

  std::vector<Kind> kinds_;
  std::map<std::string, std::vector<std::string>> notes_;  // what happened, and to which cases
  std::map<std::string, int> families_;
  std::set<std::string> kernels_run_;
  std::set<std::string> kernels_failed_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  std::size_t compared_ = 0;
};

}  // namespace tgblas::validation
