// CUDA's objects, owned, and its errors as exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>

namespace tgblas::validation::scenarios {

void require(cudaError_t error, const char* doing);

// Comes before the first handle, so that a GPU that is busy or full is not blamed on tgblas.
void open_device();

int device_attribute(cudaDeviceAttr attribute);

template <typename Pointer>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, cudaError_t (*)(Pointer)>;

Owned<void*> allocate(std::size_t bytes);

// It does not wait for the default stream, so work that is put there by mistake shows.
Owned<cudaStream_t> new_stream();

class Recording {
 public:
  // Captures in global mode, the strictest. Throws if the graph allocates, as it could not be cloned.
  Recording(cudaStream_t stream, const std::function<void()>& enqueue);

  int kernels() const { return kernels_; }
  void replay(cudaStream_t stream) const;

 private:
  Owned<cudaGraphExec_t> executable_{nullptr, cudaGraphExecDestroy};
  int kernels_ = 0;
};

}  // namespace tgblas::validation::scenarios
