#include "select/repack_plans.hpp"

namespace tgblas {

std::optional<Plan> choose_repacking(const Problem&, const DeviceFacts&, const Preferences&) { return {}; }

}  // namespace tgblas
