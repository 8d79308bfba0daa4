#include "select/skinny_plans.hpp"

namespace tgblas {

void add_skinny_schedules(Schedules&, const KernelRow&, const Problem&, const DeviceFacts&, int,
                          std::int64_t) {}
double skinny_cycles(const KernelRow&, const Schedule&, const Problem&, const DeviceFacts&, int) { return 0; }

}  // namespace tgblas
