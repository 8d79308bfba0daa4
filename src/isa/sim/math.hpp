// What an activation needs beside multiply-adds. These round better than the chip does.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

float exp2(float x);
float reciprocal(float x);
float rough_tanh(float x);
double exp2(double x);
double reciprocal(double x);

TG_DEVICE float multiply(float a, float b) { return a * b; }
TG_DEVICE double multiply(double a, double b) { return a * b; }

std::int8_t round_to_int8(float x);

}  // namespace tgblas::isa
