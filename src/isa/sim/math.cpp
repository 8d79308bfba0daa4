#include "math.hpp"

#include <algorithm>
#include <cmath>

namespace tgblas::isa {
namespace {

float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; }

}  // namespace

float exp2(float x) { return flushed(std::exp2(x)); }
float reciprocal(float x) { return flushed(1 / flushed(x)); }
float rough_tanh(float x) { return std::tanh(x); }
double exp2(double x) { return std::exp2(x); }
double reciprocal(double x) { return 1 / x; }

std::int8_t round_to_int8(float x) {
  return static_cast<std::int8_t>(std::isnan(x) ? 0 : std::nearbyint(std::clamp(x, -128.0F, 127.0F)));
}

}  // namespace tgblas::isa
