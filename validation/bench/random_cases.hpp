// Random shapes of the kinds in the standard benchmark, which show whether a gain is tied to its list.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/case_file.hpp"

namespace tgblas::validation {

// `count` for each suite. A case depends only on the seed, its suite and its number.
std::vector<BenchCase> random_cases(std::uint64_t seed, std::size_t count);

}  // namespace tgblas::validation
