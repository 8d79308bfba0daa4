// Which cuBLAS made each real handle, and its workspace, for which cuBLAS has no getter.
// cuBLASLt's handles and descriptors count as handles here. No function takes a lock.
#pragma once

#include "shim/cublas_library.hpp"
#include "shim/workspace.hpp"

namespace tgblas::shim {

void remember_maker(const void* handle, const CublasLibrary& maker);

// Call it before the handle is destroyed, after which another thread may be given the same address.
void forget_maker(const void* handle);

// Null for a handle that is not remembered.
const CublasLibrary* remembered_maker(const void* handle);

// `stream` is the handle's at the time. If it is another later, it was set out of our sight, which
// reset the workspace.
void remember_workspace(const void* handle, const Workspace& workspace, cudaStream_t stream);
Workspace remembered_workspace(const void* handle, cudaStream_t stream);

}  // namespace tgblas::shim
