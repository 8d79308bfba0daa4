#include "shim/machine.hpp"

namespace tgblas::shim {

const char* mark_of_usable_cublas() { return "cublasSaxpy_v2"; }

}  // namespace tgblas::shim
