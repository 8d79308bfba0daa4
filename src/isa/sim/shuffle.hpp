#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

std::uint32_t shuffle_xor(std::uint32_t value, int lanes);
std::uint32_t ballot(bool vote);

}  // namespace tgblas::isa
