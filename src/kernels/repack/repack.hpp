#pragma once

namespace tgblas {

struct Repack {};

}  // namespace tgblas
