// The members of Costs as a list, and as the headers declare them.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "select/cost_model.hpp"

namespace tgblas::validation {

using CostList = std::array<float, sizeof(Costs) / sizeof(float)>;

// Such as "HopperCosts::launch", in the order of a CostList. `folder` is src/select.
// Throws std::runtime_error if its headers do not hold the values that this program was built with.
std::vector<std::string> names_of_constants(const std::filesystem::path& folder);

// Changes nothing in the headers but those values. Throws likewise, before it writes.
void write_constants(const std::filesystem::path& folder, const CostList& values);

// To three digits, as the headers have them.
float rounded(float value);

}  // namespace tgblas::validation
