#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

std::uint32_t shuffle_xor(std::uint32_t value, int lanes);

}  // namespace tgblas::isa
