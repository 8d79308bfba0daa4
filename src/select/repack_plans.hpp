#pragma once

#include "select/candidates.hpp"

namespace tgblas {

std::optional<Plan> choose_repacking(const Problem& problem, const DeviceFacts& device,
                                     const Preferences& preferences);

}  // namespace tgblas
