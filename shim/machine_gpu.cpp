#include "shim/machine.hpp"

namespace tgblas::shim {

const char* mark_of_usable_cublas(Part part) {
  return part == Part::blas ? "cublasSaxpy_v2" : "cublasLtSSSMatmul";
}

}  // namespace tgblas::shim
