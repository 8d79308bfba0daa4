// Built on Boost.Context's bare switch. Its fiber class would unwind every abandoned stack, and has
// no place for the calls that AddressSanitizer needs around a switch.
#include "fiber.hpp"

#include <sys/mman.h>

#include <boost/context/detail/fcontext.hpp>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

// Weak, so they are null in a program without AddressSanitizer.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom, std::size_t* bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
}
// NOLINTEND(readability-identifier-naming)

namespace tgblas::isa::sim {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t guard_bytes = std::size_t{64} * 1024;
constexpr std::size_t usable_bytes = std::size_t{256} * 1024;

bool sanitized() { return __sanitizer_start_switch_fiber != nullptr; }

// Stacks that all began at the same offset in a page would compete for a few sets of the cache.
std::size_t stagger(const void* mapping) {
  return reinterpret_cast<std::uintptr_t>(mapping) / (guard_bytes + usable_bytes) * 5 % 64 * 64;
}

}  // namespace

struct Fiber::Switch {
  static context::transfer_t depart(Fiber& from, Fiber& to) {
    from.next_ = &to;
    if (sanitized()) __sanitizer_start_switch_fiber(&from.fake_stack_, to.stack_bottom_, to.stack_bytes_);
    return context::jump_fcontext(to.saved_, &from);
  }

  // Runs on the new stack, and returns the fiber that owns it.
  static Fiber& arrive(context::transfer_t transfer) {
    Fiber& from = *static_cast<Fiber*>(transfer.data);
    Fiber& to = *from.next_;
    from.saved_ = transfer.fctx;
    if (sanitized()) __sanitizer_finish_switch_fiber(to.fake_stack_, &from.stack_bottom_, &from.stack_bytes_);
    return to;
  }

  static void begin(context::transfer_t transfer) { arrive(transfer).body_(); }
};

Fiber::~Fiber() {
  if (mapping_ != nullptr) munmap(mapping_, guard_bytes + usable_bytes);
}

void Fiber::restart(void (*body)()) {
  if (mapping_ == nullptr) {
    void* mapping = mmap(nullptr, guard_bytes + usable_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
      throw std::system_error(errno, std::generic_category(), "no memory for a stack");
    mprotect(mapping, guard_bytes, PROT_NONE);
    mapping_ = mapping;
  }
  char* bottom = static_cast<char*>(mapping_) + guard_bytes;
  stack_bottom_ = bottom;
  stack_bytes_ = usable_bytes - stagger(mapping_);
  if (sanitized()) __asan_unpoison_memory_region(bottom, usable_bytes);
  body_ = body;
  saved_ = context::make_fcontext(bottom + stack_bytes_, stack_bytes_, Switch::begin);
}

void Fiber::switch_to(Fiber& next) { Switch::arrive(Switch::depart(*this, next)); }

void Fiber::leave_for(Fiber& next) {
  Switch::depart(*this, next);
  std::abort();  // nothing resumes a fiber that has left
}

}  // namespace tgblas::isa::sim
