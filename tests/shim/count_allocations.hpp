#pragma once

#include <functional>

namespace tgblas::test {

// The calls of malloc that this thread makes during `action`, in any library.
int count_allocations(const std::function<void()>& action);

}  // namespace tgblas::test
