// The choice among the rows that multiply f32 in bf16 parts; see docs/precisions.md.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// Whether the caller allows it, and it would be as accurate as plain multiply-adds.
bool may_cut_into_parts(const Problem& problem, const Preferences& preferences);

// For a problem whose operands have been cut. No other row can read those, and these rows read no others,
// so accepts() is false for them.
std::optional<Plan> choose_emulating(const Problem& in_parts, const DeviceFacts& device,
                                     const Preferences& preferences);

}  // namespace tgblas
