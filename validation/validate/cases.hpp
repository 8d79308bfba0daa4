// The cases of `tgblas validate`.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "gemm/case.hpp"
#include "library/libraries.hpp"

namespace tgblas::validation {

// Collects cases under kinds, and drops one that it already has.
class CaseList {
 public:
  void start_kind(std::string kind) { kind_ = std::move(kind); }

  void add(Case gemm) {
    gemm.kind = kind_;
    if (names_.insert(gemm.name()).second) cases_.push_back(std::move(gemm));
  }

  // NN, NT, TN and TT in turn, for cases that are about something else.
  const char* next_ops() { return all_ops[turn_++ % all_ops.size()]; }

  const std::vector<Case>& cases() const { return cases_; }

  static constexpr std::array all_ops{"NN", "NT", "TN", "TT"};

 private:
  std::string kind_;
  std::size_t turn_ = 0;
  std::set<std::string> names_;
  std::vector<Case> cases_;
};

enum class Size : std::uint8_t {
  full,
  small,  // what the simulator can do
  quick,  // what a sanitizer can do
};

// Cases in which tgblas chooses the kernel.
std::vector<Case> standard_cases(const std::vector<KernelTableRow>& table, Size size);

// Cases that force each of `rows`, at the edges of its tile.
std::vector<Case> kernel_cases(const std::vector<tgblas_kernel_info>& rows, Size size);

// The parts of standard_cases() that have files of their own.
void add_first_call(CaseList& list);
void add_known_breakers(CaseList& list);
void add_huge_cases(CaseList& list);
void add_tile_edges(CaseList& list, const std::vector<KernelTableRow>& table, Size size);

}  // namespace tgblas::validation
