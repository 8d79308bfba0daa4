// A GEMM without its addresses, in the words of the case files that `tgblas bench` reads.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/problem.hpp"
#include "shim/routine.hpp"

namespace tgblas::shim {

// What a person would call one shape.
struct GemmShape {
  std::string_view types;
  std::string_view ops;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t batch = 1;
  std::string_view epilogue;

  auto operator<=>(const GemmShape&) const = default;
};

struct MatrixRecord {
  std::int64_t ld = 0;
  std::int64_t stride = 0;
  int alignment = 0;  // in bytes

  auto operator<=>(const MatrixRecord&) const = default;
};

// Everything that may change the choice of kernel or its speed.
struct GemmRecord {
  GemmShape shape;
  bool through_lt = false;
  bool pointer_arrays = false;
  MatrixRecord a;
  MatrixRecord b;
  MatrixRecord c;
  std::string_view beta;
  std::string_view scalars;
  bool separate_c = false;
  std::string_view bias_type;
  int bias_alignment = 0;
  bool pedantic = false;
  std::int64_t workspace_bytes = 0;

  auto operator<=>(const GemmRecord&) const = default;
};

GemmRecord record_of(Routine routine, const Problem& problem, std::int64_t workspace_bytes);

// A complex multiply-add counts as eight.
double flops_of(const Problem& problem);

// Such as "bf16 TN 768x16x768 batch 12 bias".
std::string name_of(const GemmShape& shape);

// Both end with the comma before the last column, the count.
std::string csv_header();
std::string csv_row(const GemmRecord& record);

// A command that checks this GEMM by itself.
std::string replay_line(const GemmRecord& record);

}  // namespace tgblas::shim
