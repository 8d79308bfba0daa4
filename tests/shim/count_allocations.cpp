// Replacing operator new would not do: the library has its own, hidden one.
#include "count_allocations.hpp"

#include <cstdlib>

namespace {

thread_local int allocations = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are ASan's and glibc's
#ifdef __SANITIZE_ADDRESS__
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) {
  ++allocations;
}
#else
extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
#endif
// NOLINTEND(readability-identifier-naming)

int tgblas::test::count_allocations(const std::function<void()>& action) {
  const int before = allocations;
  action();
  return allocations - before;
}
