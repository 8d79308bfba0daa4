// Only verification ever waits for the device. machine_gpu.cpp and machine_sim.cpp define these.
#pragma once

#include "isa/driver.hpp"

namespace tgblas::shim {

// False if the stream has failed.
bool wait_for(isa::Stream stream);

// While one lives, this thread may wait and allocate without breaking a global-mode capture in another.
class RelaxedCapture {
 public:
  RelaxedCapture();
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture();  // NOLINT(performance-trivially-destructible): on the simulator only

 private:
  [[maybe_unused]] int outer_mode_ = 0;
};

}  // namespace tgblas::shim
