// Takes the place of gpu.cpp in a build that has only the simulator.
#include <stdexcept>

#include "machine/machine.hpp"

namespace tgblas::validation {

std::unique_ptr<Machine> open_gpu() {
  if (gpu_is_installed()) throw std::runtime_error("there is a GPU, but this build has no GPU code");
  return nullptr;
}

}  // namespace tgblas::validation
