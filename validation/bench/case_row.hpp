// One case as named fields, and back. docs/case-files.md describes them, and later releases must keep
// reading them.
#pragma once

#include <array>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bench/case_file.hpp"

namespace tgblas::validation {

inline constexpr std::array<std::string_view, 5> required_columns{"types", "ops", "m", "n", "k"};

// Every file that we write has these, and the details that some case of it needs.
inline constexpr std::array<std::string_view, 4> usual_columns{"suite", "name", "batch", "pointer_arrays"};
inline constexpr std::array<std::string_view, 20> detail_columns{
    "count",    "api",        "epilogue",  "lda",        "ldb",      "ldc",      "stride_a",
    "stride_b", "stride_c",   "align_a",   "align_b",    "align_c",  "alpha",    "beta",
    "scalars",  "separate_c", "bias_type", "align_bias", "pedantic", "workspace"};

bool is_known_column(std::string_view column);

// In lower case, with underscores for spaces and hyphens.
std::string as_keyword(std::string_view text);

// It holds the cause. Who catches it adds the place.
struct BadRow : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `field` gives a column's text, which is empty if there is none. Throws BadRow.
BenchCase case_from(const std::function<std::string(std::string_view column)>& field,
                    const std::string& default_name);

// The text of one of the detail columns. It is empty for the default.
std::string detail_of(const BenchCase& bench_case, std::string_view column);

}  // namespace tgblas::validation
