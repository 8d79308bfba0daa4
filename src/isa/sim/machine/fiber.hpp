// A stack, and the registers saved on it.
#pragma once

#include <cstddef>

namespace tgblas::isa::sim {

// Until restart() is called, a Fiber stands for the host thread that first switches away from it.
// A fiber may be abandoned whenever it is suspended, so it must own nothing across a switch.
class Fiber {
 public:
  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // The next switch to this fiber calls `body`, which must end with leave_for().
  void restart(void (*body)());

  void switch_to(Fiber& next);
  [[noreturn]] void leave_for(Fiber& next);

 private:
  struct Switch;

  void* mapping_ = nullptr;
  const void* stack_bottom_ = nullptr;
  std::size_t stack_bytes_ = 0;
  void* saved_ = nullptr;
  void* fake_stack_ = nullptr;  // AddressSanitizer's; kept across restarts, because it is slow to map
  void (*body_)() = nullptr;
  Fiber* next_ = nullptr;
};

}  // namespace tgblas::isa::sim
