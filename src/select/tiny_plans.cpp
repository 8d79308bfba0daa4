#include "select/tiny_plans.hpp"

namespace tgblas {

bool tiny_accepts(const KernelRow&, const Problem&) { return false; }
void add_tiny_schedules(Schedules&, const KernelRow&, const Problem&, const DeviceFacts&, int) {}
double tiny_cycles(const KernelRow&, const Schedule&, const Problem&, const DeviceFacts&, int) { return 0; }

}  // namespace tgblas
