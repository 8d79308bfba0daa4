#pragma once

#include <algorithm>
#include <vector>

namespace tgblas::validation {

// Of an odd number of samples.
inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples.at(samples.size() / 2);
}

}  // namespace tgblas::validation
