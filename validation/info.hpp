// `tgblas info`.
#pragma once

#include <string>
#include <vector>

#include "core/settings.hpp"

namespace tgblas::validation {

int info_command(const std::vector<std::string>& words, const Settings& settings);

}  // namespace tgblas::validation
