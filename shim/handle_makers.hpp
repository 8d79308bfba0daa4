// Which cuBLAS made each real handle. No function here takes a lock.
#pragma once

#include "shim/cublas_library.hpp"

namespace tgblas::shim {

void remember_maker(cublasHandle_t handle, const CublasLibrary& maker);

// Call it before the handle is destroyed, after which another thread may be given the same address.
void forget_maker(cublasHandle_t handle);

// Null for a handle that is not remembered.
const CublasLibrary* remembered_maker(cublasHandle_t handle);

}  // namespace tgblas::shim
