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

  // For complex types, the pairs with C take their turns too.
  const char* next_ops(const Types& types) {
    return types.complex ? complex_ops[complex_turn_++ % complex_ops.size()] : next_ops();
  }

  const std::vector<Case>& cases() const { return cases_; }

  static constexpr std::array all_ops{"NN", "NT", "TN", "TT"};
  static constexpr std::array complex_ops{"NN", "NC", "CN", "TC", "NT", "CC", "TN", "CT", "TT"};

 private:
  std::string kind_;
  std::size_t turn_ = 0;
  std::size_t complex_turn_ = 0;
  std::set<std::string> names_;
  std::vector<Case> cases_;
};

// Scalars that round in every float type, so that one kept in too narrow a type shows.
inline Case with_any_scalars(const Case& gemm) {
  if (gemm.types.sum == Element::i32) return gemm.scaled(3, -2);
  return gemm.scaled(0.3, -1.7).with_imaginary_scalars(-0.6, 0.9);
}

enum class Size : std::uint8_t {
  full,
  small,  // what the simulator can do
  quick,  // what a sanitizer can do
};

// Cases in which tgblas chooses the kernel.
std::vector<Case> standard_cases(const std::vector<KernelTableRow>& table, Size size);

// Cases that force each of `rows`, at the edges of its tile.
std::vector<Case> kernel_cases(const std::vector<tgblas_kernel_info>& rows, Size size);

// Random calls, each of which depends only on the seed and on its own number.
std::vector<Case> soak_cases(std::uint64_t seed, std::size_t count, Size size);

// `gemm` on each kind of data on which emulated f32 must be as good as plain f32.
std::vector<Case> emulation_cases(const Case& gemm);

// The parts of standard_cases() that have files of their own.
void add_first_call(CaseList& list);
void add_known_breakers(CaseList& list);
void add_huge_cases(CaseList& list);
void add_awkward_cases(CaseList& list, Size size);
void add_batch_breakers(CaseList& list);
void add_workspaces(CaseList& list);
void add_entry_points(CaseList& list, bool grouped);
void add_compute_types(CaseList& list);
void add_batches(CaseList& list);
void add_groups(CaseList& list);
void add_gemv(CaseList& list);
void add_statuses(CaseList& list);
void add_lt_cases(CaseList& list, Size size);
void add_emulation(CaseList& list, Size size);
void add_invariance(CaseList& list, Size size);
void add_tile_edges(CaseList& list, const std::vector<KernelTableRow>& table, Size size);

}  // namespace tgblas::validation
